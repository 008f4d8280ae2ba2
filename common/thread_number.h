/* A small number for each thread. */
#ifndef COMMON_THREAD_NUMBER_H
#define COMMON_THREAD_NUMBER_H

#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

extern THREAD_LOCAL unsigned thread_cached_number;

unsigned thread_assign_number(void);

/* Counts from 1, in the order in which threads first ask. */
static inline unsigned thread_number(void)
{
    return thread_cached_number ? thread_cached_number : thread_assign_number();
}

#endif
