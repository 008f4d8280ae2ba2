#include "capture/reachable_memory.h"

#include "common/heap.h"

#include <inttypes.h>

struct memory *reachable_parent(const struct memory *memory)
{
    return memory->root == memory ? NULL : (struct memory *)memory->object.parent;
}

bool reachable_can_create(const struct memory *memory)
{
    const struct memory *parent = reachable_parent(memory);
    if (parent && !reachable_can_create(parent))
        return false;
    if (memory->object.kind == KIND_IMAGE)
        return memory->image->shape.extent[0] != 0;
    return memory->size && !memory->is_pipe;
}

struct phrase reachable_variable(const struct object *object)
{
    const char *kind = object->kind == KIND_ALLOCATION ? "svm" : object_kind_name(object->kind);
    return phrase_printf("%s_%" PRIu64, kind, object->number);
}

static void add(struct reachable_memory *reachable, struct memory *memory)
{
    for (unsigned i = reachable->count; i-- > 0;)
        if (reachable->at[i].memory == memory)
            return;
    if (reachable_parent(memory))
        add(reachable, reachable_parent(memory));
    if (reachable->count == MOST_REACHABLE) {
        reachable->overflowed = true;
        return;
    }
    object_pin(&memory->object);
    reachable->at[reachable->count++].memory = memory;
}

void reachable_follow_pointers(struct reachable_memory *reachable, const struct context *context,
                               const char *bytes, size_t size)
{
    const struct memory *last = NULL;
    for (size_t at = 0; at + sizeof(void *) <= size && !reachable->overflowed; at += sizeof(void *)) {
        void *word;
        memcpy(&word, bytes + at, sizeof word);
        struct memory *allocation = word ? memory_containing(word) : NULL;
        if (allocation && allocation != last && allocation->object.context == context) {
            add(reachable, allocation);
            last = allocation;
        }
    }
}

struct reachable_memory *reachable_find(const struct launch *launch)
{
    struct reachable_memory *reachable = heap_alloc(sizeof *reachable);
    const struct argument *end = launch->arguments + launch->kernel->signature->count;
    for (const struct argument *argument = launch->arguments; reachable && argument < end; argument++) {
        struct memory *memory = argument_memory(argument);
        if (memory && reachable_can_create(memory))
            add(reachable, memory);
    }
    if (reachable && reachable->overflowed) {
        reachable_free(reachable);
        return NULL;
    }
    for (const struct argument *argument = launch->arguments; reachable && argument < end; argument++)
        if (argument->passed == PASSED_VALUE && argument_value(argument))
            reachable_follow_pointers(reachable, launch->kernel->object.context, argument_value(argument),
                                      argument->size);
    return reachable;
}

void reachable_free(struct reachable_memory *reachable)
{
    for (unsigned i = 0; i < reachable->count; i++)
        object_unpin(&reachable->at[i].memory->object);
    heap_free(reachable);
}
