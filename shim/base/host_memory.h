/* Questions about the program's memory that never fault and never change it. */
#ifndef BASE_HOST_MEMORY_H
#define BASE_HOST_MEMORY_H

#include "common/strbuf.h"

/* Copies from an address that may be wild. Costs a system call. */
bool host_memory_read(void *into, const void *from, size_t size);

/* Copies a small array that the program passed, before the driver has vouched for it. One that is in
 * the first page or outside user space, or crosses into another page, is tested; any other is trusted, as the
 * driver will trust it. */
bool host_memory_peek(void *into, const void *from, size_t size);

/* Hashes a few bytes that may be wild. *readable_page, 0 at first, saves testing one page again and again. */
bool host_memory_hash(const void *from, size_t size, uintptr_t *readable_page, uint32_t *hash);

/* Whether a part of the range is not mapped at all. Costs a system call. */
bool host_memory_has_hole(uintptr_t start, size_t size);

/* Adds at most `most` bytes of a string that may be wild. */
bool host_memory_read_string(struct strbuf *text, const char *from, size_t most);

struct mapping {
    uintptr_t start, end;
    bool readable, writable;
    const char *path; /* "" for anonymous memory; lasts only during the visit */
};

/* Visits the process's mappings in order until visit returns false. */
bool host_memory_each_mapping(bool (*visit)(const struct mapping *, void *), void *closure);

enum host_memory_fault {
    HOST_MEMORY_FINE,
    HOST_MEMORY_UNMAPPED,
    HOST_MEMORY_CONSTANT,  /* a mapped file that denies the access, such as the program's constants */
    HOST_MEMORY_PROTECTED, /* anonymous pages that deny it, which a signal handler might yet open */
};

/* Checks a range and gives the offset of the first bad byte. Protections come from a recent reading
 * of the mappings, unless `fresh`; a fault is always confirmed by a new one. */
enum host_memory_fault host_memory_check(const void *start, size_t size, bool write, bool fresh,
                                         size_t *offset);

#endif
