#include "capture/save_memory.h"

#include "capture/read_memory.h"

struct saving {
    struct replay_writer *writer;
    struct reachable_memory *reachable;
    struct memory_reader reader;
    struct folder_file file;
    const struct memory *memory; /* being read */
    uint64_t row, pitch;         /* in bytes, if it is an image whose rows are not packed */
};

struct phrase save_memory_file_name(const struct memory *memory)
{
    return phrase_printf("%s.bin", reachable_variable(&memory->object).string);
}

/* A handle that the program has released may be dead, or another object's by now. */
static bool is_usable(const struct memory *memory)
{
    return memory->object.references > 0 && !memory->object.retired;
}

static size_t image_number(const struct memory *image, cl_image_info name)
{
    size_t number = 0;
    if (is_usable(image))
        image->object.context->driver->clGetImageInfo(image->object.handle, name, sizeof number, &number,
                                                      NULL);
    return number;
}

size_t save_memory_row_pitch(const struct memory *image)
{
    bool pitched = image->root->object.kind == KIND_BUFFER && image->image->shape.extent[1] > 1;
    return pitched ? image_number(image, CL_IMAGE_ROW_PITCH) : 0;
}

static uint64_t packed_size(const struct memory *memory)
{
    if (memory->object.kind != KIND_IMAGE)
        return memory->size;
    const struct image_shape *shape = &memory->image->shape;
    return (uint64_t)shape->extent[0] * shape->extent[1] * shape->extent[2] * shape->pixel_bytes;
}

static const char *why_unreadable(const struct saving *saving, const struct memory *memory)
{
    if (!is_usable(memory))
        return "it had been released";
    if (memory->object.context != saving->writer->launch->queue->object.context)
        return "it belongs to another context, and the replay has only one";
    if (memory->object.kind != KIND_IMAGE)
        return NULL;
    const struct image_facts *image = memory->image;
    if (image->shape.mipmapped)
        return "it has mipmap levels, which the replay does not create";
    bool sized = image->shape.pixel_bytes;
    if (image->unsupported || !sized ||
        image_number(memory, CL_IMAGE_ELEMENT_SIZE) != image->shape.pixel_bytes)
        return "its format is one that the device or clblame does not support";
    return NULL;
}

static const char *save_bytes(void *closure, uint64_t offset, const char *bytes, size_t size)
{
    struct saving *saving = closure;
    if (saving->memory->object.kind != KIND_IMAGE)
        reachable_follow_pointers(saving->reachable, saving->memory->object.context, bytes, size);
    if (saving->pitch)
        offset = offset / saving->row * saving->pitch + offset % saving->row;
    return folder_fill(&saving->file, saving->memory->offset + offset, bytes, size);
}

static const char *save_object(struct saving *saving, const struct memory *memory)
{
    const char *failure = why_unreadable(saving, memory);
    if (failure)
        return failure;
    saving->memory = memory;
    saving->pitch = 0;
    if (memory->object.kind == KIND_IMAGE) {
        saving->row = memory->image->shape.extent[0] * memory->image->shape.pixel_bytes;
        saving->pitch = save_memory_row_pitch(memory);
    }
    return read_memory(&saving->reader, memory, save_bytes, saving);
}

/* All of a buffer is wanted, since an overrun of a sub-buffer reads its neighbours. But a released handle
 * must not be used, and a read could pull a sibling away from another device that is working on it. */
static const char *save_storage(struct saving *saving, const struct memory *root)
{
    const struct launch *launch = saving->writer->launch;
    unsigned count = launch->kernel->signature->count, views = 0;
    bool whole = is_usable(root) && root->object.context->device_count == 1;
    for (unsigned i = 0; i < count; i++) {
        const struct memory *memory = argument_memory(&launch->arguments[i]);
        whole = whole || (memory == root && is_usable(root));
        views += memory && memory != root && memory->root == root;
    }
    if (whole || !views)
        return save_object(saving, root);

    const char *failure = NULL;
    for (unsigned i = 0; i < count && !failure; i++) {
        const struct memory *memory = argument_memory(&launch->arguments[i]);
        if (memory && memory != root && memory->root == root)
            failure = save_object(saving, memory);
    }
    if (!failure)
        replay_gap(saving->writer,
                   "the bytes of %s outside the launch's arguments, since %s; they are zeroes",
                   object_describe(&root->object).string,
                   is_usable(root) ? "another device may be using them" : "it had been released");
    return failure;
}

static bool save_file(struct saving *saving, const struct memory *root)
{
    struct replay_writer *writer = saving->writer;
    struct phrase name = save_memory_file_name(root), label = object_describe(&root->object);
    const char *failure = folder_create(&writer->folder, &saving->file, name.string, packed_size(root));
    failure = folder_finish(&writer->folder, &saving->file, failure ? failure : save_storage(saving, root));
    if (failure)
        replay_gap(writer, "the contents of %s: %s", label.string, failure);
    else
        replay_list_file(writer, name.string, "the contents of %s, %s", label.string,
                         phrase_bytes(packed_size(root)).string);
    return !failure;
}

void save_memory(struct replay_writer *writer, struct reachable_memory *reachable, cl_uint wait_count,
                 const cl_event *wait_list)
{
    if (!reachable->count)
        return;
    struct saving saving = {writer, reachable};
    read_memory_begin(&saving.reader, writer->launch, wait_count, wait_list);
    if (saving.reader.early)
        replay_gap(writer,
                   "whatever the commands in front of the launch had yet to write: the data was read without "
                   "waiting for them, since %s",
                   saving.reader.early);
    for (struct reachable_item *item = reachable->at; item < reachable->at + reachable->count; item++)
        item->saved = !reachable_parent(item->memory) && save_file(&saving, item->memory);
    if (reachable->overflowed)
        replay_gap(writer, "the allocations that stored pointers lead to, past the first %d objects",
                   MOST_REACHABLE);
    read_memory_end(&saving.reader);
}
