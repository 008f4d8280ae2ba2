#include "capture/inventory.h"

#include "common/heap.h"

#include <inttypes.h>

struct memory *inventory_parent(const struct memory *memory)
{
    return memory->root == memory ? NULL : (struct memory *)memory->object.parent;
}

bool inventory_can_create(const struct memory *memory)
{
    const struct memory *parent = inventory_parent(memory);
    if (parent && !inventory_can_create(parent))
        return false;
    if (memory->object.kind == KIND_IMAGE)
        return memory->image->shape.extent[0] != 0;
    return memory->size && strcmp(memory->object.call, "clCreatePipe") != 0;
}

struct phrase inventory_variable(const struct object *object)
{
    const char *kind = object->kind == KIND_ALLOCATION ? "svm" : object_kind_name(object->kind);
    return phrase_printf("%s_%" PRIu64, kind, object->number);
}

static void add(struct inventory *inventory, struct memory *memory)
{
    for (unsigned i = inventory->count; i-- > 0;)
        if (inventory->at[i].memory == memory)
            return;
    if (inventory_parent(memory))
        add(inventory, inventory_parent(memory));
    if (inventory->count == INVENTORY_MOST) {
        inventory->overflowed = true;
        return;
    }
    object_pin(&memory->object);
    inventory->at[inventory->count++].memory = memory;
}

void inventory_follow(struct inventory *inventory, const struct context *context, const char *bytes,
                      size_t size)
{
    const struct memory *last = NULL;
    for (size_t at = 0; at + sizeof(void *) <= size && !inventory->overflowed; at += sizeof(void *)) {
        void *word;
        memcpy(&word, bytes + at, sizeof word);
        struct memory *allocation = word ? memory_containing(word) : NULL;
        if (allocation && allocation != last && allocation->object.context == context) {
            add(inventory, allocation);
            last = allocation;
        }
    }
}

struct inventory *inventory_new(const struct launch *launch)
{
    struct inventory *inventory = heap_alloc(sizeof *inventory);
    const struct argument *end = launch->arguments + launch->kernel->signature->count;
    for (const struct argument *argument = launch->arguments; inventory && argument < end; argument++) {
        struct memory *memory = argument_memory(argument);
        if (memory && inventory_can_create(memory))
            add(inventory, memory);
    }
    if (inventory && inventory->overflowed) {
        inventory_free(inventory);
        return NULL;
    }
    for (const struct argument *argument = launch->arguments; inventory && argument < end; argument++)
        if (argument->passed == PASSED_VALUE && argument_value(argument))
            inventory_follow(inventory, launch->kernel->object.context, argument_value(argument),
                             argument->size);
    return inventory;
}

void inventory_free(struct inventory *inventory)
{
    for (unsigned i = 0; i < inventory->count; i++)
        object_unpin(&inventory->at[i].memory->object);
    heap_free(inventory);
}
