#include "model/kernel.h"

#include "base/host_memory.h"
#include "base/thread.h"
#include "common/heap.h"
#include "common/intern.h"
#include "model/arg_info_copy.h"

#include <string.h>

atomic_bool kernel_unseen_settings;
bool kernel_keeps_values;

static void drop_argument(struct argument *argument)
{
    object_unpin(argument->object);
    heap_free(argument->whole);
}

static void clean_kernel(struct object *object, bool last)
{
    struct kernel *kernel = (struct kernel *)object;
    lock_take(&object->lock);
    for (unsigned i = 0; i < kernel->signature->count; i++) {
        drop_argument(&kernel->arguments[i]);
        kernel->arguments[i] = (struct argument){0};
    }
    strbuf_free(&kernel->exec_info);
    for (unsigned i = 0; !last && i < object->context->device_count; i++)
        kernel->facts[i].outline = NULL;
    lock_drop(&object->lock);
}

static struct kernel *allocate(struct program *program, cl_kernel handle, const struct signature *signature)
{
    size_t front = sizeof(struct kernel) + signature->count * sizeof(struct argument);
    size_t facts = (program->object.context->device_count + 1) * sizeof(struct kernel_facts);
    struct kernel *kernel = object_new(KIND_KERNEL, front + facts, handle, &program->object);
    if (!kernel)
        return NULL;
    kernel->object.clean = clean_kernel;
    kernel->program = program;
    kernel->signature = signature;
    kernel->non_uniform = program_allows_non_uniform(program);
    kernel->facts = (struct kernel_facts *)((char *)kernel + front);
    return kernel;
}

static void read_facts(const struct driver *driver, cl_kernel kernel, cl_device_id device,
                       struct kernel_facts *facts)
{
#define ASK(name, field) driver->clGetKernelWorkGroupInfo(kernel, device, name, sizeof(field), &(field), NULL)
    ASK(CL_KERNEL_LOCAL_MEM_SIZE, facts->local_memory);
    ASK(CL_KERNEL_PRIVATE_MEM_SIZE, facts->private_memory);
    ASK(CL_KERNEL_WORK_GROUP_SIZE, facts->work_group);
    ASK(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, facts->required_group);
#undef ASK
}

static unsigned char *keep_whole(const void *value, size_t size)
{
    unsigned char *whole = size > ARGUMENT_INLINE_BYTES && kernel_keeps_values ? heap_alloc(size) : NULL;
    return whole ? memcpy(whole, value, size) : NULL;
}

static void copy_arguments(struct kernel *clone, struct kernel *original)
{
    lock_take(&original->object.lock);
    for (unsigned i = 0; i < clone->signature->count; i++) {
        struct argument *argument = &clone->arguments[i];
        *argument = original->arguments[i];
        argument->launched = true;
        argument->displaced = 0;
        if (argument->object)
            object_pin(argument->object);
        if (argument->whole)
            argument->whole = keep_whole(argument->whole, argument->size);
    }
    lock_drop(&original->object.lock);
}

struct kernel *kernel_new(struct program *program, cl_kernel handle, struct kernel *original)
{
    const struct context *context = program->object.context;
    const struct signature *signature =
        original ? original->signature : signature_read(context->driver, handle);
    if (signature && !original)
        signature = arg_info_copy_describe(program, signature);
    struct kernel *kernel = signature ? allocate(program, handle, signature) : NULL;
    for (unsigned i = 0; kernel && i < context->device_count; i++)
        if (original)
            kernel->facts[i] = original->facts[i];
        else
            read_facts(context->driver, handle, context->devices[i].handle, &kernel->facts[i]);
    if (kernel && original) {
        copy_arguments(kernel, original);
        kernel_copy_exec_info(original, &kernel->exec_info);
    }
    return kernel;
}

/* The driver is asked nothing about a kernel that should not exist. */
struct kernel *kernel_new_missing(struct program *program, cl_kernel handle, const char *name)
{
    static const struct signature nothing = {.name = "(missing)"};
    struct kernel *kernel = allocate(program, handle, &nothing);
    if (kernel)
        kernel->missing_name = intern(name);
    return kernel;
}

struct setting kernel_read_setting(const struct kernel *kernel, unsigned index, size_t size,
                                   const void *value)
{
    struct setting setting = {kernel, index, size, value, NULL, NULL};
    if (index < kernel->signature->count && kernel->signature->at[index].kind != DECLARED_LOCAL &&
        size == sizeof setting.handle && value && host_memory_peek(&setting.handle, value, size))
        setting.object = object_find(setting.handle, KINDS_MEMORY | KIND_BIT(KIND_SAMPLER));
    return setting;
}

static void replace_argument(struct kernel *kernel, unsigned index, struct argument *fresh)
{
    struct argument *slot = &kernel->arguments[index];
    fresh->thread = thread_number();
    lock_take(&kernel->object.lock);
    struct argument old = *slot;
    bool differs = old.size != fresh->size || memcmp(old.start, fresh->start, sizeof old.start) != 0;
    if (old.passed && !old.launched && old.thread != fresh->thread && differs) {
        fresh->displaced = old.thread;
        fresh->displaced_stack = old.stack;
    }
    if (fresh->object && fresh->object != old.object)
        object_pin(fresh->object);
    *slot = *fresh;
    lock_drop(&kernel->object.lock);
    if (old.object == fresh->object)
        old.object = NULL;
    if (old.object || old.whole)
        drop_argument(&old);
}

