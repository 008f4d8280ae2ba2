/* clblame-rewriter reads one request on standard input, and writes the reply on standard output (see
 * common/protocol.h). It is a process of its own because drivers bring their own LLVM, and two in one process
 * do not get along. Given arguments, it shows one of its steps for a file instead.
 *
 *     preprocess/  source to tokens
 *     sites/       tokens to a tree, and the list of sites in it
 *     outline/     the tree to a description of each kernel, if no check is asked for
 *     emit/        the tree back to source, with the checks that passes/ ask for and runtime/ carries out
 *     steps/       the tree to the steps of each kernel, by which the library may prove a launch correct */
#include "rewriter/emit/twin.h"
#include "rewriter/outline/outline.h"
#include "rewriter/passes/table.h"
#include "rewriter/preprocess/driver_macros.h"
#include "rewriter/preprocess/preprocess.h"
#include "rewriter/reply.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/parse.h"
#include "rewriter/sites/sites.h"
#include "rewriter/steps/statements.h"
#include "rewriter/support.h"

#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum mode { REPLY, PREPROCESS, LIST_SITES, LIST_CHECKS, TWIN };

static _Noreturn void refuse_usage(void)
{
    refuse("usage: MODE [--compile] [--races] [--uninitialized] [--answer=EXPRESSION=VALUE]... FILE "
           "[BUILD-OPTIONS]\n"
           "  --preprocess   print the tokens, one to a line\n"
           "  --list-sites   print each access, barrier and exit of a kernel\n"
           "  --list-checks  print the sites that the twin checks, and what it leaves unchecked\n"
           "  --twin         print the twin\n"
           "  --compile      the source is to be linked with others\n"
           "  --races, --uninitialized  add that check to those of bounds\n"
           "  --answer       the driver's value of MACRO or defined(MACRO), or its text for #MACRO");
}

static struct strbuf read_all(FILE *stream, const char *name)
{
    struct strbuf contents = {0};
    char block[BUFSIZ];
    for (size_t length; stream && (length = fread(block, 1, sizeof block, stream)) > 0;)
        strbuf_append(&contents, block, length);
    if (!stream || ferror(stream))
        refuse("cannot read %s: %s", name, strerror(errno));
    return contents;
}

/* Writes the request that the library would send. */
static enum mode read_command_line(int count, char **arguments, struct strbuf *message)
{
    int mode = REPLY, will_be_linked = false, races = 0, uninitialized = 0;
    const struct option known[] = {
        {"preprocess", no_argument, &mode, PREPROCESS},
        {"list-sites", no_argument, &mode, LIST_SITES},
        {"list-checks", no_argument, &mode, LIST_CHECKS},
        {"twin", no_argument, &mode, TWIN},
        {"compile", no_argument, &will_be_linked, true},
        {"races", no_argument, &races, PROTOCOL_CHECK_RACES},
        {"uninitialized", no_argument, &uninitialized, PROTOCOL_CHECK_UNINITIALIZED},
        {"answer", required_argument, NULL, 'a'},
        {0},
    };
    for (int option; (option = getopt_long(count, arguments, "+", known, NULL)) != -1;) {
        const char *equals = option == 'a' ? strchr(optarg, '=') : NULL;
        if (equals)
            PROTOCOL_ADD(message, answer, .value = (int64_t)strtoull(equals + 1, NULL, 0),
                         .high_bits = -(equals[1] == '-'), .is_unsigned = strchr(equals, 'u') != NULL,
                         .text = equals + 1, .expression = format("%.*s", (int)(equals - optarg), optarg));
        else if (option)
            refuse_usage();
    }
    if (mode == REPLY || optind == count)
        refuse_usage();
    const char *path = arguments[optind];
    struct strbuf source = read_all(strcmp(path, "-") == 0 ? stdin : fopen(path, "rb"), path), options = {0};
    for (int i = optind + 1; i < count; i++)
        strbuf_printf(&options, "%s ", arguments[i]);
    PROTOCOL_ADD(message, request, .checks = PROTOCOL_CHECK_BOUNDS | races | uninitialized,
                 .will_be_linked = will_be_linked, .address_bits = 64, .source = strbuf_string(&source),
                 .options = strbuf_string(&options));
    return mode;
}

static void print_checks(struct strbuf *out)
{
    struct protocol_site site;
    for (size_t at = 0; PROTOCOL_NEXT(&reply, &at, &site);) {
        strbuf_printf(out, "%s:%d: %s: %s", site.file, (int)site.line, site.function,
                      protocol_kind_name(site.kind));
        for (unsigned i = 0; i < 64; i++)
            if ((uint64_t)site.index_sources >> i & 1)
                strbuf_printf(out, ", indexed by argument %u", i);
        strbuf_printf(out, "%s%s%s%s\n", *site.lower_guard ? ", guarded below by " : "", site.lower_guard,
                      *site.guard ? ", guarded by " : "", site.guard);
    }
    struct protocol_gap gap;
    for (size_t at = 0; PROTOCOL_NEXT(&reply, &at, &gap);)
        strbuf_printf(out, "%s:%d: not checked: %s\n", gap.file, (int)gap.line, gap.what);
}

/* Goes as far as the mode needs, and gives the output. */
static struct strbuf rewrite(const struct request *request, enum mode mode)
{
    struct strbuf text = {0};
    struct tokens tokens = preprocess(request);
    if (mode == PREPROCESS) {
        driver_macros_ask_pending();
        for (size_t i = 0; i < tokens.count; i++)
            strbuf_printf(&text, "%s\n", tokens.items[i].word->text);
        return text;
    }
    struct node *root = parse(request, tokens);
    call_graph_build(root, request->will_be_linked);
    sites_find(root, request->address_bits);
    if (mode == LIST_SITES) {
        sites_print(&text);
        return text;
    }
    if (!request->checks) {
        outline_write(root);
        return reply;
    }
    table_enable_passes(request->checks);
    twin_write(request, root);
    statements_write_kernels(root, request->checks);
    struct protocol_twin twin;
    if (mode == TWIN && PROTOCOL_FIRST(&reply, &twin))
        strbuf_add(&text, twin.code);
    if (mode == LIST_CHECKS)
        print_checks(&text);
    return mode == REPLY ? reply : text;
}

int main(int count, char **arguments)
{
    /* The library starts this process with every signal blocked. */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    struct strbuf message = {0};
    enum mode mode = REPLY;
    reply_is_for_person = count > 1;
    if (reply_is_for_person)
        mode = read_command_line(count, arguments, &message);
    else
        message = read_all(stdin, "the request");
    struct request request = request_decode(&message);
    struct strbuf output = rewrite(&request, mode);
    reply_send(&output);
}
