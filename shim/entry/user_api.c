/* What include/clblame.h calls. These names and types are released, and stay as they are. */
#include "common/intern.h"
#include "report/open_failure.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED void clblame_v1_name(const void *handle, const char *name);
EXPORTED void clblame_v1_phase(const char *label);
EXPORTED unsigned clblame_v1_count(int errors_only);

void clblame_v1_name(const void *handle, const char *name)
{
    struct object *object = object_find_live(handle, KINDS_ALL);
    if (object)
        object->name = intern(name);
}

void clblame_v1_phase(const char *label)
{
    report_set_phase(label);
}

unsigned clblame_v1_count(int errors_only)
{
    return report_total(SEVERITY_ERROR) +
           (errors_only ? open_failure_unexcused()
                        : report_total(SEVERITY_WARNING) + report_total(SEVERITY_NOTE));
}
