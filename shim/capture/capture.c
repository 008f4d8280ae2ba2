#include "capture/capture.h"

#include "base/options.h"
#include "report/log.h"

#include <inttypes.h>

void capture_launch(const struct launch *launch, cl_uint wait_count, const cl_event *wait_list)
{
    (void)wait_count;
    (void)wait_list;
    if (options.capture)
        log_complaint("launch %" PRIu64 " was not captured: this build cannot capture", launch->number);
}

void capture_at_exit(uint64_t launches)
{
    if (options.capture && launches < options.launch)
        log_complaint("nothing was captured: launch %" PRIu64 " never came", options.launch);
}
