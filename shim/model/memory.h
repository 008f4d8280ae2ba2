/* Shadows of buffers, images, and SVM or USM allocations: size, what has been written, what is mapped. */
#ifndef MODEL_MEMORY_H
#define MODEL_MEMORY_H

#include "model/context.h"
#include "model/region.h"
#include "model/sample.h"

/* Vendors' flags that change what the standard ones mean. */
#define MEM_UNRESTRICTED_SIZE_INTEL ((cl_mem_flags)1 << 23)
#define MEM_NO_ACCESS_INTEL ((cl_mem_flags)1 << 24)
#define MEM_ACCESS_UNRESTRICTED_INTEL ((cl_mem_flags)1 << 25)
/* Qualcomm's and Xilinx's: the host pointer leads to a description of the storage. */
#define MEM_DESCRIBED_HOST ((cl_mem_flags)1 << 29 | (cl_mem_flags)1 << 31)

struct image_shape {
    cl_mem_object_type type;
    cl_image_format format;
    size_t extent[3]; /* as origins and regions count: an array's layers follow the last dimension */
    size_t pixel_bytes;
    size_t row_pitch; /* of one that is made from a buffer; 0 if its rows have no gaps */
    bool mipmapped;
};

/* A region that is mapped. */
struct mapped_range {
    const void *pointer;
    uint64_t start, end; /* in the root buffer */
    const char *call;
    const struct stack *stack;
    const struct memory *through;
    struct mapped_range *next;
};

enum contents {
    CONTENTS_UNKNOWN,
    CONTENTS_UPLOADED,
    CONTENTS_SHORT_UPLOAD, /* what follows it was never written, or is left from a longer one */
};

/* A write from the start of a buffer, with those that have continued it; see upload.h. */
struct upload {
    const struct stack *stack; /* of its last clEnqueueWriteBuffer; NULL if it came with the creation */
    uint64_t size;
    struct sample sample;
};

struct memory {
    struct object object; /* for KIND_ALLOCATION, the handle is the address */
    uint64_t size;        /* 0 if unknown */
    cl_mem_flags flags;
    struct memory *root; /* the buffer that owns the storage: itself, unless it is a sub-buffer or a view */
    uint64_t offset;     /* in the root */
    void *host;          /* with CL_MEM_USE_HOST_PTR */
    bool host_backed, is_pipe;
    bool is_svm; /* an allocation that is not is USM */
    atomic_bool has_destructor;
    _Atomic uint64_t freed_on_queue; /* the number of the queue that was given its clEnqueueSVMFree */

    /* Kept in the root. Everything written lies between the first two. */
    _Atomic uint64_t written_start, written_end;
    struct mapped_range *_Atomic write_maps, *_Atomic read_maps;
    _Atomic unsigned char contents, sample_kind, upload_count;
    uint64_t longest_upload;
    struct upload upload; /* under the lock; current unless the contents are unknown */

    /* KIND_IMAGE only, and allocated only then. */
    struct image_facts {
        struct image_shape shape;
        bool unsupported;     /* the driver accepted a format that it does not list */
        bool sized_by_parent; /* a plane of another image, whose description need not give a size */
    } image[];
};

struct memory_request {
    enum object_kind kind;
    uint64_t size, offset;
    cl_mem_flags flags;
    void *host;
    struct memory *parent;
    bool foreign;     /* the storage and contents come from elsewhere, such as OpenGL */
    bool host_backed; /* also follows from the flags */
    bool is_pipe, is_svm;
    struct image_facts image;
};

/* The device memory that the request will take. */
uint64_t memory_device_bytes(const struct memory_request *request);
/* The flags, with the access of the parent, which may be NULL, if they state none. */
cl_mem_flags memory_inherit_access(cl_mem_flags flags, const struct memory *parent);
/* Fills in the size of a new image from the driver, or leaves it unknown. */
void memory_ask_image_size(const struct context *context, cl_mem handle, struct memory_request *request);
struct memory *memory_new(struct context *context, void *handle, const struct memory_request *request);

/* Set once the program has asked for an allocator that clblame does not know. */
extern atomic_bool memory_unseen_allocations;

/* The live SVM or USM allocation that holds an address. */
struct memory *memory_containing(const void *address);
/* The one whose bytes lie closest to an address, or NULL if there is none. It looks at them all. */
struct memory *memory_nearest(const void *address);

/* Bytes of a memory object, counted in its root; or, if `memory` is NULL, addresses of the host's memory. */
struct place {
    struct memory *memory;
    struct region region;
};

/* In the allocation that holds the address, or else in the host's memory. */
struct place memory_place_at(const void *address, uint64_t size);
/* Where these pixels lie in the image's root. Empty if that is not known, as for planes and mipmaps. */
struct region memory_image_region(const struct memory *image, const size_t origin[3], const size_t extent[3]);

void memory_note_written(struct memory *memory, uint64_t start, uint64_t end);
/* How many bytes from the object's start reach the end of what has been written; 0 for none. */
uint64_t memory_written_bytes(const struct memory *memory);

void memory_note_mapped(struct memory *memory, struct mapped_range map);
/* Likewise for a map that is only for reading. */
void memory_note_mapped_to_read(struct memory *memory, struct mapped_range map);
void memory_note_unmapped(struct memory *memory, const void *pointer);
/* Copies out a write map that bars the device from using this object. */
bool memory_find_write_map(struct memory *memory, struct mapped_range *found);
/* Likewise for one that only bars it from writing. */
bool memory_find_read_map(struct memory *memory, struct mapped_range *found);

/* How far an address lies outside a range; 0 inside it. */
static inline uint64_t memory_distance(uintptr_t address, uintptr_t start, uint64_t size)
{
    return address < start ? start - address : address - start < size ? 0 : address - start - size + 1;
}

/* 0 for a format that is not a valid one. */
size_t memory_pixel_bytes(cl_image_format format);

#endif
