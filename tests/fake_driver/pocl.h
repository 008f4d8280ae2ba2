/* PoCL, which compiles and runs kernels for the personalities that use it. */
#ifndef SIMGPU_POCL_H
#define SIMGPU_POCL_H

#include "support.h"

extern cl_icd_dispatch pocl;
extern cl_platform_id pocl_platform;
/* NULL when the driver runs without PoCL. */
extern cl_device_id pocl_device;

/* Makes a call if there is PoCL, and is otherwise NULL, or a refusal. */
#define POCL_CREATE(call) (pocl_device ? pocl.call : NULL)
#define POCL_ANSWER(call) (pocl_device ? pocl.call : refuse(CL_INVALID_VALUE))

/* Loads PoCL. When a kernel later crashes one of its workers, that thread calls on_worker_fault and stops. */
bool pocl_start(void (*on_worker_fault)(void *address));

#endif
