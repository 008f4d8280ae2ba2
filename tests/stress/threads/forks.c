/* Forks while the other threads are at work, and so at times inside clblame with a lock held. */
#include "workload.h"

#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 20 };

static void carry_on(const struct worker *worker)
{
    struct shared_state *shared = worker->shared;
    cl_mem buffer = shared_state_buffer(shared);
    cl_command_queue queue = shared_state_queue(shared, true);
    launch(shared, (struct order){queue, shared_state_kernel(shared), buffer});
    launch(shared, (struct order){shared->common_queue, worker->kernel, buffer});
    EXPECT(clFinish(shared->common_queue));
    EXPECT(clReleaseMemObject(buffer));
    EXPECT(clReleaseCommandQueue(queue));
}

void forks_spawn(struct worker *worker, bool calling)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        /* A real driver's exit handlers would wait for threads that the child does not have. */
        if (!calling)
            _exit(0);
        carry_on(worker);
        exit(0);
    }
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
        fprintf(stderr, "a child ended with wait status %d\n", status);
        _exit(1);
    }
}
