/* Reads symbols and debug information with libdw, which is opened only when a report needs it. */
#ifndef STACK_DEBUGINFO_H
#define STACK_DEBUGINFO_H

#include "base/module.h"
#include "common/frames.h"

/* Open files; zero it to begin. Close it before returning to the program, which owns all descriptors. */
struct debuginfo {
    const struct module *module;
    struct Dwfl *session;
    struct Dwfl_Module *file;
};

/* Opens libdw, once. Call it with no lock held: it takes the dynamic linker's. */
void debuginfo_load(void);

/* The frames at an address in the module's file, innermost first. Returns how many, 0 if unknown. */
unsigned debuginfo_resolve(struct debuginfo *reader, const struct module *module, uintptr_t address,
                           struct frame *frames, unsigned most);
void debuginfo_close(struct debuginfo *reader);

#endif
