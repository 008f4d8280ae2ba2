/* A stand-in for AMD's libhsa-runtime64.so.1, which learns of a GPU's faults and ends the process. The event
 * has the layout of hsa_amd_event_t. */
#ifndef SIMGPU_HSA_RUNTIME_H
#define SIMGPU_HSA_RUNTIME_H

#include <stdbool.h>
#include <stdint.h>

#define HSA_LIBRARY "libhsa-runtime64.so.1"

enum { HSA_SUCCESS = 0, HSA_ERROR = 0x1000 };
enum { HSA_MEMORY_FAULT_EVENT, HSA_HARDWARE_EXCEPTION_EVENT };

struct hsa_event {
    uint32_t type;
    uint64_t agent;
    union {
        struct {
            uint64_t address;
            uint32_t reasons;
        } memory_fault;
        struct {
            uint32_t reset_type, reset_cause;
        } hardware_exception;
    };
};

/* Every handler is called, in order. If one returns HSA_SUCCESS there is no message and no abort. */
typedef int hsa_handler(const struct hsa_event *event, void *data);
int hsa_amd_register_system_event_handler(hsa_handler *handler, void *data);

/* These two are for the test driver, in place of the operating system. The second returns at once. */
void simgpu_hsa_start(void);
void simgpu_hsa_report(void *address, bool timed_out);

#endif
