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
