#include "hazard/touch.h"

/* Stands for the size of an object that comes from another interface. */
#define UNKNOWN_SIZE (UINT64_C(1) << 60)

/* A buffer that was made over an SVM allocation shares that one's storage. */
static struct memory *owner_of(const struct memory *memory, struct region *region)
{
    struct memory *root = memory->root;
    struct memory *allocation =
        root->host && root->object.kind == KIND_BUFFER ? memory_containing(root->host) : NULL;
    if (!allocation)
        return root;
    region->start += (uintptr_t)root->host - (uintptr_t)allocation->object.handle;
    return allocation;
}

static bool touch_of_place(const struct movement *movement, bool writes, struct touch *touch,
                           struct memory **owner)
{
    const struct place *place = writes ? &movement->to : &movement->from;
    const struct memory *memory = place->memory;
    bool maps = movement->kind == MOVEMENT_MAP;
    /* The host may use fine-grained memory at any time, so a map says nothing of when it does. */
    if (!place->region.width || (maps && memory && memory->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER))
        return false;
    *touch = (struct touch){.region = place->region,
                            .number = memory ? memory->object.number : 0,
                            .kind = memory ? memory->object.kind : 0,
                            .flags = TOUCH_CERTAIN | (writes ? TOUCH_WRITES : 0) | (maps ? TOUCH_MAPS : 0)};
    *owner = memory ? owner_of(memory, &touch->region) : NULL;
    return memory || !maps;
}

static bool touch_of_argument(const struct enqueue *enqueue, unsigned index, struct touch *touch,
                              struct memory **owner)
{
    const struct launch *launch = enqueue->launch;
    struct memory *memory = argument_memory(&launch->arguments[index]);
    struct mapped_range map;
    /* Other rules report an argument that has been released, or is still mapped. */
    if (!memory || memory->is_pipe || memory->object.retired ||
        (memory->root->write_maps && !launch->blocked && memory_find_write_map(memory, &map)))
        return false;
    touch->region = memory->object.kind == KIND_IMAGE && memory->root != memory
                        ? memory_image_region(memory, (size_t[3]){0}, memory->image[0].shape.extent)
                        : region_of(memory->offset, memory->size ? memory->size : UNKNOWN_SIZE);
    touch->recent_part = (struct byte_range){0};
    touch->number = memory->object.number;
    touch->argument = index;
    touch->kind = memory->object.kind;
    touch->flags = touch_flags_of_argument(launch, index, memory);
    if (enqueue->note->footprint && memory->size &&
        launch->kernel->signature->at[index].kind == DECLARED_GLOBAL)
        touch->flags |= TOUCH_MEASURED;
    *owner = owner_of(memory, &touch->region);
    return touch->region.width;
}

bool touch_of(const struct enqueue *enqueue, unsigned index, struct touch *touch, struct memory **owner)
{
    if (enqueue->launch)
        return touch_of_argument(enqueue, index, touch, owner);
    return touch_of_place(enqueue->movement, index, touch, owner);
}
