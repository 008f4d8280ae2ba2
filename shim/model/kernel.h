/* Shadows of kernels: what the compiler made of each, and the arguments as last set. */
#ifndef MODEL_KERNEL_H
#define MODEL_KERNEL_H

#include "model/memory.h"
#include "model/program.h"
#include "model/signature.h"

enum passed {
    PASSED_NOTHING, /* not set yet */
    PASSED_VALUE,
    PASSED_NULL, /* a NULL buffer */
    PASSED_LOCAL,
    PASSED_OBJECT,         /* a buffer, image or sampler with a shadow; the value is its handle */
    PASSED_POINTER,        /* SVM or USM; the value is the address, and object its allocation if known */
    PASSED_DEVICE_ADDRESS, /* of cl_ext_buffer_device_address; the value is the address */
};

enum { ARGUMENT_INLINE_BYTES = 16 };

struct argument {
    unsigned char passed;
    bool launched;              /* since it was set */
    unsigned thread, displaced; /* who set it, and whose unlaunched value that replaced */
    size_t size;
    struct object *object; /* pinned */
    const struct stack *stack, *displaced_stack;
    unsigned char start[ARGUMENT_INLINE_BYTES];
    unsigned char *whole; /* a longer value, kept only if kernel_keeps_values */
};

/* From the driver, before any argument was set. A number that is 0 is not known. */
struct kernel_facts {
    uint64_t local_memory, private_memory;
    size_t work_group, required_group[3];
    struct outline *_Atomic outline; /* from the first launch until the kernel is retired */
};

struct kernel {
    struct object object; /* its lock guards the arguments */
    struct program *program;
    const struct signature *signature;
    enum support non_uniform;
    atomic_bool accesses_read;
    _Atomic uint64_t sure_accesses, inputs, atomics; /* see kernel_source.h */
    const char *missing_name;   /* the driver accepted this name, which the program does not have */
    struct kernel_facts *facts; /* for each device of the context, then one that knows nothing */
    struct strbuf exec_info;    /* under the lock too; see kernel_next_exec_info */
    struct argument arguments[];
};

/* Set before the first call if an observer has to set up another kernel like the program's. */
extern bool kernel_keeps_values;

/* One setting of clSetKernelExecInfo. */
struct exec_info {
    cl_kernel_exec_info name;
    size_t size;
    const void *value;
};

/* One clSetKernelArg, as far as it can be read safely before the driver has accepted it. */
struct setting {
    const struct kernel *kernel;
    unsigned index;
    size_t size;
    const void *value;
    void *handle;          /* the value, if it has the size of a handle */
    struct object *object; /* and its shadow, live or retired */
};

/* Set once the program has asked for a function that sets arguments and that clblame does not know. */
extern atomic_bool kernel_unseen_settings;

/* A clone takes the facts and arguments of its original. */
struct kernel *kernel_new(struct program *program, cl_kernel handle, struct kernel *original);
struct kernel *kernel_new_missing(struct program *program, cl_kernel handle, const char *name);

struct setting kernel_read_setting(const struct kernel *kernel, unsigned index, size_t size,
                                   const void *value);
void kernel_set_argument(struct kernel *kernel, const struct setting *setting, const struct stack *stack);
void kernel_set_pointer(struct kernel *kernel, unsigned index, const void *pointer,
                        const struct stack *stack);
void kernel_set_device_address(struct kernel *kernel, unsigned index, uint64_t address,
                               const struct stack *stack);

/* Replaces the earlier value of that name. Kept only if kernel_keeps_values. */
void kernel_set_exec_info(struct kernel *kernel, cl_kernel_exec_info name, const void *value, size_t size);
/* Copies the settings, with `cut` set if any was lost. kernel_next_exec_info reads the copy; *at starts as 0.
 */
void kernel_copy_exec_info(struct kernel *kernel, struct strbuf *into);
bool kernel_next_exec_info(const struct strbuf *settings, size_t *at, struct exec_info *setting);

/* Copies all arguments for a launch. */
void kernel_take_arguments(struct kernel *kernel, struct argument *into);

/* The bytes of the argument's value, or NULL if they were not all kept. */
const void *argument_value(const struct argument *argument);
/* The buffer, image or allocation that was passed, or NULL. */
static inline struct memory *argument_memory(const struct argument *argument)
{
    struct object *object = argument->object;
    return object && object->kind != KIND_SAMPLER ? (struct memory *)object : NULL;
}

#endif
