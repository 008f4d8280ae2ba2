/* Forks while the other threads are at work, and so at times inside clblame with a lock held. */
#include "storm.h"

#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 20 };

static void carry_on(const struct worker *worker)
{
    struct realm *realm = worker->realm;
    cl_mem buffer = realm_buffer(realm);
    cl_command_queue queue = realm_queue(realm, true);
    launch(realm, (struct order){queue, realm_kernel(realm), buffer});
    launch(realm, (struct order){realm->common_queue, worker->kernel, buffer});
    EXPECT(clFinish(realm->common_queue));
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
