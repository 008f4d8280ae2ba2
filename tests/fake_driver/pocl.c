#include "pocl.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#define THREAD_NAME_SIZE 16
static const char worker_name[] = "simgpu-core";
static struct sigaction earlier_segv, earlier_bus;
static void (*report_fault)(void *address);

cl_icd_dispatch pocl;
cl_platform_id pocl_platform;
cl_device_id pocl_device;

static void on_fault(int number, siginfo_t *info, void *context)
{
    char name[THREAD_NAME_SIZE] = "";
    prctl(PR_GET_NAME, name);
    if (strcmp(name, worker_name) == 0) {
        /* The thread was in a kernel and holds no lock. It stays here, so the kernel never ends. */
        report_fault(info->si_addr);
        for (;;)
            pause();
    }

    const struct sigaction *earlier = number == SIGSEGV ? &earlier_segv : &earlier_bus;
    if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN) {
        sigaction(number, earlier, NULL);
        raise(number);
    } else if (earlier->sa_flags & SA_SIGINFO) {
        earlier->sa_sigaction(number, info, context);
    } else {
        earlier->sa_handler(number);
    }
}

static void load(void)
{
    /* Kernels of several queues must be able to run side by side, however few cores there are. */
    setenv("POCL_MAX_PTHREAD_COUNT", "4", 0);
    void *library = dlopen("libpocl.so.2", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fprintf(stderr, "simgpu: %s\n", dlerror());
        return;
    }
    void *(*look_up)(const char *) = dlsym(library, "clGetExtensionFunctionAddress");
    clIcdGetPlatformIDsKHR_fn get_platforms = look_up ? look_up("clIcdGetPlatformIDsKHR") : NULL;
    if (!get_platforms || get_platforms(1, &pocl_platform, NULL) != CL_SUCCESS)
        return;
    pocl = **(cl_icd_dispatch **)pocl_platform;
    pocl.clGetDeviceIDs(pocl_platform, CL_DEVICE_TYPE_CPU, 1, &pocl_device, NULL);
}

bool pocl_start(void (*on_worker_fault)(void *address))
{
    report_fault = on_worker_fault;
    /* Asked first, to pass over the handlers that PoCL's LLVM installs while it starts. */
    sigaction(SIGSEGV, NULL, &earlier_segv);
    sigaction(SIGBUS, NULL, &earlier_bus);

    /* A thread inherits its name, which is how the handler knows a worker. */
    char own_name[THREAD_NAME_SIZE] = "";
    prctl(PR_GET_NAME, own_name);
    prctl(PR_SET_NAME, worker_name);
    load();
    prctl(PR_SET_NAME, own_name);

    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    return pocl_device != NULL;
}
