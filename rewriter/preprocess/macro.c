/* Macro expansion by a stack of frames, as clang does it: a macro is off while its frame is on the stack. */
#include "rewriter/preprocess/macro.h"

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
    struct frame *below;
};

struct argument {
    struct tokens written, expanded;
    bool is_expanded;
};

/* One use of a macro. */
struct use {
    struct token name;
    struct macro *macro;
    struct argument *arguments;
    size_t count;
    bool in_condition;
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
static void push(struct stream *stream, struct tokens tokens, struct macro *macro)
{
    struct frame *frame = allocate(sizeof *frame);
    *frame = (struct frame){.tokens = tokens, .macro = macro, .below = stream->frames};
    stream->frames = frame;
    if (macro)
        macro->expanding = true;
}

static struct token take(struct stream *stream)
{
    while (stream->frames && stream->frames->next == stream->frames->tokens.count) {
        struct frame *done = stream->frames;
        stream->frames = done->below;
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
    token.painted |= token.kind == TOKEN_NAME && token.word->macro && token.word->macro->expanding;
    return token;
}

static bool take_parenthesis(struct stream *stream)
{
    struct token token = take(stream);
    if (token_is(&token, "("))
        return true;
    struct tokens back = {0};
    tokens_add(&back, token);
    push(stream, back, NULL);
    return false;
}

static void read_arguments(struct stream *stream, struct use *use)
{
    size_t wanted = use->macro->parameters.count, index = 0;
    use->count = wanted ? wanted : 1;
    use->arguments = allocate(use->count * sizeof *use->arguments);
    for (int depth = 0;;) {
        struct token token = take(stream);
        depth += token_is(&token, "(") - token_is(&token, ")");
        if (depth < 0)
            return;
        bool parts = depth == 0 && token_is(&token, ",") && !(use->macro->variadic && index + 1 == wanted);
        index += parts;
        if (token.kind == TOKEN_END || index == use->count)
            refuse("%s:%d: the arguments do not fit the macro %s", use->name.place->file,
                   use->name.place->line, use->name.word->text);
        if (!parts)
            tokens_add(&use->arguments[index].written, token);
    }
}

static struct argument *argument_at(const struct use *use, size_t at)
{
    const struct macro *macro = use->macro;
    for (size_t i = 0; at < macro->body.count && i < use->count && i < macro->parameters.count; i++)
        if (macro->parameters.items[i].word == macro->body.items[at].word)
            return &use->arguments[i];
    return NULL;
}

static struct word *stringify(struct tokens tokens)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < tokens.count; i++) {
        const struct token *token = &tokens.items[i];
        bool quoted = token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER;
        if (i && token->after_space)
            strbuf_append(&text, " ", 1);
        for (const char *at = token->word->text; *at; at++)
            strbuf_printf(&text, "%s%c", quoted && (*at == '"' || *at == '\\') ? "\\" : "", *at);
    }
    return lexer_word(format("\"%s\"", strbuf_string(&text)));
}

static void paste(struct token *left, const struct token *right)
{
    char *text = format("%s%s", left->word->text, right->word->text);
    struct tokens pasted = lexer_split("", text);
    if (pasted.count != 1)
        refuse("%s:%d: pasting gives \"%s\", which is not a token", left->place->file, left->place->line,
               text);
    left->word = pasted.items[0].word;
    left->kind = pasted.items[0].kind;
    left->painted = false;
    free(pasted.items);
    free(text);
}

/* What the body's token at *at stands for. single is room for a result of one token. */
static struct tokens operand(const struct use *use, size_t *at, bool after_paste, struct token *single)
{
    struct tokens body = use->macro->body;
    *single = body.items[*at];
    single->macro = single->place;
    single->place = use->name.place;
    struct argument *argument = argument_at(use, *at);
    struct argument *next = token_is(single, "#") ? argument_at(use, *at + 1) : NULL;
    if (next) {
        ++*at;
        single->kind = TOKEN_STRING;
        single->word = stringify(next->written);
    }
    if (!argument)
        return (struct tokens){single, 1};
    if (after_paste || (*at + 1 < body.count && token_is(&body.items[*at + 1], "##")))
        return argument->written;
    if (!argument->is_expanded)
        argument->expanded = macro_expand(argument->written, use->in_condition);
    argument->is_expanded = true;
    return argument->expanded;
}

