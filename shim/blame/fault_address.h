/* Says where a faulting address lies, by the memory whose addresses the host knows: SVM and USM allocations,
 * and buffers that use the program's own memory. */
#ifndef BLAME_FAULT_ADDRESS_H
#define BLAME_FAULT_ADDRESS_H

#include "blame/verdict.h"
#include "report/finding.h"

/* `is_page`: the driver gave only the start of the page. */
void fault_address_describe(struct finding *finding, const struct verdict *verdict, uintptr_t address,
                            bool is_page);

#endif
