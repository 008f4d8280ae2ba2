/* The checks, by the file that holds them. They read the model, and never call the driver. */
#ifndef CHECK_CHECKS_H
#define CHECK_CHECKS_H

#include "check/checker.h"

enum { WIDEST_ALIGNMENT = 128 }; /* of long16 */

/* arguments.c: kernel-arg, kernel-race */
void check_setting(struct checker *checker, const struct setting *setting);
void check_arguments(struct checker *checker, const struct launch *launch);

/* work_size.c: work-size, work-group-size */
void check_work(struct checker *checker, const struct launch *launch);

/* resources.c: local-memory, constant-memory, image-count, and the arguments' total size */
void check_resources(struct checker *checker, const struct launch *launch);

/* The next checks that return a bool give false if they need the details of the kernel's outline, for which
 * the rewriter has not been asked yet. They are then run again. */

/* private_memory.c: private-memory */
bool check_private_memory(struct checker *checker, const struct launch *launch);

/* buffer_state.c: unwritten-buffer, and buffers still mapped */
bool check_inputs(struct checker *checker, const struct launch *launch);

/* values.c: kernel-arg, for an argument with CONCERN_VALUE */
bool check_passed_value(struct checker *checker, const struct launch *launch, unsigned index);

/* layout.c: data-layout, for an argument with CONCERN_ELEMENTS */
bool check_elements(struct checker *checker, const struct launch *launch, unsigned index);

/* released.c: released-object. `launch` is set if the object is one of its arguments. With USE_UNSURE, the
 * handle may belong to a newer object, or the argument may have been set again, out of clblame's sight. */
enum use { USE_PLAIN, USE_RELEASE, USE_UNSURE };
void check_released(struct checker *checker, const struct object *object, enum use use,
                    const struct launch *launch);

/* programs.c: kernel-name, build-failure. `names` are the program's kernels, joined by semicolons. */
bool check_names_include(const char *names, const char *name);
/* Empty if there are no names. */
struct phrase check_nearest_name(const char *names, const char *wanted);
void check_kernel_name(struct checker *checker, const char *name, const char *names);
void check_missing_kernel(struct checker *checker, const struct kernel *kernel, const char *names);
void check_failed_build(struct checker *checker, const char *build_options, const char *log,
                        struct location location);

/* images.c: image-size, image-format */
struct format_list {
    bool known;
    cl_uint count;
    cl_image_format at[512];
};
void check_image_size(struct checker *checker, const struct image_shape *shape);
/* For a failed call that uses an image which the driver created beyond its limits. */
void check_image_in_use(struct checker *checker, const struct memory *image);
bool check_format_listed(const struct format_list *formats, cl_image_format format);
/* `image` is set if it exists already, and is now being used. */
void check_image_format(struct checker *checker, cl_image_format format, const struct format_list *formats,
                        const struct memory *image);

/* buffers.c: buffer-size, memory-overcommit, and sub-buffers */
void check_buffer_size(struct checker *checker, const struct memory_request *request);
void check_overcommit(struct checker *checker, const struct memory_usage *usage,
                      const struct memory_request *request);
/* For an SVM allocation that gave NULL. `capabilities` are those of the context's devices together. */
void check_svm_request(struct checker *checker, const struct memory_request *request, uint64_t alignment,
                       cl_bitfield capabilities);
/* Adds who holds the memory, by creation site. */
void check_describe_usage(struct finding *finding, const struct memory_usage *usage);

/* leaks.c: leak. The first is for each new object, the second for the last release of a context. */
void check_leak(const struct object *object);
void check_lingering(const struct context *context, unsigned lingering);
void check_leaks_at_exit(void);
struct finding *check_describe_leak(const struct allocation_site *made_at, enum severity severity);

/* transfers.c: transfer-range */
struct transfer {
    struct side {
        bool present;          /* a memory object is on this side, known or not */
        struct memory *memory; /* NULL for the host, or an unknown object */
        size_t origin[3], row, slice;
    } source, target;
    bool boxed; /* it has a region, not just a size */
    size_t region[3];
    bool uses_host;
    const void *host;
    size_t pattern_size;
};
void check_transfer(struct checker *checker, const struct transfer *transfer);
/* The bytes that one side touches, from its object's start or the host pointer. */
void check_side_span(const struct transfer *transfer, const struct side *side, uint64_t *start,
                     uint64_t *end);
/* The same bytes, without the gaps between them. */
struct place check_side_place(const struct transfer *transfer, const struct side *side);

/* host_arrays.c: host-memory */
struct host_use {
    const void *pointer; /* as the program gave it */
    uint64_t offset, size;
    bool written;
    bool has_gaps; /* the driver skips some of the bytes */
    bool is_lent;  /* with CL_MEM_USE_HOST_PTR, so that the driver may never touch them */
};
void check_host_use(struct checker *checker, struct host_use use);
/* The part of that which does not go by the page tables. */
void check_heap_block(struct checker *checker, struct host_use use);

#endif
