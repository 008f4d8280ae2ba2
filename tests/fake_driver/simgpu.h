/* What the parts of the test driver share. Contexts, memory objects, programs and kernels are PoCL's
 * own, with a record on the side where needed; queues and events are the driver's (see engine.h). */
#ifndef SIMGPU_H
#define SIMGPU_H

#include <CL/cl_icd.h>
#include <pthread.h>
#include <stdbool.h>

/* NVIDIA's answer to most questions once the device is dead. No header names it. */
#define DEAD_DEVICE (-9999)

struct settings {
    cl_ulong memory;
    cl_ulong local_memory;
    cl_ulong constant_memory;
    cl_ulong group_size;
    cl_ulong read_images;
    cl_ulong write_images;
    cl_ulong samplers;
    cl_ulong parameter_size;
    cl_ulong kill_at_launch;
    cl_ulong refuse_read;
    double time_limit;
    bool strict_constant;
    bool any_kernel_name;
    bool hang_when_dead;
};

extern struct settings settings;
/* PoCL's functions, as they were before the driver took their places. */
extern cl_icd_dispatch pocl;
extern cl_device_id the_device;
/* Guards all of the driver's state. Never held across a call to PoCL or to the program. */
extern pthread_mutex_t state_lock;

void settings_read(void);

/* Each part puts its functions into the dispatch table. */
void device_install(cl_icd_dispatch *table);
void context_install(cl_icd_dispatch *table);
void memory_install(cl_icd_dispatch *table);
void program_install(cl_icd_dispatch *table);
void kernel_install(cl_icd_dispatch *table);
void queue_install(cl_icd_dispatch *table);
void event_install(cl_icd_dispatch *table);
void enqueue_install(cl_icd_dispatch *table);

/* Calls start, which makes PoCL's worker threads, and turns their later crashes into device faults. */
void fault_catch_in_workers(void (*start)(void));

/* The record kept beside one of PoCL's handles; the first member of a larger struct. */
struct record {
    const void *handle;
    struct record *next;
};

#define RECORD_BUCKETS 1024
struct records {
    struct record *buckets[RECORD_BUCKETS];
};

/* These three need state_lock. Adding frees the record of an earlier object with the same handle. */
void records_add(struct records *records, const void *handle, struct record *record);
void *records_find(struct records *records, const void *handle);
void records_remove(struct records *records, const void *handle);

/* Zeroed memory; aborts when there is none. */
void *allocate(size_t size);

/* Stores code where a creating call reports it, and returns NULL. */
void *refuse(cl_int *code_out, cl_int code);

/* Answers a clGet...Info call. The macros expect its last parameters to be size, value, size_out. */
cl_int answer(const void *data, size_t length, size_t size, void *value, size_t *size_out);
#define ANSWER(type, data) answer(&(type){data}, sizeof(type), size, value, size_out)
#define ANSWER_TEXT(text) answer(text, strlen(text) + 1, size, value, size_out)

cl_ulong device_largest_buffer(void);

/* Tells the context's callback, if it has one. */
void context_notify(cl_context context, const char *message);

/* A number that no other memory object ever gets, or 0 if handle is not one that the program holds. */
cl_ulong memory_serial(cl_mem handle);
/* Takes device memory for an object at its first use. */
cl_int memory_make_resident(cl_mem handle);
bool memory_has_bad_format(cl_mem handle);

bool program_hides_argument_info(cl_program program);
size_t program_private_bytes(cl_program program, const char *kernel_name);

/* The code with which the device refuses a launch, or CL_SUCCESS. */
cl_int kernel_admit(cl_kernel kernel, cl_uint dimensions, const size_t *local);

#endif
