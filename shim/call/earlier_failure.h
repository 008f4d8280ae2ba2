/* A program that ignores an error goes on with a NULL handle or an unbuilt program, and every call with it
 * fails. This ties such a call to the error that began it. */
#ifndef CALL_EARLIER_FAILURE_H
#define CALL_EARLIER_FAILURE_H

#include "call/call.h"

struct cause {
    struct filed *filed; /* NULL for none */
    struct site site;
};

/* Call for a failed call, with the report of what made it fail. */
void earlier_failure_note(const struct call *call, struct cause cause);
/* The failure that this call follows from. The program has then ignored it, unless it only asks or cleans up.
 */
struct cause earlier_failure_follow(const struct call *call);

#endif
