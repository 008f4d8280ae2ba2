#include "run/environment.h"

#include "cli/messages.h"
#include "common/start_folder.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void environment_put(const char *variable, const char *value)
{
    if (setenv(variable, value, 1) != 0)
        message_exit("cannot set %s: %s", variable, strerror(errno));
}

bool environment_is_stderr(const char *pattern)
{
    return pattern && (strcasecmp(pattern, "stderr") == 0 || strcmp(pattern, "/dev/stderr") == 0);
}

static bool is_log(enum option_id id)
{
    return id == OPTION_ID_log || id == OPTION_ID_json;
}

/* NULL unless the user gave this option a path. */
static const char *path_of(enum option_id id)
{
    const struct option_info *option = &option_table[id];
    if (option->type != OPTION_PATH || !options_given[id])
        return NULL;
    const char *path = *(const char **)((const char *)&options + option->offset);
    return is_log(id) && environment_is_stderr(path) ? NULL : path;
}

/* The library would only complain and go on, and a long run would be for nothing. */
static void check_path(enum option_id id, const char *path)
{
    if ((id == OPTION_ID_limits || id == OPTION_ID_suppress) && access(path, R_OK) != 0)
        message_exit("--%s: cannot read %s: %s", option_table[id].flag, path, strerror(errno));
    struct stat status;
    if (is_log(id) && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        message_exit("%s is a folder, and --%s takes a file, such as %s/%%e.%%p.%s", path,
                     option_table[id].flag, path, id == OPTION_ID_json ? "jsonl" : "log");
}

/* Each process would take a relative path from the folder that it starts in. */
static void make_absolute(enum option_id id, const char *path)
{
    struct strbuf folder = {0}, absolute = {0};
    start_folder_add_path(&folder, "");
    for (const char *at = strbuf_string(&folder); *at; at++)
        strbuf_printf(&absolute, "%s%c", *at == '%' && is_log(id) ? "%" : "", *at);
    strbuf_add(&absolute, path);
    environment_put(option_table[id].variable, strbuf_string(&absolute));
    strbuf_free(&folder);
    strbuf_free(&absolute);
}

static void make_source_path_absolute(bool is_from_flag)
{
    struct strbuf absolute = {0};
    const char *list = options.source_path;
    for (size_t length; *(list += strspn(list, ":")); list += length) {
        length = strcspn(list, ":");
        char *folder = allocated(strndup(list, length));
        if (is_from_flag && access(folder, R_OK) != 0)
            message_exit("--source-path: cannot read %s: %s", folder, strerror(errno));
        strbuf_add(&absolute, absolute.length ? ":" : "");
        start_folder_add_path(&absolute, folder);
        free(folder);
    }
    environment_put(option_table[OPTION_ID_source_path].variable, strbuf_string(&absolute));
    strbuf_free(&absolute);
}

/* The library makes the complaints itself, once a process uses OpenCL. */
static void load_options(void)
{
    struct strbuf complaints = {0};
    options_load(environ, &complaints);
    strbuf_free(&complaints);
}

void environment_set(const struct flags *flags)
{
    for (int id = 0; id < OPTION_COUNT; id++)
        if (flags->library[id])
            environment_put(option_table[id].variable, flags->library[id]);
    load_options();
    for (int id = 0; id < OPTION_COUNT; id++) {
        const char *path = path_of(id);
        if (path && flags->library[id])
            check_path(id, path);
        if (path && *path != '/')
            make_absolute(id, path);
    }
    if (options.source_path)
        make_source_path_absolute(flags->library[OPTION_ID_source_path]);
    load_options();
    /* A program that comes from a cache of binaries has no source to check or to capture. */
    if (options.bounds || options.capture) {
        environment_put("PYOPENCL_NO_CACHE", "1");
        environment_put("OPENCV_OPENCL_CACHE_ENABLE", "0");
    }
}
