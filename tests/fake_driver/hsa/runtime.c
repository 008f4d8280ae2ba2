#include "runtime.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_HANDLERS = 16, GPU_PAGE = 4096, PAGE_NOT_PRESENT = 1, RESET_OTHER = 1, CAUSE_HANG = 1 };

static struct registration {
    hsa_handler *handler;
    void *data;
} handlers[MOST_HANDLERS];
static int handler_count;
static pthread_mutex_t handlers_lock = PTHREAD_MUTEX_INITIALIZER;

static struct hsa_event event;
static sem_t reported;

int hsa_amd_register_system_event_handler(hsa_handler *handler, void *data)
{
    pthread_mutex_lock(&handlers_lock);
    bool fits = handler_count < MOST_HANDLERS;
    if (fits)
        handlers[handler_count++] = (struct registration){handler, data};
    pthread_mutex_unlock(&handlers_lock);
    return fits ? HSA_SUCCESS : HSA_ERROR;
}

static void *await_event(void *unused)
{
    while (sem_wait(&reported) != 0)
        continue;
    pthread_mutex_lock(&handlers_lock);
    int count = handler_count;
    pthread_mutex_unlock(&handlers_lock);
    bool handled = false;
    for (int i = 0; i < count; i++)
        handled |= handlers[i].handler(&event, handlers[i].data) == HSA_SUCCESS;
    if (handled)
        return unused;

    if (event.type == HSA_MEMORY_FAULT_EVENT)
        fprintf(
            stderr,
            "Memory access fault by GPU node-1 (Agent handle: %p) on address %p. Reason: Page not present "
            "or supervisor privilege.\n",
            (void *)(uintptr_t)event.agent, (void *)(uintptr_t)event.memory_fault.address);
    else
        fprintf(stderr, "HW Exception by GPU node-1 (Agent handle: %p) reason :GPU Hang\n",
                (void *)(uintptr_t)event.agent);
    abort();
}

void simgpu_hsa_start(void)
{
    pthread_t thread;
    if (sem_init(&reported, 0, 0) != 0 || pthread_create(&thread, NULL, await_event, NULL) != 0)
        abort();
    pthread_detach(thread);
}

void simgpu_hsa_report(void *address, bool timed_out)
{
    event.type = timed_out ? HSA_HARDWARE_EXCEPTION_EVENT : HSA_MEMORY_FAULT_EVENT;
    event.agent = (uintptr_t)&handlers;
    if (timed_out) {
        event.hardware_exception.reset_type = RESET_OTHER;
        event.hardware_exception.reset_cause = CAUSE_HANG;
    } else {
        /* A GPU reports the page, not the byte. */
        event.memory_fault.address = (uintptr_t)address / GPU_PAGE * GPU_PAGE;
        event.memory_fault.reasons = PAGE_NOT_PRESENT;
    }
    sem_post(&reported);
}
