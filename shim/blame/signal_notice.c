#include "blame/signal_notice.h"

#include "common/cl_names.h"
#include "history/evidence.h"
#include "report/log.h"
#include "stack/symbols.h"

#include <inttypes.h>

static void add_crash_site(struct strbuf *text, const struct crash_frames *frames, int frame)
{
    if (frame >= frames->count)
        return;
    /* Stacks hold return addresses, which lie just after their instruction. */
    void *addresses[CRASH_MOST_FRAMES];
    memcpy(addresses, frames->at, sizeof addresses);
    addresses[0] = (char *)addresses[0] + 1;
    strbuf_add(text, ", at ");
    symbols_add_place(text, stack_from(addresses + frame, frames->count - frame));
}

static void add_origin(struct strbuf *text, const struct crash *crash, const struct crash_place *place,
                       const struct crash_frames *frames)
{
    static const char *const owners[] = {
        [CRASH_IN_PROGRAM] = "the program's own code, not in a kernel or the driver",
        [CRASH_IN_CLBLAME] = "clblame's own code",
        [CRASH_IN_KERNEL] = "a kernel that clblame did not see launched",
        [CRASH_IN_DRIVER] = "the driver",
    };
    struct phrase signal = names_signal(crash->signal);
    if (crash->from_outside) {
        strbuf_printf(text, "the process was ended by %s", signal.string);
        return;
    }
    strbuf_printf(text, "the process got %s in %s", signal.string, owners[place->owner]);
    if (place->owner <= CRASH_IN_CLBLAME)
        add_crash_site(text, frames, place->frame);
}

/* Returns whether a kernel may have been running inside this process. */
static bool add_in_flight(struct strbuf *text)
{
    const struct evidence *evidence = evidence_collect(NULL);
    const struct command_facts *oldest = NULL;
    uint64_t count = 0;
    bool on_cpu = false;
    for (size_t i = 0; evidence && i < evidence->count; i++) {
        const struct pending *pending = &evidence->commands[i];
        if (pending->mark == MARK_LANDED)
            continue;
        count += pending->skipped ? pending->skipped : 1;
        oldest = oldest || pending->skipped ? oldest : &pending->command;
        on_cpu |= pending->device->is_cpu && pending->command.launch;
    }
    if (!oldest)
        return false;
    strbuf_printf(text, "; %s in flight, the oldest being ", phrase_count(count, "command").string);
    if (oldest->signature)
        strbuf_printf(text, "launch %" PRIu64 " of kernel \"%s\"", oldest->launch, oldest->signature->name);
    else
        strbuf_add(text, oldest->call);
    strbuf_add(text, " at ");
    symbols_add_place(text, oldest->stack);
    return on_cpu;
}

void signal_notice_write(const struct crash *crash, const struct crash_place *place,
                         const struct crash_frames *frames)
{
    struct strbuf text = {0};
    add_origin(&text, crash, place, frames);
    if (add_in_flight(&text) && !crash->from_outside)
        strbuf_add(&text, "; kernels on a CPU device share the program's memory, and CLBLAME_BOUNDS=1 shows "
                          "whether one overwrote it");
    log_complaint("%s", strbuf_string(&text));
    strbuf_free(&text);
}
