#include "loss.h"

#include "callbacks.h"
#include "hsa/runtime.h"
#include "schedule.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

static __typeof__(simgpu_hsa_report) *report_to_hsa;
static void *fault_address;
static bool was_page_fault;

/* As with AMD's driver, the program can find the library by its name but not in the global scope. */
void loss_start(void)
{
    Dl_info self;
    char *path;
    if (personality.loss != LOSS_HSA_ABORTS || !dladdr(&report_to_hsa, &self))
        return;
    int folder = (int)(basename(self.dli_fname) - self.dli_fname);
    if (asprintf(&path, "%.*s" HSA_LIBRARY, folder, self.dli_fname) < 0)
        abort();
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    if (!library) {
        fprintf(stderr, "simgpu: %s\n", dlerror());
        abort();
    }
    report_to_hsa = dlsym(library, "simgpu_hsa_report");
    ((__typeof__(simgpu_hsa_start) *)dlsym(library, "simgpu_hsa_start"))();
}

static bool copies_to_host(cl_event command)
{
    return command->type == CL_COMMAND_READ_BUFFER || command->type == CL_COMMAND_MAP_BUFFER;
}

/* rusticl asks about a reset as it submits a batch, so it hears of this batch's own only if something in the
 * batch has made it wait for the device. */
static bool reset_goes_unnoticed(cl_command_queue queue)
{
    for (cl_event command = queue->oldest; command && !command->ends_batch; command = command->newer)
        if (copies_to_host(command))
            return false;
    return settings.late_reset && !(queue->properties & CL_QUEUE_PROFILING_ENABLE);
}

static void fail_batches(cl_command_queue queue)
{
    bool at_random = personality.loss == LOSS_SCATTERED;
    bool in_running_batch = queue->oldest && queue->oldest->phase == PHASE_RUNNING;
    cl_int status =
        in_running_batch && !at_random && reset_goes_unnoticed(queue) ? CL_COMPLETE : CL_OUT_OF_RESOURCES;
    for (cl_event command = queue->first_finished; command; command = command->newer) {
        bool spared = at_random && command != queue->first_finished && schedule_draw(2);
        callbacks_set_status(command, spared ? CL_COMPLETE : status);
    }
    for (cl_event command = queue->oldest; command && command->sequence <= queue->flushed;
         command = command->newer) {
        /* The host does the copying for a read, and does not know that the device has died. */
        if ((in_running_batch || at_random) && command->phase == PHASE_WAITING && copies_to_host(command))
            command_do_work(command);
        callbacks_set_status(command, in_running_batch ? status : CL_OUT_OF_RESOURCES);
        in_running_batch &= !command->ends_batch;
    }
}

void loss_begin(cl_command_queue queues, void *address, bool timed_out)
{
    fault_address = address;
    was_page_fault = !timed_out;
    if (report_to_hsa)
        report_to_hsa(address, timed_out);
    for (cl_command_queue queue = queues; queue; queue = queue->next) {
        if (personality_fails_batches(&personality))
            fail_batches(queue);
        /* Newest first, as NVIDIA's callbacks do not keep the order of the commands either. */
        for (cl_event command = queue->newest; command && personality.loss == LOSS_ERRORS;
             command = command->older)
            callbacks_collect(command, true);
    }
}

void loss_flush(cl_command_queue queue)
{
    for (cl_event command = queue->newest; command && command->status > CL_COMPLETE; command = command->older)
        if (personality_fails_batches(&personality))
            callbacks_set_status(command, CL_OUT_OF_RESOURCES);
        else
            return;
}

bool loss_ends_waits(void)
{
    return personality.loss != LOSS_HSA_ABORTS;
}

void loss_notice(void)
{
    if (!personality_hangs(&personality))
        return;
    usleep((useconds_t)(settings.hang_check * 1e6));
    if (personality.loss != LOSS_WAITER_ABORTS || !was_page_fault)
        return;
    FILE *streams[] = {stderr, stdout};
    for (int i = 0; i < 2; i++)
        fprintf(
            streams[i],
            "Segmentation fault from GPU at 0x%llx, ctx_id: 1 (CCS) type: 0 (NotPresent), level: 1 (PDE), "
            "access: 1 (Write), banned: 1, aborting.\n",
            (unsigned long long)(uintptr_t)fault_address);
    abort();
}
