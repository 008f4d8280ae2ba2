#include "capture/capture.h"

#include "base/logfile.h"
#include "capture/arguments.h"
#include "capture/objects.h"
#include "capture/readme.h"
#include "capture/sources.h"
#include "common/options.h"
#include "report/log.h"

#include <inttypes.h>
#include <pthread.h>

static atomic_bool attempted;

/* Returns NULL, or why there is no replay. */
static const char *write_replay(struct replay_writer *writer, cl_uint wait_count, const cl_event *wait_list)
{
    /* Of several processes that found the same folder empty, only one can create the files. */
    sources_capture(writer);
    if (!writer->failure)
        replay_write_fixed_files(writer);
    if (!writer->failure) {
        objects_capture(writer, wait_count, wait_list);
        arguments_capture(writer);
        replay_write_main(writer);
    }
    if (!writer->failure)
        readme_write(writer);
    return writer->failure;
}

static void announce(const struct replay_writer *writer, const char *path)
{
    const struct launch *launch = writer->launch;
    unsigned gaps = 0;
    STRBUF_EACH (gap, &writer->gaps) {
        log_notice("missing from the capture: %s", gap);
        gaps++;
    }
    log_complaint("launch %" PRIu64 " of kernel \"%s\" is captured in %s%s; the folder holds the program's "
                  "source and data, so read its README before you share it",
                  launch->number, launch->kernel->signature->name, path,
                  gaps ? phrase_printf(", with %s", phrase_count(gaps, "gap").string).string : "");
}

static void capture_launch(const struct enqueue *enqueue)
{
    const struct launch *launch = enqueue->launch;
    if (!launch || launch->number != options.launch || atomic_exchange(&attempted, true))
        return;
    int cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    struct replay_writer writer = {.launch = launch, .driver = launch->kernel->object.context->driver};
    struct strbuf path = {0};
    logfile_expand(&path, options.capture);
    const char *failure = path.cut ? "out of memory" : folder_open(&writer.folder, path.bytes);
    if (!failure) {
        failure = write_replay(&writer, enqueue->wait_count, enqueue->wait_list);
        folder_close(&writer.folder);
    }
    if (failure)
        log_complaint("launch %" PRIu64 " was not captured in %s: %s", launch->number, strbuf_string(&path),
                      failure);
    else
        announce(&writer, path.bytes);
    replay_free(&writer);
    strbuf_free(&path);
    pthread_setcancelstate(cancel, NULL);
}

static void complain_if_missed(struct totals *totals, bool watched)
{
    uint64_t launches = totals->launches;
    if (!watched || attempted)
        return;
    if (launches < options.launch)
        log_complaint("nothing was captured: launch %" PRIu64 " never came; this process made %s",
                      options.launch, phrase_count(launches, "launch").string);
    else
        log_complaint("nothing was captured: clblame did not see the kernel or the queue of launch %" PRIu64
                      " being created",
                      options.launch);
}

static bool is_wanted(void)
{
    return options.capture;
}

const struct observer capture_observer = {
    .is_wanted = is_wanted,
    .needs_source = true,
    .needs_values = true,
    .before_enqueue = capture_launch,
    .exiting = complain_if_missed,
};
