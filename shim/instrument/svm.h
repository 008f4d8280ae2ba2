/* The SVM allocations that pointers stored in memory may lead to. */
#ifndef INSTRUMENT_SVM_H
#define INSTRUMENT_SVM_H

#include "instrument/checked_launch.h"

/* Notes the context's allocations, if the twin follows stored pointers. False when out of memory. */
bool svm_list(struct checked_launch *checked, const struct context *context);
/* Puts the list behind the records, and names the allocations to the driver as the program had to. That
 * replaces the pointers in the program's `exec_info`, so those are named again. */
cl_int svm_upload(const struct checked_launch *checked, cl_command_queue queue, cl_kernel kernel,
                  const struct strbuf *exec_info, cl_event *uploaded);

#endif
