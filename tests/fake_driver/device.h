/* The one platform and its one GPU, with the personality's names and the limits in the settings. */
#ifndef SIMGPU_DEVICE_H
#define SIMGPU_DEVICE_H

#include "object.h"

/* NULL until the driver has started. */
extern cl_platform_id the_platform;
extern cl_device_id the_device;

void device_start(void);
cl_int device_list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count);
/* Checks a list of devices, which may be empty. */
cl_int device_check_list(cl_uint count, const cl_device_id *devices);
cl_ulong device_largest_buffer(void);
size_t device_most_items(cl_uint dimension);
/* One of the personality's stated group sizes, within the setting. */
size_t device_stated_group_size(size_t stated);
bool device_has_extension(const char *name);

#endif
