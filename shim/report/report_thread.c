/* Reading debug files allocates a great deal. On the program's thread that would reuse what the driver has
 * just freed, and turn its refusal of a stale handle into a hang. Another thread has another malloc arena. */
#include "report/report.h"

#include "base/thread.h"
#include "common/clock.h"
#include "common/heap.h"
#include "common/options.h"

/* The other thread may need the dynamic linker's lock, which a caller in a constructor holds. */
#define PATIENCE (5 * SECOND)

struct filing {
    struct finding *finding;
    struct filed *filed;
};

static void file(void *argument, atomic_uint *progress)
{
    struct filing *filing = argument;
    (void)progress;
    filing->filed = report_file(filing->finding);
}

struct filed *report_file_on_thread(struct finding *finding)
{
    /* A trap belongs on the thread that is at fault. */
    struct filing *filing = options.trap ? NULL : heap_alloc(sizeof *filing);
    if (!filing)
        return report_file(finding);
    filing->finding = finding;
    if (!thread_run_job("clblame-report", file, filing, PATIENCE))
        return NULL;
    struct filed *filed = filing->filed;
    heap_free(filing);
    return filed;
}
