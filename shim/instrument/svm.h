/* The SVM allocations that pointers stored in memory may lead to. */
#ifndef INSTRUMENT_SVM_H
#define INSTRUMENT_SVM_H

#include "instrument/run.h"

/* Lists the context's allocations in the run, if its twin follows stored pointers. False when out of memory.
 */
bool svm_list(struct run *run, const struct context *context);
/* Puts the list behind the ledger, and names the allocations to the driver as the program had to. */
cl_int svm_upload(const struct run *run, cl_command_queue queue, cl_kernel kernel, cl_event *uploaded);

#endif
