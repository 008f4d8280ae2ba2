/* The header that glibc's malloc keeps in front of each block. */
#ifndef BASE_MALLOC_HEADER_H
#define BASE_MALLOC_HEADER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PREVIOUS_IN_USE = 1, MAPPED = 2, IN_THREAD_ARENA = 4, FLAGS = 7 };

/* `previous_size` is valid only while the block before it is free. */
struct header {
    size_t previous_size, size_and_flags;
};

#define SMALLEST (2 * sizeof(struct header))

/* These bytes may be another thread's, which can unmap them at any moment, so the kernel copies them. */
static inline bool fetch(void *into, uintptr_t from, size_t size)
{
    struct iovec local = {into, size}, remote = {(void *)from, size};
    return syscall(SYS_process_vm_readv, getpid(), &local, 1UL, &remote, 1UL, 0UL) == (long)size;
}

/* 0 for what cannot be the header of a block in an arena. */
static inline size_t size_in(struct header header)
{
    size_t size = header.size_and_flags & ~(size_t)FLAGS;
    return size >= SMALLEST && size % sizeof header == 0 && !(header.size_and_flags & MAPPED) ? size : 0;
}

#endif