static enum passed classify(const struct setting *setting, enum declared declared)
{
    bool pointer = declared == DECLARED_GLOBAL || declared == DECLARED_CONSTANT;
    if (declared == DECLARED_LOCAL)
        return PASSED_LOCAL;
    /* With no declaration, NULL with the size of a handle could be either, and 8 bytes matter little. */
    if (!setting->value)
        return pointer || setting->size == sizeof(cl_mem) ? PASSED_NULL : PASSED_LOCAL;
    if (setting->object && declared != DECLARED_VALUE && (declared || !setting->object->retired))
        return PASSED_OBJECT;
    return pointer && setting->size == sizeof(cl_mem) && !setting->handle ? PASSED_NULL : PASSED_VALUE;
}

void kernel_set_argument(struct kernel *kernel, const struct setting *setting, const struct stack *stack)
{
    if (setting->index >= kernel->signature->count)
        return;
    struct argument fresh = {.size = setting->size, .stack = stack};
    const struct declaration *declaration = &kernel->signature->at[setting->index];
    fresh.passed = classify(setting, declaration->kind);
    if (fresh.passed == PASSED_OBJECT)
        fresh.object = setting->object;
    if (fresh.passed == PASSED_OBJECT || fresh.passed == PASSED_VALUE) {
        memcpy(fresh.start, setting->value,
               fresh.size < sizeof fresh.start ? fresh.size : sizeof fresh.start);
        fresh.whole = keep_whole(setting->value, fresh.size);
    }
    replace_argument(kernel, setting->index, &fresh);
}

void kernel_set_pointer(struct kernel *kernel, unsigned index, const void *pointer, const struct stack *stack)
{
    if (index >= kernel->signature->count)
        return;
    struct argument fresh = {.passed = PASSED_POINTER, .size = sizeof pointer, .stack = stack};
    fresh.object = (struct object *)memory_containing(pointer);
    memcpy(fresh.start, &pointer, sizeof pointer);
    replace_argument(kernel, index, &fresh);
}

void kernel_set_device_address(struct kernel *kernel, unsigned index, uint64_t address,
                               const struct stack *stack)
{
    if (index >= kernel->signature->count)
        return;
    struct argument fresh = {.passed = PASSED_DEVICE_ADDRESS, .size = sizeof address, .stack = stack};
    memcpy(fresh.start, &address, sizeof address);
    replace_argument(kernel, index, &fresh);
}

/* Values are padded, so that the next setting and its pointers are aligned. */
static size_t padding_after(size_t size)
{
    return -size % _Alignof(struct exec_info);
}

static void add_exec_info(struct strbuf *settings, const struct exec_info *setting)
{
    strbuf_append(settings, (const char *)setting, sizeof *setting);
    if (setting->value)
        strbuf_append(settings, setting->value, setting->size);
    strbuf_append(settings, (const char *)&(struct exec_info){0},
                  setting->value ? padding_after(setting->size) : 0);
}

bool kernel_next_exec_info(const struct strbuf *settings, size_t *at, struct exec_info *setting)
{
    if (settings->cut || *at >= settings->length)
        return false;
    memcpy(setting, settings->bytes + *at, sizeof *setting);
    *at += sizeof *setting;
    if (setting->value) {
        setting->value = settings->bytes + *at;
        *at += setting->size + padding_after(setting->size);
    }
    return true;
}

void kernel_set_exec_info(struct kernel *kernel, cl_kernel_exec_info name, const void *value, size_t size)
{
    if (!kernel_keeps_values)
        return;
    lock_take(&kernel->object.lock);
    struct strbuf settings = {0};
    struct exec_info setting;
    for (size_t at = 0; kernel_next_exec_info(&kernel->exec_info, &at, &setting);)
        if (setting.name != name)
            add_exec_info(&settings, &setting);
    add_exec_info(&settings, &(struct exec_info){name, size, value});
    settings.cut |= kernel->exec_info.cut;
    strbuf_free(&kernel->exec_info);
    kernel->exec_info = settings;
    lock_drop(&kernel->object.lock);
}

void kernel_copy_exec_info(struct kernel *kernel, struct strbuf *into)
{
    lock_take(&kernel->object.lock);
    if (kernel->exec_info.length)
        strbuf_append(into, kernel->exec_info.bytes, kernel->exec_info.length);
    into->cut |= kernel->exec_info.cut;
    lock_drop(&kernel->object.lock);
}

void kernel_take_arguments(struct kernel *kernel, struct argument *into)
{
    lock_take(&kernel->object.lock);
    for (unsigned i = 0; i < kernel->signature->count; i++) {
        into[i] = kernel->arguments[i];
        kernel->arguments[i].launched = true;
    }
    lock_drop(&kernel->object.lock);
}

const void *argument_value(const struct argument *argument)
{
    return argument->size <= ARGUMENT_INLINE_BYTES ? argument->start : argument->whole;
}
