#include "model/memory.h"

#include "common/hash_map.h"
#include "common/heap.h"

/* A program that never unmaps must not fill our memory. */
enum { MOST_READ_MAPS = 64 };

atomic_bool memory_unseen_allocations;

/* An allocation of at least 2^level bytes holds one or two multiples of 2^level, and one of them is
 * next to any address inside it. Indexing those finds it in a few look-ups, however many there are. */
static struct hash_map anchors;
static _Atomic uint64_t levels_in_use;

static uint64_t anchor_key(uint64_t multiple, unsigned level)
{
    return (multiple << 6 | level) + 1;
}

static void index_allocation(struct memory *memory, bool add)
{
    uint64_t start = (uintptr_t)memory->object.handle;
    unsigned level = 63 - __builtin_clzll(memory->size | 1);
    levels_in_use |= UINT64_C(1) << level;
    for (uint64_t at = ((start - 1) >> level) + 1; at <= (start + memory->size - 1) >> level; at++)
        if (add)
            hash_map_put(&anchors, anchor_key(at, level), memory);
        else
            hash_map_remove(&anchors, anchor_key(at, level), memory);
}

struct memory *memory_containing(const void *address)
{
    for (uint64_t levels = levels_in_use; levels; levels &= levels - 1) {
        unsigned level = __builtin_ctzll(levels);
        for (int side = 0; side < 2; side++) {
            struct memory *memory =
                hash_map_get(&anchors, anchor_key(((uintptr_t)address >> level) + side, level));
            if (memory && (uintptr_t)address - (uintptr_t)memory->object.handle < memory->size)
                return memory;
        }
    }
    return NULL;
}

struct place memory_place_at(const void *address, uint64_t size)
{
    struct memory *allocation = memory_containing(address);
    uintptr_t base = allocation ? (uintptr_t)allocation->object.handle : 0;
    return (struct place){allocation, region_normal(region_of((uintptr_t)address - base, size))};
}

struct region memory_image_region(const struct memory *image, const size_t origin[3], const size_t extent[3])
{
    const struct image_shape *shape = &image->image[0].shape;
    uint64_t pixel = shape->pixel_bytes, row = shape->extent[0] * pixel;
    for (const struct memory *view = image; view->object.kind == KIND_IMAGE;
         view = (struct memory *)view->object.parent) {
        const struct image_shape *own = &view->image[0].shape;
        if (own->mipmapped || own->pixel_bytes != pixel)
            return region_of(0, 0);
        row = own->row_pitch ? own->row_pitch : row;
    }
    uint64_t slice = row * shape->extent[1];
    return region_normal(
        (struct region){image->offset + origin[0] * pixel + origin[1] * row + origin[2] * slice,
                        extent[0] * pixel, extent[1], row, extent[2], slice});
}

struct nearest {
    uintptr_t address;
    uint64_t distance;
    struct memory *memory;
};

static void keep_if_nearer(void *value, void *closure)
{
    struct memory *memory = value;
    struct nearest *nearest = closure;
    uint64_t distance = memory_distance(nearest->address, (uintptr_t)memory->object.handle, memory->size);
    if (distance < nearest->distance)
        *nearest = (struct nearest){nearest->address, distance, memory};
}

struct memory *memory_nearest(const void *address)
{
    struct nearest nearest = {(uintptr_t)address, UINT64_MAX};
    hash_map_each(&anchors, keep_if_nearer, &nearest);
    return nearest.memory;
}

/* Removes the first map that has this pointer, or with no pointer all that were made through memory. */
static bool remove_from(struct mapped_range *_Atomic *list, const struct memory *memory, const void *pointer)
{
    for (struct mapped_range *map = *list, *before = NULL, *next; map; map = next) {
        next = map->next;
        if (map->through != memory || (pointer && map->pointer != pointer)) {
            before = map;
            continue;
        }
        if (before)
            before->next = next;
        else
            *list = next;
        heap_free(map);
        if (pointer)
            return true;
    }
    return false;
}

static void remove_maps(struct memory *memory, const void *pointer)
{
    struct memory *root = memory->root;
    lock_take(&root->object.lock);
    if (!remove_from(&root->write_maps, memory, pointer))
        remove_from(&root->read_maps, memory, pointer);
    lock_drop(&root->object.lock);
}

static void clean_memory(struct object *object, bool last)
{
    struct memory *memory = (struct memory *)object;
    if (last)
        return;
    remove_maps(memory, NULL);
    if (object->kind == KIND_ALLOCATION)
        index_allocation(memory, false);
    if (memory->host_backed && object->context->usage)
        object->context->usage->host_bytes -= memory->size;
}

static bool is_host_backed(const struct memory_request *request)
{
    return !request->parent &&
           (request->host_backed || request->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR));
}

uint64_t memory_device_bytes(const struct memory_request *request)
{
    return request->parent || request->foreign || is_host_backed(request) ? 0 : request->size;
}

cl_mem_flags memory_inherit_access(cl_mem_flags flags, const struct memory *parent)
{
    cl_mem_flags access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    return flags | (parent && !(flags & access) ? parent->flags & access : 0);
}

void memory_ask_image_size(const struct context *context, cl_mem handle, struct memory_request *request)
{
    struct image_shape *shape = &request->image.shape;
    size_t width = 0, height = 0;
    context->driver->clGetImageInfo(handle, CL_IMAGE_WIDTH, sizeof width, &width, NULL);
    context->driver->clGetImageInfo(handle, CL_IMAGE_HEIGHT, sizeof height, &height, NULL);
    shape->extent[0] = width;
    shape->extent[1] = height;
    request->size = (uint64_t)width * height * shape->pixel_bytes;
}

