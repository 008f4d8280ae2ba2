/* Return addresses of the current thread, by libunwind where it is installed. */
#ifndef BASE_UNWIND_H
#define BASE_UNWIND_H

/* Call once, before unwind_trace. */
void unwind_setup(void);

/* Works like backtrace(3). A pointer, so that it adds no frame of its own. */
extern int (*unwind_trace)(void **addresses, int most);

#endif
