/* Small tools of the test driver: records beside handles, and the conventions of OpenCL's results. */
#include "simgpu.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;

static struct record **link_to(struct records *records, const void *handle)
{
    struct record **link = &records->buckets[((uintptr_t)handle >> 4) % RECORD_BUCKETS];
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

void records_add(struct records *records, const void *handle, struct record *record)
{
    records_remove(records, handle);
    *record = (struct record){.handle = handle};
    *link_to(records, handle) = record;
}

void *records_find(struct records *records, const void *handle)
{
    return *link_to(records, handle);
}

void records_remove(struct records *records, const void *handle)
{
    struct record **link = link_to(records, handle);
    struct record *record = *link;
    if (record)
        *link = record->next;
    free(record);
}

void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

void *refuse(cl_int *code_out, cl_int code)
{
    if (code_out)
        *code_out = code;
    return NULL;
}

cl_int answer(const void *data, size_t length, size_t size, void *value, size_t *size_out)
{
    if (value && size < length)
        return CL_INVALID_VALUE;
    if (value && length)
        memcpy(value, data, length);
    if (size_out)
        *size_out = length;
    return CL_SUCCESS;
}
