/* An empty operand is a placemarker until pasting is done, as in the standard. Spaces follow clang, since a
 * later # makes them part of a string. */
#include "rewriter/preprocess/substitute.h"

#include "rewriter/preprocess/driver_macros.h"
#include "rewriter/support.h"

#include <stdlib.h>

static struct tokens substitute_range(const struct macro_use *use, size_t at, size_t end);

static bool is_placemarker(const struct token *token)
{
    return token->kind == TOKEN_END;
}

/* Gives whether a space was left over at the end. */
static bool remove_placemarkers(struct tokens *tokens)
{
    size_t kept = 0;
    bool spaced = false;
    for (size_t i = 0; i < tokens->count; i++) {
        struct token token = tokens->items[i];
        spaced = token.after_space |= spaced;
        if (!is_placemarker(&token)) {
            tokens->items[kept++] = token;
            spaced = false;
        }
    }
    tokens->count = kept;
    return spaced;
}

static bool body_has(const struct macro_use *use, size_t at, const char *text)
{
    return at < use->macro->body.count && token_is(&use->macro->body.items[at], text);
}

static struct argument *argument_at(const struct macro_use *use, size_t at)
{
    const struct macro *macro = use->macro;
    for (size_t i = 0; at < macro->body.count && i < macro->parameters.count; i++)
        if (macro->parameters.items[i].word == macro->body.items[at].word)
            return &use->arguments[i];
    return NULL;
}

static struct argument *variable_arguments(const struct macro_use *use)
{
    return use->macro->variadic ? &use->arguments[use->macro->parameters.count - 1] : NULL;
}

static struct tokens expanded(const struct macro_use *use, struct argument *argument)
{
    if (!argument->is_expanded)
        argument->expanded = use->expand(argument->written);
    argument->is_expanded = true;
    return argument->expanded;
}

static struct word *stringify(struct tokens written)
{
    struct tokens tokens = driver_macros_expand(written);
    struct strbuf text = {0};
    for (size_t i = 0; i < tokens.count; i++) {
        const struct token *token = &tokens.items[i];
        bool quoted = token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER;
        if (i && token->after_space)
            strbuf_append(&text, " ", 1);
        for (const char *at = token_spelling(token); *at; at++)
            strbuf_printf(&text, "%s%c", quoted && (*at == '"' || *at == '\\') ? "\\" : "", *at);
    }
    free(tokens.items);
    return lexer_word(format("\"%s\"", strbuf_string(&text)));
}

static struct token join(struct token left, struct token right)
{
    char *text = format("%s%s", token_spelling(&left), token_spelling(&right));
    struct tokens joined = lexer_split("", text);
    if (joined.count != 1)
        driver_macros_refuse(left.place, format("pasting gives \"%s\", which is not a token", text));
    if (left.plain || right.plain)
        left.plain = format("%s%s", left.plain ? left.plain : token_spelling(&left),
                            right.plain ? right.plain : token_spelling(&right));
    left.word = joined.items[0].word;
    left.kind = joined.items[0].kind;
    left.is_digraph = joined.items[0].is_digraph;
    left.painted = left.left_to_driver = false;
    if (left.plain)
        driver_macros_restore_name(&left);
    free(joined.items);
    free(text);
    return left;
}

static void add_driver_expansion(struct tokens *result, struct token token)
{
    struct tokens meant = driver_macros_expand((struct tokens){&token, 1});
    tokens_add_all(result, meant);
    if (meant.count == 0)
        tokens_add(result, (struct token){.after_space = token.after_space});
    free(meant.items);
}

/* Pastes the token at `at` onto the one before it. */
static void paste(struct tokens *result, size_t at)
{
    struct token left = result->items[at - 1], right = result->items[at];
    struct tokens rest = {0};
    if (is_placemarker(&left) || is_placemarker(&right))
        tokens_add(&rest, right);
    else
        add_driver_expansion(&rest, right);
    tokens_add_all(&rest, tokens_from(*result, at + 1));
    if (!is_placemarker(&left) && !is_placemarker(&rest.items[0])) {
        result->count = at - 1;
        add_driver_expansion(result, left);
    } else {
        result->count = at;
    }
    struct token *last = &result->items[result->count - 1];
    rest.items[0].after_space = last->after_space;
    if (!is_placemarker(&rest.items[0]))
        *last = is_placemarker(last) ? rest.items[0] : join(*last, rest.items[0]);
    tokens_add_all(result, tokens_from(rest, 1));
    free(rest.items);
}

