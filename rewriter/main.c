/* clblame-rewriter: reads one request on standard input, and writes the checked twin of its source on
 * standard output (see ../protocol.h). It is a process of its own because drivers bring their own LLVM, and
 * two in one process do not get along. With --preprocess it writes the preprocessed tokens instead, one to a
 * line. */
#include "catalog.h"
#include "emit.h"
#include "function.h"
#include "parse.h"
#include "preprocess.h"
#include "question.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "prelude:\n"
        ".incbin \"common/device_abi.h\"\n"
        ".incbin \"rewriter/prelude.cl\"\n"
        ".byte 0\n"
        ".popsection");
extern const char prelude[];

static void reply_with_tokens(struct tokens tokens)
{
    struct buffer text = {0};
    for (size_t i = 0; i < tokens.count; i++)
        buffer_print(&text, "%s\n", tokens.items[i].word->text);
    question_ask_pending();
    reply("tokens", "%s", buffer_text(&text));
}

static bool uses_may_alias(struct tokens tokens)
{
    const struct word *plain = lexer_word("may_alias"), *reserved = lexer_word("__may_alias__");
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].word == plain || tokens.items[i].word == reserved)
            return true;
    return false;
}

static void reply_with_twin(const struct request *request, struct tokens tokens)
{
    struct node *root = parse(request, tokens);

    /* The macros of -D are undefined first, since -Dsize=4 would reach into the prelude. */
    struct buffer twin = {0};
    size_t start = 0;
    while (start < tokens.count && strcmp(tokens.items[start].place->file, "<options>") == 0 &&
           tokens.items[start].kind == TOKEN_DIRECTIVE)
        start++;
    emit_tokens(&twin, 0, start);
    buffer_print(&twin, "#define __CLB_ALIASING %s\n",
                 uses_may_alias(tokens) ? "__attribute__((may_alias))" : "");
    buffer_print(&twin, "typedef unsigned %s __clb_size;\n%s", request->address_bits == 32 ? "int" : "long",
                 prelude);
    function_emit_program(&twin, root, start, request->will_be_linked);

    const struct needs *needs = &catalog_needs;
    reply("needs", "%zu %zu %d %d %d", needs->global_sink, needs->local_sink, needs->lookup, needs->open,
          needs->stateful);
    reply("twin", "%s", buffer_text(&twin));
}

int main(int count, char **arguments)
{
    /* The library starts this process with every signal blocked. */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    struct request request = request_read();
    struct tokens tokens = preprocess(&request);
    if (count > 1 && strcmp(arguments[1], "--preprocess") == 0)
        reply_with_tokens(tokens);
    else
        reply_with_twin(&request, tokens);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
