/* Questions about the program's memory that never fault and never change it. */
#ifndef BASE_HOSTMEM_H
#define BASE_HOSTMEM_H

#include "base/text.h"

/* Copies from an address that may be wild. Costs a system call. */
bool hostmem_read(void *into, const void *from, size_t size);

/* Copies a small array that the program passed, before the driver has vouched for it. One that is in
 * the first page or outside user space, or crosses into another page, is tested; any other is trusted, as the
 * driver will trust it. */
bool hostmem_peek(void *into, const void *from, size_t size);

/* Adds at most `most` bytes of a string that may be wild. */
bool hostmem_read_string(struct text *text, const char *from, size_t most);

struct mapping {
    uintptr_t start, end;
    bool readable, writable;
    const char *path; /* "" for anonymous memory; lasts only during the visit */
};

/* Visits the process's mappings in order until visit returns false. */
bool hostmem_each_mapping(bool (*visit)(const struct mapping *, void *), void *closure);

enum hostmem_fault {
    HOSTMEM_FINE,
    HOSTMEM_UNMAPPED,
    HOSTMEM_CONSTANT,  /* a mapped file that denies the access, such as the program's constants */
    HOSTMEM_PROTECTED, /* anonymous pages that deny it, which a signal handler might yet open */
};

/* Checks a range and gives the offset of the first bad byte. Protections come from a recent reading
 * of the mappings, unless `fresh`; a fault is always confirmed by a new one. */
enum hostmem_fault hostmem_check(const void *start, size_t size, bool write, bool fresh, size_t *offset);

#endif