static bool starts_option(const struct macro_use *use, size_t at)
{
    return use->macro->variadic && body_has(use, at, "__VA_OPT__") && body_has(use, at + 1, "(");
}

/* Reads a __VA_OPT__(...), and leaves *at on its closing parenthesis. */
static struct tokens read_option(const struct macro_use *use, size_t *at)
{
    struct tokens body = use->macro->body, result = {0};
    size_t first = *at + 2;
    *at = tokens_closing(body, *at + 1);
    if (first < *at && expanded(use, variable_arguments(use)).count) {
        result = substitute_range(use, first, *at);
        first = *at;
    }
    if (result.count == 0)
        tokens_add(&result, (struct token){0});
    /* Tokens that are left out, the parenthesis too, leave their spaces. */
    bool spaced = false;
    for (size_t i = first; i <= *at && i < body.count; i++)
        spaced |= body.items[i].after_space && !body_has(use, i - 1, "##");
    if (spaced && !body_has(use, *at + 1, "##"))
        tokens_add(&result, (struct token){.after_space = true});
    return result;
}

/* Reads the operand of a #, if there is one at *at + 1, and makes `token` the string. */
static void read_stringified(const struct macro_use *use, size_t *at, struct token *token)
{
    struct tokens operand;
    if (starts_option(use, *at + 1)) {
        ++*at;
        operand = read_option(use, at);
        remove_placemarkers(&operand);
    } else if (argument_at(use, *at + 1)) {
        operand = argument_at(use, ++*at)->written;
    } else {
        return;
    }
    token->kind = TOKEN_STRING;
    token->is_digraph = false;
    token->word = stringify(operand);
}

/* Adds what the body stands for at *at, if anything, and leaves *at on the last token that was read. */
static void add_operand(struct tokens *result, const struct macro_use *use, size_t *at, bool after_paste)
{
    struct argument *argument = argument_at(use, *at);
    if (argument) {
        bool is_pasted = after_paste || body_has(use, *at + 1, "##");
        tokens_add_all(result, is_pasted ? argument->written : expanded(use, argument));
    } else if (starts_option(use, *at)) {
        struct tokens option = read_option(use, at);
        tokens_add_all(result, option);
        free(option.items);
    } else {
        struct token token = use->macro->body.items[*at];
        token.macro = token.place;
        token.macro_name = use->name.word->text;
        token.place = use->name.place;
        token.column = use->name.column;
        token.width = use->name.width;
        if (token_is(&token, "#"))
            read_stringified(use, at, &token);
        tokens_add(result, token);
    }
}

/* GNU's ", ## __VA_ARGS__", which pastes nothing. */
static bool is_comma_before_rest(const struct macro_use *use, const struct tokens *result, size_t at)
{
    return use->macro->variadic && argument_at(use, at) == variable_arguments(use) &&
           token_is(&result->items[result->count - 1], ",");
}

static struct tokens substitute_range(const struct macro_use *use, size_t at, size_t end)
{
    struct tokens result = {0};
    for (; at < end; at++) {
        bool pastes = body_has(use, at, "##") && result.count && at + 1 < end;
        at += pastes;
        if (pastes && is_comma_before_rest(use, &result, at)) {
            if (use->omits_rest)
                result.items[result.count - 1] = (struct token){0};
            tokens_add_all(&result, variable_arguments(use)->written);
            continue;
        }
        size_t first = result.count;
        bool spaced = use->macro->body.items[at].after_space;
        add_operand(&result, use, &at, pastes);
        if (result.count == first)
            tokens_add(&result, (struct token){0});
        result.items[first].after_space = spaced;
        if (pastes)
            paste(&result, first);
    }
    return result;
}

struct tokens substitute(const struct macro_use *use, bool *ends_in_space)
{
    struct tokens result = substitute_range(use, 0, use->macro->body.count);
    if (result.count)
        result.items[0].after_space = false;
    *ends_in_space = remove_placemarkers(&result) || (result.count == 0 && use->name.after_space);
    if (result.count)
        result.items[0].after_space = use->name.after_space;
    for (size_t i = 0; i < result.count; i++)
        result.items[i].last_line = use->last_line;
    return result;
}
