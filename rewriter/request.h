/* What the library asks for: the source, the checks, and what the build options mean to a preprocessor. */
#ifndef REWRITER_REQUEST_H
#define REWRITER_REQUEST_H

#include "common/strbuf.h"

struct request {
    const struct strbuf *message; /* which also has the embedded headers and the driver's answers */
    const char *source, *options;
    unsigned checks; /* of enum protocol_check */
    bool will_be_linked;
    int address_bits;
    const char *standard;    /* the value of -cl-std, or NULL */
    const char *definitions; /* -D and -U, as directives */
};

/* Refuses a message that is damaged or of another version. */
struct request request_decode(const struct strbuf *message);

#endif
