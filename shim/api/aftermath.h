/* A program that ignores an error goes on with a NULL handle or an unbuilt program, and every call with it
 * fails. This ties such a call to the error that began it. */
#ifndef API_AFTERMATH_H
#define API_AFTERMATH_H

#include "api/call.h"

struct cause {
    struct filed *filed; /* NULL for none */
    struct site site;
};

/* Call for a failed call, with the report of what made it fail. */
void aftermath_note(const struct call *call, struct cause cause);
struct cause aftermath_cause(const struct call *call);

#endif
