#include "entry/load_options.h"

#include "base/process.h"
#include "common/options.h"
#include "report/log.h"
#include "report/report.h"

#include <unistd.h>

/* `source` gets the name that complaints start with. */
static bool open_file(struct text_file *lines, enum option_id option, const char *given,
                      struct strbuf *source, struct strbuf *complaints)
{
    struct strbuf path = {0};
    start_folder_add_path(&path, given);
    strbuf_printf(source, "%s file %s", option_table[option].variable, given);
    const char *problem = text_file_open(lines, strbuf_string(&path));
    if (problem) {
        strbuf_printf(complaints, "%s is ignored: %s", strbuf_string(source), problem);
        strbuf_append(complaints, "", 1);
    }
    strbuf_free(&path);
    return !problem;
}

static void load_limits(struct strbuf *complaints)
{
    struct text_file lines = {0};
    struct strbuf source = {0};
    if (open_file(&lines, OPTION_ID_limits, options.limits, &source, complaints))
        limits_parse(&lines, strbuf_string(&source), options.limits_device, &limits_from_file, complaints);
    text_file_close(&lines);
    strbuf_free(&source);
}

static void load_suppressions(struct strbuf *complaints)
{
    static struct text_file lines; /* the patterns point into it */
    struct strbuf source = {0};
    if (open_file(&lines, OPTION_ID_suppress, options.suppress, &source, complaints))
        report_set_suppressions(suppress_parse(&lines, strbuf_string(&source), complaints));
    strbuf_free(&source);
}

void load_options(void)
{
    struct strbuf complaints = {0};
    options_load(environ, &complaints);
    log_open();
    if (options.limits)
        load_limits(&complaints);
    if (options.suppress)
        load_suppressions(&complaints);
    STRBUF_EACH (line, &complaints)
        log_option_complaint("%s", line);
    strbuf_free(&complaints);
}
