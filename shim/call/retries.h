/* Tells the failures that programs provoke on purpose and get past, by trying again in another way or doing
 * without, from those that they ignore or die of. docs/log-format.md has the table. */
#ifndef CALL_RETRIES_H
#define CALL_RETRIES_H

#include "call/call.h"
#include "report/open_failure.h"

/* Files the error finding of a failed call: as an open failure, if it is of a kind that programs get past. */
struct filed *retries_file(struct call *call, struct finding *finding);
/* Whether retries_file could leave a failure of this call open. */
bool retries_may_follow(const struct call *call, enum rule rule);

/* These two are needed only while open_failure_count is not 0. The second is for a kernel argument that is
 * set to a NULL buffer, image or address. */
void retries_note_success(struct call *call);
void retries_note_null_argument(void);

#endif
