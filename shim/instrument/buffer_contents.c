#include "instrument/buffer_contents.h"

#include "common/heap.h"
#include "instrument/shadow_memory.h"
#include "model/blockers.h"

static struct lock lock;
static struct buffer_contents *all;
/* Contents of an earlier epoch may have been written by an unknown command. */
static _Atomic uint64_t epoch;

static void release_bitmap(const struct context *context, struct bitmap bitmap)
{
    if (bitmap.updated)
        context->driver->clReleaseEvent(bitmap.updated);
    if (bitmap.buffer)
        shadow_memory_release(context, bitmap.buffer, bitmap.bytes);
}

/* Complete contents cannot be pinned again, so their bitmap goes when only the buffer's own pin is left. */
void contents_unpin(struct buffer_contents *contents)
{
    if (!contents)
        return;
    struct context *context = contents->context;
    struct bitmap bitmap = {0};
    struct pending_transfer *pending = NULL;
    lock_take(&lock);
    bool is_gone = --contents->pins == 0;
    if (is_gone || (contents->is_complete && contents->pins == 1 && contents->link)) {
        bitmap = contents->bitmap;
        pending = contents->pending;
        contents->bitmap = (struct bitmap){0};
        contents->pending = NULL;
    }
    if (!is_gone)
        object_pin(&context->object);
    lock_drop(&lock);
    release_bitmap(context, bitmap);
    contents_free_pending(pending);
    object_unpin(&context->object);
    if (is_gone)
        heap_free(contents);
}

static void drop(struct attachment *attachment)
{
    struct buffer_contents *contents = (struct buffer_contents *)attachment;
    lock_take(&lock);
    *contents->link = contents->next;
    if (contents->next)
        contents->next->link = contents->link;
    contents->link = NULL;
    lock_drop(&lock);
    contents_unpin(contents);
}

/* The caller holds the lock. */
static void complete(struct buffer_contents *contents, const char *why)
{
    contents->why_complete = contents->is_complete ? contents->why_complete : why;
    contents->is_complete = true;
}

struct buffer_contents *contents_pin(const struct memory *memory, const char **why_complete)
{
    lock_take(&lock);
    struct buffer_contents *contents = (struct buffer_contents *)memory->root->object.attachment;
    if (contents && (contents->epoch != epoch || object_unseen_calls))
        complete(contents,
                 "a command or an extension that clblame cannot follow may have written its buffers");
    if (contents && contents->why_complete && why_complete)
        *why_complete = contents->why_complete;
    if (contents && contents->is_complete)
        contents = NULL;
    if (contents)
        contents->pins++;
    lock_drop(&lock);
    return contents;
}

void contents_complete(struct buffer_contents *contents, const char *why)
{
    lock_take(&lock);
    complete(contents, why);
    lock_drop(&lock);
}

void contents_release_bitmaps(const struct context *context)
{
    for (;;) {
        lock_take(&lock);
        struct buffer_contents *contents = all;
        while (contents && (contents->context != context || contents->pins > 1 || !contents->bitmap.buffer))
            contents = contents->next;
        if (contents) {
            complete(contents,
                     "the program needed the memory that told which bytes of its buffers are written");
            contents->pins++;
        }
        lock_drop(&lock);
        if (!contents)
            return;
        contents_unpin(contents);
    }
}

struct pending_transfer *contents_take_pending(struct buffer_contents *contents)
{
    lock_take(&lock);
    struct pending_transfer *pending = contents->pending;
    contents->pending = NULL;
    contents->pending_count = 0;
    lock_drop(&lock);
    return pending;
}

void contents_free_pending(struct pending_transfer *pending)
{
    for (struct pending_transfer *next; pending; pending = next) {
        next = pending->next;
        contents_unpin(pending->source);
        heap_free(pending);
    }
}

bool contents_is_complete(const struct buffer_contents *contents)
{
    lock_take(&lock);
    bool is_complete = contents->is_complete;
    lock_drop(&lock);
    return is_complete;
}

struct writers contents_writers(const struct buffer_contents *contents)
{
    lock_take(&lock);
    struct writers writers = contents->writers;
    lock_drop(&lock);
    return writers;
}

bool contents_written_run(const struct buffer_contents *contents, struct byte_range *run)
{
    lock_take(&lock);
    *run = contents->written;
    bool has_room = contents->pending_count < CONTENTS_MOST_PENDING / 4;
    lock_drop(&lock);
    return has_room;
}

void contents_note_creation(struct memory *memory)
{
    /* Kernels write an image without setting any bits. */
    struct buffer_contents *contents = memory->object.kind == KIND_IMAGE ? contents_pin(memory, NULL) : NULL;
    if (contents)
        contents_complete(contents, "an image shares the storage of one of its buffers");
    contents_unpin(contents);
    if (memory->object.kind != KIND_BUFFER || memory->root != memory || memory_written_bytes(memory) ||
        !memory->size || !(contents = heap_alloc(sizeof *contents)))
        return;
    *contents = (struct buffer_contents){{drop},      memory->object.context, memory->size, epoch, .pins = 1,
                                         .link = &all};
    object_pin(&contents->context->object);
    lock_take(&lock);
    contents->next = all;
    if (all)
        all->link = &contents->next;
    all = contents;
    memory->object.attachment = &contents->attachment;
    lock_drop(&lock);
}

static bool touch(struct byte_range one, struct byte_range other)
{
    return one.start <= other.end && other.start <= one.end;
}

