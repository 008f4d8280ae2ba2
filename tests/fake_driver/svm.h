/* Shared virtual memory. An allocation is laid out like a buffer, and takes device memory at once. */
#ifndef SIMGPU_SVM_H
#define SIMGPU_SVM_H

#include "support.h"

/* What clEnqueueSVMFree does when the program gives it no function. */
void svm_free_all(cl_command_queue queue, cl_uint count, void **pointers, void *data);

#endif
