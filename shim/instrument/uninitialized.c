#include "instrument/uninitialized.h"

#include "common/heap.h"
#include "common/options.h"
#include "instrument/buffer_bitmaps.h"
#include "instrument/uninitialized_findings.h"
#include "report/unchecked.h"

/* The bytes that one word of a bitmap stands for. */
enum { WORD_BYTES = 32 };

/* The number of the last launch of this thread that was checked. */
static THREAD_LOCAL uint64_t last_checked;

static bool may_write(const struct launch *launch, unsigned index)
{
    return !launch->kernel->signature->at[index].read_only;
}

/* Why this launch cannot go by the bitmap of an argument, or keep it up; or NULL. */
static const char *obstacle(const struct shadow_binding *binding, unsigned index)
{
    const struct launch *launch = binding->launch;
    const struct protocol_twin *needs = &binding->checked->twin->needs;
    unsigned pointers = 0;
    for (unsigned i = 0; i <= index; i++)
        pointers += binding->arguments[i].need.cell_bytes != 0;
    if (launch->blocked)
        return "it waits for a user event, so its buffers may yet be written";
    if (argument_memory(&launch->arguments[index])->offset % WORD_BYTES)
        return "one of its sub-buffers is not aligned";
    if (needs->hides_writes && may_write(launch, index))
        return "its program may write buffers in a way that cannot be followed";
    if (needs->needs_lookup && pointers > CLB_MOST_KNOWN && may_write(launch, index))
        return "it keeps pointers in memory, and has too many pointer arguments to tell them apart";
    return NULL;
}

static const char *bind_argument(struct shadow_binding *binding, unsigned index)
{
    const struct launch *launch = binding->launch;
    const struct memory *memory = argument_memory(&launch->arguments[index]);
    struct shadow_argument *argument = &binding->arguments[index];
    const char *why = NULL;
    if (!memory || !argument->need.cell_bytes)
        return NULL;
    if (memory->object.kind == KIND_ALLOCATION)
        unchecked_note_site(true, "whether the SVM or USM that kernel \"%s\" reads has been written",
                            launch->kernel->signature->name);
    struct buffer_contents *contents = argument->kept = contents_pin(memory, &why);
    if (!contents)
        return why;
    struct checked_launch *checked = binding->checked;
    if (!checked->writers)
        checked->writers = heap_alloc(checked->signature->count * sizeof *checked->writers);
    why = checked->writers ? obstacle(binding, index) : "clblame ran out of memory";
    if (why || (why = buffer_bitmaps_prepare(contents, binding)))
        return why;
    argument->cells = contents->bitmap.buffer;
    argument->detail = memory->offset / 8;
    checked->writers[index] = contents_writers(contents);
    checked->writers[index].start = memory->offset;
    checked->writers[index].created_by = memory->object.call;
    return NULL;
}

/* Another argument may be the same buffer, and be written with no bitmap. */
static void drop_unsound_bitmaps(struct shadow_binding *binding, unsigned index)
{
    for (unsigned i = 0; i < binding->checked->signature->count; i++)
        if (binding->arguments[i].kept == binding->arguments[index].kept)
            binding->arguments[i].cells = NULL;
}

static const char *bind(struct shadow_binding *binding)
{
    const char *missed = NULL;
    unsigned count = binding->checked->signature->count;
    for (unsigned i = 0; i < count; i++) {
        const char *why = bind_argument(binding, i);
        missed = missed ? missed : why;
    }
    for (unsigned i = 0; missed && i < count; i++)
        if (!binding->arguments[i].cells)
            drop_unsound_bitmaps(binding, i);
    return missed;
}

static void take_as_written(const struct launch *launch, unsigned index)
{
    struct memory *memory = argument_memory(&launch->arguments[index]);
    if (memory && may_write(launch, index))
        contents_note_transfer((struct place){memory, region_of(memory->offset, memory->size)}, NULL,
                               finding_launch_site(launch));
}

static void launched(struct shadow_binding *binding, bool accepted)
{
    const struct launch *launch = binding->launch;
    for (unsigned i = 0; i < binding->checked->signature->count; i++) {
        const struct shadow_argument *argument = &binding->arguments[i];
        if (accepted && argument->cells && may_write(launch, i))
            contents_note_launch(argument->kept, binding->checked->site, (struct byte_range){0});
        else if (accepted && argument->kept)
            take_as_written(launch, i);
        contents_unpin(argument->kept);
    }
    if (accepted)
        last_checked = launch->number;
}

const struct shadow_check uninitialized_check = {
    .bit = PROTOCOL_CHECK_UNINITIALIZED,
    .flag = "uninitialized",
    .is_on = &options.uninitialized,
    .bind = bind,
    .launched = launched,
    .file_records = uninitialized_findings_file,
    .release_memory = contents_release_bitmaps,
};

void uninitialized_note_proven(const struct launch *launch, const struct launch_fills *fills)
{
    for (unsigned i = 0, next = 0; i < launch->kernel->signature->count; i++) {
        const struct memory *memory = argument_memory(&launch->arguments[i]);
        bool is_filled = next < fills->count && fills->arguments[next] == i;
        struct proof_bytes filled = is_filled ? fills->bytes[next++] : (struct proof_bytes){0};
        struct buffer_contents *contents =
            memory && (is_filled || may_write(launch, i)) ? contents_pin(memory, NULL) : NULL;
        if (contents)
            contents_note_launch(
                contents, finding_launch_site(launch),
                (struct byte_range){memory->offset + filled.start, memory->offset + filled.end});
        contents_unpin(contents);
    }
    last_checked = launch->number;
}

static void note_unchecked_launch(const struct launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->signature->count; i++)
        take_as_written(launch, i);
}

static bool reaches_unknown_buffers(const struct enqueue *enqueue)
{
    bool found = enqueue->kind == COMMAND_OPAQUE && !(enqueue->flags & BY_ADDRESS);
    for (unsigned i = 0; enqueue->launch && i < enqueue->launch->kernel->signature->count; i++)
        found |= enqueue->launch->arguments[i].passed == PASSED_DEVICE_ADDRESS;
    return found;
}

/* A map for writing counts at once for all that it covers, since what the host does with it cannot be seen.
 */
static void note_transfer(const struct enqueue *enqueue)
{
    const struct movement *movement = enqueue->movement;
    struct place to = {enqueue->written.memory};
    if (movement && movement->to.memory)
        to = movement->to;
    bool is_copy =
        movement && movement->kind == MOVEMENT_COPY && enqueue->read.memory && movement->from.memory;
    contents_note_transfer(to, is_copy ? &movement->from : NULL,
                           (struct site){enqueue->call, enqueue->stack});
}

static void note_command(const struct enqueue *enqueue, bool accepted)
{
    if (!accepted)
        return;
    if (reaches_unknown_buffers(enqueue))
        contents_note_unknown_writes();
    if (enqueue->launch && enqueue->launch->number != last_checked)
        note_unchecked_launch(enqueue->launch);
    if (enqueue->written.memory && enqueue->written.start < enqueue->written.end)
        note_transfer(enqueue);
}

static bool is_wanted(void)
{
    return options.uninitialized;
}

const struct observer uninitialized_observer = {
    .is_wanted = is_wanted,
    .memory_created = contents_note_creation,
    .after_enqueue = note_command,
};
