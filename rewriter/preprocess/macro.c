/* Macro expansion by a stack of frames, as clang does it: a macro is off while its frame is on the stack. */
#include "rewriter/preprocess/macro.h"

#include "rewriter/preprocess/driver_macros.h"
#include "rewriter/preprocess/substitute.h"
#include "rewriter/reply.h"
#include "rewriter/support.h"

#include <stdlib.h>
#include <string.h>

/* Macros can blow a few lines up without limit. */
enum { MOST_EXPANDED_TOKENS = 64 << 20 };

struct frame {
    struct tokens tokens;
    size_t next;
    struct macro *macro;
    bool ends_in_space;
    struct frame *below;
};

static size_t read_parameters(struct macro *macro, struct tokens line)
{
    size_t at = 2;
    for (; at < line.count && !token_is(&line.items[at], ")"); at++) {
        struct token token = line.items[at];
        if (token_is(&token, "...")) {
            macro->variadic = true;
            token.word = lexer_word("__VA_ARGS__");
            if (line.items[at - 1].kind != TOKEN_NAME)
                tokens_add(&macro->parameters, token);
        } else if (token.kind == TOKEN_NAME) {
            tokens_add(&macro->parameters, token);
        }
    }
    return at + 1;
}

void macro_define(struct tokens line)
{
    if (line.count == 0)
        return;
    struct macro *macro = allocate(sizeof *macro);
    macro->takes_arguments = line.count > 1 && token_is(&line.items[1], "(") && !line.items[1].after_space;
    macro->body = tokens_from(line, macro->takes_arguments ? read_parameters(macro, line) : 1);
    line.items[0].word->macro = macro;
    line.items[0].word->settled = true;
}

/* The frame takes over the tokens. */
static void push(struct stream *stream, struct frame contents)
{
    struct frame *frame = allocate(sizeof *frame);
    *frame = contents;
    frame->below = stream->frames;
    stream->frames = frame;
    if (frame->macro)
        frame->macro->expanding = true;
}

static struct token take(struct stream *stream)
{
    bool spaced = false;
    while (stream->frames && stream->frames->next == stream->frames->tokens.count) {
        struct frame *done = stream->frames;
        stream->frames = done->below;
        spaced |= done->ends_in_space;
        if (done->macro)
            done->macro->expanding = false;
        free(done->tokens.items);
        free(done);
    }
    struct token token = {0};
    if (stream->frames)
        token = stream->frames->tokens.items[stream->frames->next++];
    else if (stream->read)
        token = stream->read();
    token.after_space |= spaced;
    token.painted |= token.kind == TOKEN_NAME && token.word->macro && token.word->macro->expanding;
    return token;
}

static bool parenthesis_follows(const struct stream *stream)
{
    for (const struct frame *frame = stream->frames; frame; frame = frame->below)
        if (frame->next < frame->tokens.count)
            return token_is(&frame->tokens.items[frame->next], "(");
    return stream->parenthesis_follows && stream->parenthesis_follows();
}

/* The __LINE__ of a macro whose use ends with this token. For clang, a token starts at its splices. */
static int last_line(const struct token *token)
{
    return token->last_line ? token->last_line : token->place->line - token->splices;
}

static void read_arguments(struct stream *stream, struct macro_use *use)
{
    size_t wanted = use->macro->parameters.count, index = 0;
    use->arguments = allocate((wanted + 1) * sizeof *use->arguments);
    take(stream);
    for (int depth = 0;;) {
        struct token token = take(stream);
        depth += token_is(&token, "(") - token_is(&token, ")");
        if (depth < 0) {
            use->last_line = last_line(&token);
            use->omits_rest = index + 1 < wanted;
            return;
        }
        bool parts = depth == 0 && token_is(&token, ",") && !(use->macro->variadic && index + 1 == wanted);
        index += parts;
        if (token.kind == TOKEN_END || index == wanted)
            driver_macros_refuse(use->name.place,
                                 format("the arguments do not fit the macro %s", use->name.word->text));
        if (!parts)
            tokens_add(&use->arguments[index].written, token);
    }
}

static void expand(struct stream *stream, struct token name, struct macro *macro)
{
    static size_t expanded;
    struct macro_use use = {
        .name = name, .last_line = last_line(&name), .macro = macro, .expand = macro_expand};
    if (macro->takes_arguments)
        read_arguments(stream, &use);
    struct frame frame = {.macro = macro};
    frame.tokens = substitute(&use, &frame.ends_in_space);
    expanded += frame.tokens.count;
    if (expanded > MOST_EXPANDED_TOKENS)
        refuse("its macros expand to more than %d tokens", MOST_EXPANDED_TOKENS);
    push(stream, frame);
    for (size_t i = 0; i < macro->parameters.count; i++) {
        free(use.arguments[i].written.items);
        free(use.arguments[i].expanded.items);
    }
    free(use.arguments);
}

/* For a name that the program has no macro for. */
static struct token expand_built_in(struct token token)
{
    static int counter;
    if (token_is(&token, "__LINE__") || token_is(&token, "__COUNTER__")) {
        int line = token.last_line ? token.last_line : token.place->line;
        token.word = lexer_word(format("%d", token_is(&token, "__LINE__") ? line : counter++));
        token.kind = TOKEN_NUMBER;
    } else if (token_is(&token, "__FILE__") && !starts_with(token.place->file, "<")) {
        token.word = lexer_word(format("\"%s\"", token.place->file));
        token.kind = TOKEN_STRING;
    } else {
        token.left_to_driver = !token.word->settled;
    }
    return token;
}

struct token macro_next(struct stream *stream)
{
    for (;;) {
        struct token token = take(stream);
        if (token.kind != TOKEN_NAME || token.painted)
            return token;
        struct macro *macro = token.word->macro;
        if (!macro)
            return expand_built_in(token);
        if (macro->takes_arguments && !parenthesis_follows(stream))
            return token;
        expand(stream, token, macro);
    }
}

static void copy_defined_operand(struct stream *stream, struct tokens *result)
{
    struct token token;
    do {
        token = take(stream);
        if (token.kind != TOKEN_END)
            tokens_add(result, token);
    } while (token_is(&token, "("));
}

static struct tokens expand_all(struct tokens tokens, bool is_condition)
{
    struct stream stream = {0};
    struct tokens copy = {0}, result = {0};
    tokens_add_all(&copy, tokens);
    push(&stream, (struct frame){.tokens = copy});
    for (struct token token; (token = macro_next(&stream)).kind != TOKEN_END;) {
        tokens_add(&result, token);
        if (is_condition && token_is(&token, "defined"))
            copy_defined_operand(&stream, &result);
    }
    return result;
}

struct tokens macro_expand(struct tokens tokens)
{
    return expand_all(tokens, false);
}

struct tokens macro_expand_condition(struct tokens tokens)
{
    return expand_all(tokens, true);
}
