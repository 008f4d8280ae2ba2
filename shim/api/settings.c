#include "api/settings.h"

#include "base/options.h"
#include "base/process.h"
#include "report/log.h"
#include "report/report.h"

#include <unistd.h>

/* `source` gets the name that complaints start with. */
static bool open_file(struct lines *lines, enum option_id option, const char *given, struct text *source,
                      struct text *complaints)
{
    struct text path = {0};
    process_add_path(&path, given);
    text_printf(source, "%s file %s", option_table[option].variable, given);
    const char *problem = lines_open(lines, text_string(&path));
    if (problem) {
        text_printf(complaints, "%s is ignored: %s", text_string(source), problem);
        text_append(complaints, "", 1);
    }
    text_free(&path);
    return !problem;
}

static void load_limits(struct text *complaints)
{
    struct lines lines = {0};
    struct text source = {0};
    if (open_file(&lines, OPTION_ID_limits, options.limits, &source, complaints))
        limits_parse(&lines, text_string(&source), options.limits_device, &limits_from_file, complaints);
    lines_close(&lines);
    text_free(&source);
}

static void load_suppressions(struct text *complaints)
{
    static struct lines lines; /* the patterns point into it */
    struct text source = {0};
    if (open_file(&lines, OPTION_ID_suppress, options.suppress, &source, complaints))
        report_set_suppressions(suppress_parse(&lines, text_string(&source), complaints));
    text_free(&source);
}

void settings_load(void)
{
    struct text complaints = {0};
    options_load(environ, &complaints);
    log_open();
    if (options.limits)
        load_limits(&complaints);
    if (options.suppress)
        load_suppressions(&complaints);
    TEXT_EACH_LINE (line, &complaints)
        log_complaint("%s", line);
    text_free(&complaints);
}
