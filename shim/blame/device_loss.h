/* Finds out whether a device has died and what killed it, and folds the errors that follow into that report.
 * A fault kills a whole platform's work, in every context. A NULL platform stands for any. */
#ifndef BLAME_DEVICE_LOSS_H
#define BLAME_DEVICE_LOSS_H

#include "report/report.h"

/* Whether a dead device gives this code. */
bool device_loss_may_cause(cl_int code);

/* True if the platform is known to be dead; the symptom is then added to that report. */
bool device_loss_is_known(cl_platform_id platform, struct symptom symptom);

/* How strongly an error suggests a fault that the driver's statuses do not show. */
enum clue { CLUE_NONE, CLUE_ERROR, CLUE_FAILED_WAIT };

/* Questions the driver, with a deadline. True if that explains the symptom, which is then reported: the
 * device has died, or a command was refused late. Without a symptom the report of a death is held back, since
 * the program may be about to bring one. */
bool device_loss_investigate(cl_platform_id platform, struct symptom symptom, enum clue clue);
/* Looks for failures among the commands that the program has waited for, on drivers whose waits hide them. */
void device_loss_confirm_waits(void);
void device_loss_file_held(void);

/* True if an earlier report accounts for an error that nothing new explains; it is then counted there.
 * `context` is the number of the failing call's context, or 0. */
bool device_loss_accounts_for(cl_platform_id platform, uint64_t context);
/* Further errors are folded into this report until the platform works again. */
void device_loss_note_unexplained(cl_platform_id platform, struct filed *filed);

/* How many deaths have been found so far. */
extern atomic_uint device_loss_count;

/* Call after something that a dead device cannot do. Some drivers lose one context, or one command, alone.
 * `losses` is device_loss_count from before the call: a success that another thread's report has overtaken is
 * stale. */
void device_loss_note_life(cl_platform_id platform, unsigned losses);

#endif
