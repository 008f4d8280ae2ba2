/* The executable and shared libraries that addresses lie in. A module is remembered after it is
 * unloaded, so that an old stack still resolves. */
#ifndef BASE_MODULE_H
#define BASE_MODULE_H

#include <stdbool.h>
#include <stdint.h>

struct module {
    uintptr_t start, end;
    uintptr_t bias;     /* an address minus this is an address in the file */
    const char *path;   /* absolute */
    const char *name;   /* the last part of the path */
    const char *handle; /* the name that dlopen knows it by; "" for the executable */
    const struct module *next;
};

/* NULL for an address in no module, such as generated code. Takes the dynamic linker's lock, except in a copy
 * of the process. */
const struct module *module_at(const void *address);

/* Notes that a module is OpenCL's plumbing, a loader or driver, and not the program's code. */
void module_mark_runtime(const void *address);
bool module_is_runtime(const struct module *module);

bool module_is_own(const struct module *module);
/* The C library and its siblings, which act for whoever called them. */
bool module_is_system(const struct module *module);

/* Like dlsym, without passing through clblame's own dlsym. */
void *module_symbol(void *handle, const char *name);
/* The C library's dlsym. Safe before any constructor has run. */
void *module_real_dlsym(void);

#endif
