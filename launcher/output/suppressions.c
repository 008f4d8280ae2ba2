#include "output/suppressions.h"

#include "common/path.h"
#include "logs/intern.h"

enum { LONGEST_NAME = 300 };

/* A pattern that matches the name. What the file's reader would change, or the log has, becomes a wildcard.
 */
static void add_pattern(struct strbuf *line, const char *key, const char *name)
{
    const char *quote = strpbrk(name, " '") ? "\"" : "";
    strbuf_printf(line, " %s=%s", key, quote);
    for (const char *at = name; *at && at <= name + LONGEST_NAME; at++) {
        unsigned char byte = *at;
        if (byte < ' ' || byte > '~' || byte == '"' || at == name + LONGEST_NAME)
            strbuf_add(line, at > name && at[-1] & 0x80 ? "" : "*");
        else
            strbuf_printf(line, "%s%c", strchr("*?[\\", byte) ? "\\" : "", byte);
    }
    strbuf_add(line, quote);
}

/* Without the folders that differ from one checkout to the next. */
static void add_place(struct strbuf *line, const char *file, unsigned number)
{
    add_pattern(line, "file", path_last_part(file));
    if (number)
        strbuf_printf(line, " line=%u", number);
}

static void add_conditions(struct strbuf *line, const struct finding *finding, const struct site *site)
{
    const struct frame *frame = stack_own_frame(site->stack);
    struct location location = finding_place(finding);
    if (site->kernel && *site->kernel)
        add_pattern(line, "kernel", site->kernel);
    if (location.file)
        add_place(line, location.file, location.line);
    else if (frame && frame->file)
        add_place(line, frame->file, frame->line);
    else if (frame && frame->function)
        add_pattern(line, "function", frame->function);
    else if (frame && frame->module)
        add_pattern(line, "module", path_last_part(frame->module));
}

static void print_line(FILE *out, const struct logged_finding *logged, const struct site *site)
{
    static struct hash_map printed;
    struct strbuf line = {0};
    strbuf_add(&line, logged->known_rule->id);
    add_conditions(&line, &logged->finding, site);
    uint64_t key = hash_mix_string(0, strbuf_string(&line)) | 1;
    if (!hash_map_get(&printed, key))
        fprintf(out, "%s\n", strbuf_string(&line));
    hash_map_put(&printed, key, &printed);
    strbuf_free(&line);
}

void suppressions_print(FILE *out, const struct merged_findings *merged)
{
    if (merged->groups)
        fputs("# Known findings, for --suppress=FILE\n", out);
    for (const struct group *group = merged->groups; group; group = group->next) {
        const struct finding *finding = &group->logged->finding;
        if (!group->logged->known_rule)
            continue;
        /* Each candidate must be covered. */
        for (unsigned i = 1; i < finding->candidate_count; i++)
            print_line(out, group->logged, &finding->candidates[i]);
        print_line(out, group->logged, finding_main_site(finding));
    }
}
