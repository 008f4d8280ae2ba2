/* Reading debug files allocates a great deal. On the program's thread that would reuse what the driver has
 * just freed, and turn its refusal of a stale handle into a hang. Another thread has another malloc arena. */
#include "report/report.h"

#include "base/thread.h"
#include "common/clock.h"
#include "common/heap.h"
#include "common/options.h"

/* The other thread may need the dynamic linker's lock, which a caller in a constructor holds. */
#define PATIENCE (5 * SECOND)

struct job {
    struct finding *finding;
    struct filed *_Atomic filed;
    atomic_uint users;
};

static void leave(struct job *job)
{
    if (--job->users == 0)
        heap_free(job);
}

static void file(void *argument)
{
    struct job *job = argument;
    job->filed = report_file(job->finding);
    leave(job);
}

struct filed *report_file_on_thread(struct finding *finding)
{
    /* A trap belongs on the thread that is at fault. */
    struct job *job = options.trap ? NULL : heap_alloc(sizeof *job);
    if (job)
        *job = (struct job){finding, .users = 2};
    if (!job || !thread_start("clblame-report", file, job)) {
        heap_free(job);
        return report_file(finding);
    }
    for (uint64_t began = clock_now(); job->users > 1 && clock_now() - began < PATIENCE;)
        clock_sleep(MILLISECOND / 10);
    struct filed *filed = job->filed;
    leave(job);
    return filed;
}
