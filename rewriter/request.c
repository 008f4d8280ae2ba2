#include "rewriter/request.h"

#include "common/build_options.h"
#include "rewriter/reply.h"
#include "rewriter/support.h"

#include <unistd.h>

static void read_options(struct request *request, const char *options)
{
    request->options = options;
    struct strbuf definitions = {0};
    for (struct build_option option = {0}; build_options_next(&options, &option);) {
        const char *text = strbuf_string(&option.text);
        int name = (int)strcspn(text, "=");
        if (option.text.cut)
            refuse("there is no memory for the build options");
        if (option.letter == 'D')
            strbuf_printf(&definitions, "#define %.*s %s\n", name, text, text[name] ? text + name + 1 : "1");
        else if (option.letter == 'U')
            strbuf_printf(&definitions, "#undef %s\n", text);
        else if (!option.letter && starts_with(text, "-cl-std="))
            request->standard = format("%s", text + strlen("-cl-std="));
    }
    request->definitions = strbuf_string(&definitions);
}

struct request request_decode(const struct strbuf *message)
{
    struct protocol_request record;
    unsigned version = protocol_version(message);
    if (version && version != PROTOCOL_VERSION)
        refuse("the request is from another version of clblame (protocol %u, not %u)", version,
               PROTOCOL_VERSION);
    if (!protocol_is_whole(message) || !PROTOCOL_FIRST(message, &record))
        refuse("the request is damaged");
    struct request request = {.message = message,
                              .source = record.source,
                              .checks = record.checks,
                              .will_be_linked = record.will_be_linked,
                              .address_bits = (int)record.address_bits};
    /* If the folder is gone, the library turns down any file that is found in this one instead. */
    struct protocol_folder folder;
    if (PROTOCOL_FIRST(message, &folder))
        (void)!chdir(folder.path);
    read_options(&request, record.options);
    return request;
}