struct memory *memory_new(struct context *context, void *handle, const struct memory_request *request)
{
    struct memory *parent = request->parent;
    size_t size = sizeof(struct memory) + (request->kind == KIND_IMAGE ? sizeof(struct image_facts) : 0);
    struct memory *memory =
        object_new(request->kind, size, handle, parent ? &parent->object : &context->object);
    if (!memory)
        return NULL;
    memory->object.clean = clean_memory;
    memory->object.device_bytes = memory_device_bytes(request);
    memory->size = request->size;
    memory->flags = memory_inherit_access(request->flags, parent);
    memory->root = parent ? parent->root : memory;
    memory->offset = parent ? parent->offset + request->offset : 0;
    memory->host = request->flags & CL_MEM_USE_HOST_PTR ? request->host : NULL;
    memory->host_backed = is_host_backed(request);
    memory->is_pipe = request->is_pipe;
    memory->is_svm = request->is_svm;
    /* Without a size, as for a planar image, there is no telling what a write covers. */
    bool filled = request->host || request->foreign || request->kind == KIND_ALLOCATION || !request->size;
    memory->written_start = filled ? 0 : UINT64_MAX;
    memory->written_end = filled ? UINT64_MAX : 0;
    if (request->kind == KIND_IMAGE)
        memory->image[0] = request->image;
    if (request->kind == KIND_ALLOCATION)
        index_allocation(memory, true);
    if (memory->host_backed && context->usage)
        context->usage->host_bytes += memory->size;
    return memory;
}

void memory_note_written(struct memory *memory, uint64_t start, uint64_t end)
{
    struct memory *root = memory->root;
    start += memory->offset;
    end += memory->offset;
    if (root->contents) {
        root->contents = CONTENTS_UNKNOWN;
        root->sample_kind = SAMPLE_ANYTHING;
    }
    if (start >= root->written_start && end <= root->written_end)
        return;
    lock_take(&root->object.lock);
    if (start < root->written_start)
        root->written_start = start;
    if (end > root->written_end)
        root->written_end = end;
    lock_drop(&root->object.lock);
}

uint64_t memory_written_bytes(const struct memory *memory)
{
    uint64_t start = memory->root->written_start, end = memory->root->written_end;
    if (end <= memory->offset || start >= memory->offset + memory->size)
        return 0;
    return end - memory->offset < memory->size ? end - memory->offset : memory->size;
}

static void add_map(struct mapped_range *_Atomic *list, struct memory *memory, struct mapped_range map)
{
    struct mapped_range *kept = heap_alloc(sizeof *kept);
    if (!kept)
        return;
    *kept = map;
    kept->through = memory;
    lock_take(&memory->root->object.lock);
    kept->next = *list;
    *list = kept;
    lock_drop(&memory->root->object.lock);
}

void memory_note_mapped(struct memory *memory, struct mapped_range map)
{
    add_map(&memory->root->write_maps, memory, map);
}

void memory_note_mapped_to_read(struct memory *memory, struct mapped_range map)
{
    unsigned count = 0;
    lock_take(&memory->root->object.lock);
    for (const struct mapped_range *older = memory->root->read_maps; older; older = older->next)
        count++;
    lock_drop(&memory->root->object.lock);
    if (count < MOST_READ_MAPS)
        add_map(&memory->root->read_maps, memory, map);
}

void memory_note_unmapped(struct memory *memory, const void *pointer)
{
    if (pointer && (memory->root->write_maps || memory->root->read_maps))
        remove_maps(memory, pointer);
}

/* Two images with one root may be different planes. */
static bool covers(const struct mapped_range *map, const struct memory *memory)
{
    if (map->through != memory && map->through->object.kind == KIND_IMAGE &&
        memory->object.kind == KIND_IMAGE)
        return false;
    return map->end > memory->offset && map->start < memory->offset + memory->size;
}

static bool find_map(struct mapped_range *_Atomic *list, struct memory *memory, struct mapped_range *found)
{
    if (!*list)
        return false;
    lock_take(&memory->root->object.lock);
    const struct mapped_range *map = *list;
    while (map && !covers(map, memory))
        map = map->next;
    if (map)
        *found = *map;
    lock_drop(&memory->root->object.lock);
    return map;
}

bool memory_find_write_map(struct memory *memory, struct mapped_range *found)
{
    return find_map(&memory->root->write_maps, memory, found);
}

bool memory_find_read_map(struct memory *memory, struct mapped_range *found)
{
    return find_map(&memory->root->read_maps, memory, found);
}

static size_t channel_count(cl_channel_order order)
{
    switch (order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE:
    case CL_DEPTH:
        return 1;
    case CL_RG:
    case CL_RA:
    case CL_Rx:
        return 2;
    case CL_RGB:
    case CL_sRGB:
    case CL_RGx:
        return 3;
    case CL_RGBA:
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR:
    case CL_RGBx:
    case CL_sRGBx:
    case CL_sRGBA:
    case CL_sBGRA:
        return 4;
    default:
        return 0;
    }
}

size_t memory_pixel_bytes(cl_image_format format)
{
    size_t channels = channel_count(format.image_channel_order);
    switch (format.image_channel_data_type) {
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8:
        return channels;
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT:
        return 2 * channels;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
        return 4 * channels;
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555:
        return 2;
    case CL_UNORM_INT_101010:
    case CL_UNORM_INT_101010_2:
        return 4;
    default:
        return 0;
    }
}
