/* Each launch takes an event that is never released, and the program waits only at its end. NUMBER is that of
 * the launches. The corrected program keeps the last 200 events. */
#include "probe.h"

#define KEPT 200

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_kernel kernel = probe_stock_kernel("idle");
    cl_event recent[KEPT] = {0};
    for (int i = 0; i < (probe.number > 0 ? probe.number : 1000); i++) {
        cl_event *done = &recent[i % KEPT];
        if (probe.fixed && *done)
            CHECK(clReleaseEvent(*done));
        CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, done)); /* @culprit */
    }
    return probe_end();
}