static bool is_comma_before_rest(const struct use *use, size_t at)
{
    return use->macro->variadic && at >= 2 && token_is(&use->macro->body.items[at - 2], ",") &&
           argument_at(use, at) == &use->arguments[use->count - 1];
}

static struct tokens substitute(const struct use *use)
{
    struct tokens body = use->macro->body, result = {0};
    bool left_is_empty = true;
    for (size_t at = 0; at < body.count; at++) {
        bool pasting = token_is(&body.items[at], "##") && at + 1 < body.count;
        at += pasting;
        bool spaced = body.items[at].after_space;
        struct token single;
        struct tokens piece = operand(use, &at, pasting, &single);
        size_t first = 0;
        if (pasting && result.count && is_comma_before_rest(use, at))
            result.count -= piece.count == 0; /* GNU's ", ## __VA_ARGS__" */
        else if (pasting && !left_is_empty && piece.count)
            paste(&result.items[result.count - 1], &piece.items[first++]);
        for (size_t i = first; i < piece.count; i++) {
            struct token token = piece.items[i];
            token.after_space = i ? token.after_space : spaced;
            tokens_add(&result, token);
        }
        left_is_empty = piece.count == 0 && (!pasting || left_is_empty);
    }
    if (result.count)
        result.items[0].after_space = use->name.after_space;
    return result;
}

static void expand(struct stream *stream, struct token name, struct macro *macro)
{
    static size_t expanded;
    struct use use = {.name = name, .macro = macro, .in_condition = stream->in_condition};
    if (macro->takes_arguments)
        read_arguments(stream, &use);
    struct tokens result = substitute(&use);
    expanded += result.count;
    if (expanded > MOST_EXPANDED_TOKENS)
        refuse("its macros expand to more than %d tokens", MOST_EXPANDED_TOKENS);
    push(stream, result, macro);
    for (size_t i = 0; i < use.count; i++) {
        free(use.arguments[i].written.items);
        free(use.arguments[i].expanded.items);
    }
    free(use.arguments);
}

static struct token expand_built_in(struct token token)
{
    static int counter;
    if (token_is(&token, "__LINE__") || token_is(&token, "__COUNTER__")) {
        token.word = lexer_word(format("%d", token_is(&token, "__LINE__") ? token.place->line : counter++));
        token.kind = TOKEN_NUMBER;
    } else if (token_is(&token, "__FILE__") && !starts_with(token.place->file, "<")) {
        token.word = lexer_word(format("\"%s\"", token.place->file));
        token.kind = TOKEN_STRING;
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
        if (macro->takes_arguments && !take_parenthesis(stream))
            return token;
        expand(stream, token, macro);
    }
}

static void copy_defined_operand(struct stream *stream, struct tokens *result)
{
    struct token token;
    do {
        token = take(stream);
        token.painted = true;
        if (token.kind != TOKEN_END)
            tokens_add(result, token);
    } while (token_is(&token, "("));
}

struct tokens macro_expand(struct tokens tokens, bool in_condition)
{
    struct stream stream = {.in_condition = in_condition};
    struct tokens copy = {0}, result = {0};
    for (size_t i = 0; i < tokens.count; i++)
        tokens_add(&copy, tokens.items[i]);
    push(&stream, copy, NULL);
    for (struct token token; (token = macro_next(&stream)).kind != TOKEN_END;) {
        tokens_add(&result, token);
        if (in_condition && token_is(&token, "defined"))
            copy_defined_operand(&stream, &result);
    }
    return result;
}
