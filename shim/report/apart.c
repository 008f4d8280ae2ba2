/* Reading debug files allocates a great deal. On the program's thread that would reuse what the driver has
 * just freed, and turn its refusal of a stale handle into a hang. Another thread has another malloc arena. */
#include "report/report.h"

#include "base/clock.h"
#include "base/heap.h"
#include "base/options.h"
#include "base/thread.h"

/* The other thread may need the dynamic linker's lock, which a caller in a constructor holds. */
#define PATIENCE (5 * SECOND)

struct errand {
    struct finding *finding;
    struct filed *_Atomic filed;
    atomic_uint users;
};

static void leave(struct errand *errand)
{
    if (--errand->users == 0)
        heap_free(errand);
}

static void file(void *argument)
{
    struct errand *errand = argument;
    errand->filed = report_file(errand->finding);
    leave(errand);
}

struct filed *report_file_apart(struct finding *finding)
{
    /* A trap belongs on the thread that is at fault. */
    struct errand *errand = options.trap ? NULL : heap_alloc(sizeof *errand);
    if (errand)
        *errand = (struct errand){finding, .users = 2};
    if (!errand || !thread_start("clblame-report", file, errand)) {
        heap_free(errand);
        return report_file(finding);
    }
    for (uint64_t began = clock_now(); errand->users > 1 && clock_now() - began < PATIENCE;)
        clock_sleep(MILLISECOND / 10);
    struct filed *filed = errand->filed;
    leave(errand);
    return filed;
}
