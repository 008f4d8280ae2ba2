/* Commands that the driver accepts and then fails, with the device alive. AMD's does that to a launch with
 * too much local memory, and says so only in its event. The caller runs one of these functions at a time. */
#ifndef BLAME_LATE_REFUSAL_H
#define BLAME_LATE_REFUSAL_H

#include "history/evidence.h"
#include "report/report.h"

/* Reports each refused command, and has history forget it and those that failed because they waited for it.
 */
void late_refusal_report(struct evidence *evidence);

/* True if the symptom is the program learning of such a command. It is then added to that report. */
bool late_refusal_explains(cl_platform_id platform, struct symptom symptom);

#endif