static struct byte_range hull_of(struct byte_range one, struct byte_range other)
{
    return (struct byte_range){one.start < other.start ? one.start : other.start,
                               one.end > other.end ? one.end : other.end};
}

static struct region region_between(struct byte_range range)
{
    return region_of(range.start, range.end - range.start);
}

/* Gives the run that these bytes make together with the pending uploads next to them, which are taken out. */
static struct byte_range join_pending(struct buffer_contents *contents, struct byte_range bytes)
{
    for (struct pending_transfer **link = &contents->pending, *one; (one = *link);) {
        if (one->source || region_has_gaps(&one->to) || !touch(region_hull(&one->to), bytes)) {
            link = &one->next;
            continue;
        }
        bytes = hull_of(region_hull(&one->to), bytes);
        *link = one->next;
        contents->pending_count--;
        heap_free(one);
    }
    return bytes;
}

static void note_run(struct buffer_contents *contents, struct byte_range run)
{
    struct byte_range *longest = &contents->written;
    if (touch(*longest, run))
        *longest = hull_of(*longest, run);
    else if (run.end - run.start > longest->end - longest->start)
        *longest = run;
    if (longest->start == 0 && longest->end >= contents->size)
        complete(contents, NULL);
}

/* The caller holds the lock. False if the transfer is not kept, and its source has to be unpinned. */
static bool add_pending(struct buffer_contents *contents, struct pending_transfer transfer)
{
    struct byte_range bytes = region_hull(&transfer.to);
    if (bytes.start >= contents->written.start && bytes.end <= contents->written.end)
        return false;
    if (!transfer.source && !region_has_gaps(&transfer.to)) {
        bytes = join_pending(contents, bytes);
        transfer.to = region_between(bytes);
        note_run(contents, bytes);
    }
    struct pending_transfer *kept =
        contents->pending_count < CONTENTS_MOST_PENDING ? heap_alloc(sizeof *kept) : NULL;
    if (!kept) {
        complete(contents, "one of its buffers was filled in too many separate pieces");
        return false;
    }
    *kept = transfer;
    kept->next = contents->pending;
    contents->pending = kept;
    contents->pending_count++;
    return true;
}

void contents_note_launch(struct buffer_contents *contents, struct site launch, struct byte_range filled)
{
    lock_take(&lock);
    contents->writers.launch = launch;
    if (filled.start < filled.end)
        add_pending(contents, (struct pending_transfer){region_between(filled)});
    lock_drop(&lock);
}

/* A transfer that repeats an earlier one takes its place. */
static void add_writer(struct writers *writers, struct transfer_note note)
{
    struct transfer_note *notes = writers->transfers;
    size_t last = 0;
    while (last < CONTENTS_TRANSFERS - 1 && memcmp(&notes[last].bytes, &note.bytes, sizeof note.bytes) != 0)
        last++;
    memmove(notes + 1, notes, last * sizeof *notes);
    notes[0] = note;
}

/* Gives a region with no gaps the rows of one that has. False if both have, and they differ. */
static bool match_rows(struct region *one, struct region *other)
{
    struct region *plain = region_has_gaps(one) ? other : one, *shaped = plain == one ? other : one;
    if (!region_has_gaps(plain) && plain->width == shaped->width * shaped->rows * shaped->slices)
        *plain = (struct region){plain->start,  shaped->width,  shaped->rows,
                                 shaped->width, shaped->slices, shaped->width * shaped->rows};
    return one->width == other->width && one->rows == other->rows && one->slices == other->slices;
}

/* The source's bits are fetched later, which is right only if nothing can overtake the copy. No source has a
 * source of its own, so there are no chains or cycles. The caller holds the lock. */
static bool can_follow_copy(const struct buffer_contents *target, struct pending_transfer *copy)
{
    const struct buffer_contents *source = copy->source;
    bool is_chain = target->pins > 2;
    for (const struct pending_transfer *one = source->pending; one; one = one->next)
        is_chain |= one->source != NULL;
    struct byte_range bytes = region_hull(&copy->from);
    return !is_chain && source != target && !blockers_unset_count && match_rows(&copy->to, &copy->from) &&
           bytes.end <= source->size &&
           (bytes.start < source->written.start || bytes.end > source->written.end);
}

void contents_note_transfer(struct place to, const struct place *from, struct site site)
{
    struct buffer_contents *contents = contents_pin(to.memory, NULL);
    if (!contents)
        return;
    struct buffer_contents *source = from && from->region.width ? contents_pin(from->memory, NULL) : NULL;
    bool is_known = to.region.width && region_hull(&to.region).end <= contents->size;
    struct pending_transfer transfer = {is_known ? to.region : region_of(to.memory->offset, to.memory->size)};
    struct pending_transfer copy = {to.region, source ? from->region : to.region, source};
    lock_take(&lock);
    if (source && is_known && can_follow_copy(contents, &copy))
        transfer = copy;
    struct transfer_note note = {site, region_hull(&transfer.to), region_has_gaps(&to.region),
                                 transfer.source != NULL};
    if (transfer.source)
        note.source_write = source->writers.transfers->site;
    add_writer(&contents->writers, note);
    bool keeps_source = add_pending(contents, transfer) && transfer.source;
    lock_drop(&lock);
    contents_unpin(keeps_source ? NULL : source);
    contents_unpin(contents);
}

void contents_note_unknown_writes(void)
{
    epoch++;
}
