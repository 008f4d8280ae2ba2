/* Builds that fail, and kernels that a program does not have. */
#include "check/checks.h"

#include "common/intern.h"

enum { MOST_NAMES_SHOWN = 400, MOST_LOG_LINES = 60, LONGEST_LOG_LINE = 400 };

bool check_names_include(const char *names, const char *name)
{
    for (size_t length; *(names += strspn(names, "; ")); names += length) {
        length = strcspn(names, "; ");
        if (strlen(name) == length && strncmp(names, name, length) == 0)
            return true;
    }
    return false;
}

struct phrase check_nearest_name(const char *names, const char *wanted)
{
    struct phrase nearest = {""};
    for (const char *at = names; *(at += strspn(at, "; ")); at += strcspn(at, "; ")) {
        struct phrase name = phrase_printf("%.*s", (int)strcspn(at, "; "), at);
        if (!*nearest.string || edit_distance(wanted, name.string) < edit_distance(wanted, nearest.string))
            nearest = name;
    }
    return nearest;
}

static void raise_name(struct checker *checker, struct site culprit, const char *names, unsigned flags)
{
    struct finding *finding =
        checker_raise(checker, (struct violation){RULE_KERNEL_NAME, SEVERITY_ERROR, CL_INVALID_KERNEL_NAME,
                                                  flags, .culprit = culprit});
    if (!finding)
        return;
    struct phrase nearest = check_nearest_name(names, culprit.kernel);
    finding_say(finding, "the program has no kernel named \"%s\"", culprit.kernel);
    if (*nearest.string) {
        finding_say(finding, "; the nearest is \"%s\"", nearest.string);
        finding_detail(finding, "its kernels: %.*s%s", MOST_NAMES_SHOWN, names,
                       strlen(names) > MOST_NAMES_SHOWN ? " ..." : "");
    } else {
        finding_detail(finding, "it has no kernels at all");
    }
}

void check_kernel_name(struct checker *checker, const char *name, const char *names)
{
    struct site site = checker_site(checker);
    site.kernel = intern(name);
    raise_name(checker, site, names, checker->failure ? ONLY_IF_REFUSED : 0);
}

void check_missing_kernel(struct checker *checker, const struct kernel *kernel, const char *names)
{
    raise_name(checker,
               (struct site){
                   .call = "clCreateKernel", .stack = kernel->object.created, .kernel = kernel->missing_name},
               names, EXHAUSTS | MAY_CRASH);
}

/* NVIDIA's assembler refuses a kernel whose static use is too much, so those faults show as a failed build.
 */
static enum rule rule_for(const char *log)
{
    if (strstr(log, "uses too much shared data"))
        return RULE_LOCAL_MEMORY;
    if (strstr(log, "uses too much local data"))
        return RULE_PRIVATE_MEMORY;
    if (strstr(log, "uses too much global constant data"))
        return RULE_CONSTANT_MEMORY;
    return strstr(log, "parameter space") ? RULE_KERNEL_ARG : RULE_BUILD_FAILURE;
}

/* The log from a little before its first error on, since warnings may fill the start. */
static void add_log(struct finding *finding, const char *log, const char *first_error)
{
    const char *line = first_error && first_error - log > 2000 ? first_error : log;
    finding_detail(finding, !*log         ? "the compiler's log is empty"
                            : line == log ? "the compiler's log:"
                                          : "the compiler's log, from its first error:");
    for (unsigned shown = 0; *(line += strspn(line, "\r\n")); line += strcspn(line, "\r\n")) {
        if (shown++ == MOST_LOG_LINES) {
            finding_detail(finding, "  (%s more)", phrase_bytes(strlen(line)).string);
            break;
        }
        size_t length = strcspn(line, "\r\n");
        finding_detail(finding, "  %.*s", (int)(length < LONGEST_LOG_LINE ? length : LONGEST_LOG_LINE), line);
    }
}

void check_failed_build(struct checker *checker, const char *build_options, const char *log,
                        struct location location)
{
    enum rule rule = rule_for(log);
    struct finding *finding = checker_raise(
        checker, (struct violation){rule, SEVERITY_ERROR, checker->failure, .flags = ONLY_IF_REFUSED});
    if (!finding)
        return;
    finding->location = location;
    const char *error = strcasestr(log, "error");
    while (error && error > log && error[-1] != '\n')
        error--;
    /* PoCL's linker has a heading, and the error on the next line. */
    if (error && strncmp(error, "Error(s) while linking", 22) == 0 && strchr(error, '\n'))
        error = strchr(error, '\n') + 1;
    size_t length = error ? strcspn(error, "\r\n") : 0;
    finding_say(finding, "the program did not %s",
                checker->failure == CL_LINK_PROGRAM_FAILURE ? "link" : "build");
    if (error)
        finding_say(finding, ": %.*s", (int)(length < LONGEST_LOG_LINE ? length : LONGEST_LOG_LINE), error);
    if (*build_options)
        finding_detail(finding, "options: %.2000s", build_options);
    add_log(finding, log, error);
    if (rule != RULE_BUILD_FAILURE)
        finding_next(finding, "make the kernel's arrays smaller, or move them to a global buffer");
}
