/* Creates kernels, and sets their arguments. */
#include "api/handlers.h"
#include "api/observers.h"
#include "base/host_memory.h"
#include "call/retries.h"

enum { LONGEST_NAME = 4096 };

struct naming {
    struct strbuf name, names;
};

static void check_name(struct checker *checker, const void *subject)
{
    const struct naming *naming = subject;
    check_kernel_name(checker, strbuf_string(&naming->name), strbuf_string(&naming->names));
}

/* Old drivers accept any name, and fail at the launch. A built-in kernel may be listed under another name. */
void api_create_kernel(struct call *call)
{
    struct program *program = call_object(call, ROLE_PROGRAM);
    struct naming naming = {{0}};
    predict_call(call, NULL, NULL);
    bool created = forward_call(call);
    bool missing = program &&
                   (created ? program->made_from != FROM_BUILT_IN : call->code == CL_INVALID_KERNEL_NAME) &&
                   host_memory_read_string(&naming.name, call_pointer(call, ROLE_NAME), LONGEST_NAME) &&
                   !naming.name.cut && program_add_kernel_names(&naming.names, program) &&
                   (naming.names.length || !created) && (naming.name.length < LONGEST_NAME || !created) &&
                   !check_names_include(strbuf_string(&naming.names), strbuf_string(&naming.name));
    if (missing)
        predict_late(call, check_name, &naming);
    cl_kernel handle = call_result(call);
    if (created)
        call_publish(call, handle,
                     !program  ? NULL
                     : missing ? kernel_new_missing(program, handle, strbuf_string(&naming.name))
                               : kernel_new(program, handle, NULL));
    explain_error(call);
    strbuf_free(&naming.name);
    strbuf_free(&naming.names);
}

void api_create_kernels(struct call *call)
{
    struct program *program = call_object(call, ROLE_PROGRAM);
    cl_kernel *kernels = call_pointer(call, ROLE_LIST);
    cl_uint own = 0, *theirs = call_pointer(call, ROLE_COUNT_OUT),
            *count = theirs || !kernels ? theirs : &own;
    predict_call(call, NULL, NULL);
    call_swap(call, ROLE_COUNT_OUT, count);
    bool created = forward_call(call);
    call_swap(call, ROLE_COUNT_OUT, theirs);
    for (cl_uint i = 0; created && kernels && i < *count && i < call_word(call, ROLE_COUNT); i++)
        call_publish(call, kernels[i], program ? kernel_new(program, kernels[i], NULL) : NULL);
}

void api_clone_kernel(struct call *call)
{
    struct kernel *original = call_object(call, ROLE_KERNEL);
    predict_call(call, NULL, NULL);
    if (forward_call(call))
        call_publish(call, call_result(call),
                     original ? kernel_new(original->program, call_result(call), original) : NULL);
}

static void check(struct checker *checker, const void *subject)
{
    const struct setting *setting = subject;
    const struct signature *signature = setting->kernel->signature;
    if (checker->failure == CL_INVALID_ARG_SIZE && setting->index < signature->count &&
        signature->at[setting->index].kind == DECLARED_VALUE && !signature->at[setting->index].size)
        observers_outline_kernel((struct kernel *)setting->kernel, 0, true);
    check_setting(checker, setting);
}

static bool gives_null_memory(const struct setting *setting)
{
    const struct signature *signature = setting->kernel->signature;
    enum declared kind =
        setting->index < signature->count ? signature->at[setting->index].kind : DECLARED_OTHER;
    return (kind == DECLARED_GLOBAL || kind == DECLARED_CONSTANT || kind == DECLARED_IMAGE) &&
           setting->value && setting->size == sizeof(cl_mem) && !setting->handle;
}

void api_set_argument(struct call *call)
{
    struct kernel *kernel = call_object(call, ROLE_KERNEL);
    if (!kernel) {
        api_plain(call);
        return;
    }
    struct setting setting = kernel_read_setting(kernel, call_word(call, ROLE_INDEX),
                                                 call_word(call, ROLE_SIZE), call_pointer(call, ROLE_VALUE));
    if (open_failure_count && gives_null_memory(&setting))
        retries_note_null_argument();
    predict_call(call, check, &setting);
    bool accepted = forward_call(call);
    explain_error(call);
    if (!accepted)
        return;
    /* The handle may since have been given to an object that clblame did not see created. */
    if (setting.object && setting.object->retired && object_unseen_calls)
        setting.object = NULL;
    kernel_set_argument(kernel, &setting, stack_here(&call->here));
}

void api_set_pointer_argument(struct call *call)
{
    struct kernel *kernel = call_object(call, ROLE_KERNEL);
    if (open_failure_count && !call_pointer(call, ROLE_VALUE))
        retries_note_null_argument();
    predict_call(call, NULL, NULL);
    if (forward_call(call) && kernel)
        kernel_set_pointer(kernel, call_word(call, ROLE_INDEX), call_pointer(call, ROLE_VALUE),
                           stack_here(&call->here));
}

void api_set_device_address(struct call *call)
{
    struct kernel *kernel = call_object(call, ROLE_KERNEL);
    predict_call(call, NULL, NULL);
    if (forward_call(call) && kernel)
        kernel_set_device_address(kernel, call_word(call, ROLE_INDEX), call_word(call, ROLE_BITS),
                                  stack_here(&call->here));
}

void api_set_exec_info(struct call *call)
{
    struct kernel *kernel = call_object(call, ROLE_KERNEL);
    predict_call(call, NULL, NULL);
    if (forward_call(call) && kernel)
        kernel_set_exec_info(kernel, call_word(call, ROLE_QUERY), call_pointer(call, ROLE_VALUE),
                             call_word(call, ROLE_SIZE));
}
