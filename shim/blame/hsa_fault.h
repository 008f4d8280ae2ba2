/* AMD's driver tells a handler of a fault's address and reason just before it aborts. */
#ifndef BLAME_HSA_FAULT_H
#define BLAME_HSA_FAULT_H

#include "report/finding.h"

struct hsa_fault {
    enum { HSA_FAULT_NONE, HSA_FAULT_MEMORY, HSA_FAULT_RESET } kind;
    uintptr_t page;
    uint32_t reasons;
};

extern struct hsa_fault hsa_fault;

/* Does nothing unless the HSA library is loaded. */
void hsa_fault_listen(void);

/* Adds the driver's reason, if it gave one. */
void hsa_fault_describe(struct finding *finding);

#endif
