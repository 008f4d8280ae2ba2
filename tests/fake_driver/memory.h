/* Memory objects. Device memory is taken at an object's first use. */
#ifndef SIMGPU_MEMORY_H
#define SIMGPU_MEMORY_H

#include "object.h"

#define MEMORY_HOST_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

struct _cl_mem {
    struct object base;
    /* As the program gave them. */
    cl_mem_flags flags;
    size_t size;
    /* A buffer's contents. */
    char *bytes;
    bool owns_bytes;
    bool bad_format;
    /* The channel order of an NV12 image or of one of its planes, or 0. */
    cl_channel_order planar_order;
    bool has_address;
    atomic_bool resident;
};

/* parent is the context, or the object whose memory the new one shares. made is from POCL_CREATE. */
cl_mem memory_wrap(void *parent, void *made, cl_mem_flags flags, size_t size, cl_int *code_out);
/* Checks the handle, and takes device memory for it if this is its first use. */
cl_int memory_make_resident(cl_mem memory);
/* Device memory is only counted. The first returns false if there is too little. */
bool memory_take(size_t size);
void memory_give_back(size_t size);
/* Zeroed contents for a buffer, or NULL. */
char *memory_allocate_bytes(size_t size);
void memory_free_bytes(char *bytes, size_t size);
/* The object whose memory this one shares, or NULL. */
cl_mem memory_parent(cl_mem memory);

#endif
