#include "blame/hsa_fault.h"

#include "base/module.h"

#include <dlfcn.h>

/* As in hsa_ext_amd.h, which few machines have. */
enum { MEMORY_FAULT_EVENT = 0, HARDWARE_EXCEPTION_EVENT = 1, HSA_STATUS_ERROR = 0x1000 };
enum { PAGE_NOT_PRESENT = 1, READ_ONLY = 2, NO_EXECUTE = 4, HOST_ONLY = 8, DRAM_ECC = 16, SRAM_ECC = 64 };

struct hsa_event {
    uint32_t type;
    uint64_t agent, address;
    uint32_t reasons;
};

typedef int hsa_handler(const struct hsa_event *event, void *data);

struct hsa_fault hsa_fault;

/* An error lets the abort go ahead, as it would with no handler. */
static int note_event(const struct hsa_event *event, void *data)
{
    (void)data;
    if (event->type == MEMORY_FAULT_EVENT)
        hsa_fault = (struct hsa_fault){HSA_FAULT_MEMORY, event->address, event->reasons};
    else if (event->type == HARDWARE_EXCEPTION_EVENT)
        hsa_fault.kind = HSA_FAULT_RESET;
    return HSA_STATUS_ERROR;
}

void hsa_fault_listen(void)
{
    void *library = dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_NOLOAD);
    int (*add_handler)(hsa_handler *, void *) =
        module_symbol(library ? library : RTLD_DEFAULT, "hsa_amd_register_system_event_handler");
    if (add_handler)
        add_handler(note_event, NULL);
    else
        dlerror();
}

void hsa_fault_describe(struct finding *finding)
{
    static const struct {
        uint32_t bits;
        const char *reason;
    } reasons[] = {
        {PAGE_NOT_PRESENT, "the page is not mapped"},
        {READ_ONLY, "the page is read-only"},
        {NO_EXECUTE, "the page holds no code"},
        {HOST_ONLY, "only the host may use the page"},
        {DRAM_ECC | SRAM_ECC, "the memory is faulty (ECC), which is no kernel's doing"},
    };
    if (hsa_fault.kind == HSA_FAULT_RESET)
        finding_detail(finding, "the driver says: the GPU hung or failed, and was reset");
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (hsa_fault.reasons & reasons[i].bits)
            finding_detail(finding, "the driver says: %s", reasons[i].reason);
}
