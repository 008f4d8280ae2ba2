#include "common/include_search.h"

#include "common/build_options.h"

static bool try_header(const struct include_search *search, const char *name)
{
    return search->try_header && search->try_header(search->context, name);
}

static bool try_beside(const struct include_search *search, const char *name, const char *beside)
{
    const char *slash = beside ? strrchr(beside, '/') : NULL;
    if (!slash)
        return false;
    struct strbuf path = {0};
    strbuf_printf(&path, "%.*s/%s", (int)(slash - beside), beside, name);
    bool found =
        !path.cut && (try_header(search, path.bytes) || search->try_file(search->context, path.bytes));
    strbuf_free(&path);
    return found;
}

static bool try_option_folders(const struct include_search *search, const char *name)
{
    struct build_option option = {0};
    bool found = false;
    for (const char *rest = search->build_options; !found && build_options_next(&rest, &option);) {
        if (option.letter != 'I' || !option.text.length)
            continue;
        strbuf_printf(&option.text, "/%s", name);
        found = !option.text.cut && search->try_file(search->context, option.text.bytes);
    }
    strbuf_free(&option.text);
    return found;
}

bool include_search_find(const struct include_search *search, const char *name, const char *beside)
{
    if (*name != '/' &&
        (try_beside(search, name, beside) || try_header(search, name) || try_option_folders(search, name)))
        return true;
    /* The specification does not ask for the working folder, but drivers look there. */
    return search->try_file(search->context, name);
}

/* The length of "#include" and its blanks, or 0 if something else is here. */
static size_t directive_length(const char *at)
{
    if (*at != '#')
        return 0;
    size_t length = 1 + strspn(at + 1, " \t");
    if (strncmp(at + length, "include", 7) != 0 || !at[length + 7] || !strchr(" \t\"<", at[length + 7]))
        return 0;
    return length + 7 + strspn(at + length + 7, " \t");
}

/* The length of the comment or literal that starts here, in which nothing is a directive; else 1. */
static size_t token_length(const char *at)
{
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\r\n");
    if (*at != '"' && *at != '\'')
        return 1;
    size_t length = 1;
    while (at[length] && at[length] != *at && at[length] != '\n')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == *at);
}

const char *include_search_next_directive(const char *at)
{
    for (bool line_start = true; *at; at += token_length(at)) {
        if (line_start && directive_length(at))
            return at + directive_length(at);
        /* The bytes of a byte order mark count as blanks. */
        bool blank = strchr(" \t\xef\xbb\xbf", *at) || (at[0] == '/' && at[1] == '*');
        line_start = *at == '\n' || *at == '\r' || (line_start && blank);
    }
    return NULL;
}

size_t include_search_name_length(const char *at)
{
    size_t length = *at == '"' || *at == '<' ? strcspn(at + 1, *at == '"' ? "\"\r\n" : ">\r\n") + 2 : 0;
    return length <= strcspn(at, "\r\n") ? length : 0;
}
