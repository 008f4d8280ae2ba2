#include "svm.h"

#include "command.h"
#include "device.h"
#include "memory.h"

static struct allocation {
    char *bytes;
    size_t size;
    struct allocation *next;
} * allocations;

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    static atomic_ulong calls;
    bool refused =
        ++calls == settings.refuse_svm || (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER && !personality.fine_svm);
    if (refused || !object_is(CONTEXT, context) || size == 0 || size > device_largest_buffer() ||
        (alignment & (alignment - 1)) || !memory_take(size))
        return NULL;
    char *bytes = memory_allocate_bytes(size);
    if (!bytes) {
        memory_give_back(size);
        return NULL;
    }
    pthread_mutex_lock(&state_lock);
    allocations = duplicate(&(struct allocation){bytes, size, allocations}, sizeof *allocations);
    pthread_mutex_unlock(&state_lock);
    return bytes;
}

void clSVMFree(cl_context context, void *pointer)
{
    pthread_mutex_lock(&state_lock);
    struct allocation **link = &allocations;
    while (*link && (*link)->bytes != pointer)
        link = &(*link)->next;
    struct allocation *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&state_lock);
    if (found) {
        memory_free_bytes(found->bytes, found->size);
        memory_give_back(found->size);
    }
    free(found);
}

void svm_free_all(cl_command_queue queue, cl_uint count, void **pointers, void *data)
{
    for (cl_uint i = 0; i < count; i++)
        clSVMFree(NULL, pointers[i]);
}
