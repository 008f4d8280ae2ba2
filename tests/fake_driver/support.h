/* Small tools that every part uses: memory, and the conventions of OpenCL's results. */
#ifndef SIMGPU_SUPPORT_H
#define SIMGPU_SUPPORT_H

#include <CL/cl_icd.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The signatures are OpenCL's, and many of their parameters mean nothing to this driver. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Zeroed memory; aborts when there is none. */
void *allocate(size_t size);
void *duplicate(const void *data, size_t size);
void start_thread(void *(*run)(void *));
bool starts_with(const char *text, const char *start);
/* Seconds on a steady clock. */
double now(void);

/* Returns code. It sets errno, so that tests can see whether errno reaches the program unchanged. */
cl_int refuse(cl_int code);
/* Stores code where a creating call reports it, and returns NULL. */
void *refuse_creation(cl_int *code_out, cl_int code);

/* The last parameters of a clGet...Info call, and ways to answer one. */
#define REPLY size_t size, void *value, size_t *size_out
#define ANSWER(type, data) answer(&(type){data}, sizeof(type), size, value, size_out)
#define ANSWER_TEXT(text) answer(text, strlen(text) + 1, size, value, size_out)
cl_int answer(const void *data, size_t length, REPLY);

#endif
