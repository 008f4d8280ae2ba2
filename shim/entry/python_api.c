/* What the Python package calls. It comes with the library, but may meet another that is preloaded, so these
 * names and types stay as they are. */
#include "api/observers.h"
#include "api/serialize.h"
#include "base/process.h"
#include "base/thread.h"
#include "blame/device_loss.h"
#include "entry/lifecycle.h"
#include "history/history.h"
#include "history/numbers.h"
#include "report/log.h"

#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

/* Has the JSON records written to this file too. Returns 0 if the options have been read already. */
EXPORTED int clblame_v1_copy_records(const char *path);
/* Labels the findings from now on, and reports those that repeat an earlier one as if they were new. */
EXPORTED void clblame_v1_begin_scope(const char *label);
/* Waits for the commands that no user event holds back, and reports on them. Returns the launches so far. */
EXPORTED uint64_t clblame_v1_wait(void);

int clblame_v1_copy_records(const char *path)
{
    log_copy_json_to(path);
    return lifecycle_stage == STAGE_COLD;
}

void clblame_v1_begin_scope(const char *label)
{
    report_set_phase(label);
    report_forget_repeats();
}

uint64_t clblame_v1_wait(void)
{
    /* The pytest plugin finds a launch's test by its number. */
    numbers_keep_in_order();
    if (lifecycle_stage == STAGE_WATCHING && process_id() == getpid() && !thread_state.in_callback) {
        enum activity before = thread_state.activity;
        thread_state.activity = ACTIVITY_OWN;
        serialize_after(0);
        device_loss_file_held();
        observers_host_synchronised();
        thread_state.activity = before;
    }
    return numbers_launch_count();
}
