/* Counts what the checks inside kernels missed in this process, for the summary and CLBLAME_REQUIRE_CHECKED.
 */
#ifndef REPORT_UNCHECKED_H
#define REPORT_UNCHECKED_H

#include "common/strbuf.h"

/* One launch. `check` is NULL if it missed all checks, or else the flag of the one that it missed, such as
 * "races". `kernel` may be NULL. Launches are grouped by the words of the reason. */
void unchecked_note_launch(const char *check, const char *kernel, const char *reason);

/* A place in a kernel that is otherwise checked. Unless `quietly`, it also gets a notice. */
void unchecked_note_site(bool quietly, const char *format, ...) PRINTF_LIKE(2);

/* Adds lines to the text of the summary, and fields to its JSON. */
void unchecked_add_summary(struct strbuf *text, struct strbuf *json);
/* Says so, and returns false, if the process does not meet CLBLAME_REQUIRE_CHECKED. */
bool unchecked_meets_requirement(bool has_checked_launch);
/* For a forked child, which is not required to make a launch of its own. */
void unchecked_reset(void);

#endif
