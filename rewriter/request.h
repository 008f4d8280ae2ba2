/* What the library asks for: the source, and what its build options mean to a preprocessor. */
#ifndef REWRITER_REQUEST_H
#define REWRITER_REQUEST_H

#include <stdbool.h>
#include <stddef.h>

struct request {
    const char *source;
    bool will_be_linked;
    int address_bits;
    const char *standard; /* the value of -cl-std, or NULL */
    struct header {
        const char *name, *text;
    } * headers;
    size_t header_count;
    const char *options;
    const char *definitions; /* -D and -U, as directives */
};

/* Reads standard input. */
struct request request_read(void);

#endif
