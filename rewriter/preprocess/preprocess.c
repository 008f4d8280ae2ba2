/* Directives: conditionals, includes, #line and pragmas. */
#include "rewriter/preprocess/preprocess.h"

#include "rewriter/preprocess/driver_macros.h"
#include "rewriter/preprocess/include.h"
#include "rewriter/preprocess/macro.h"
#include "rewriter/preprocess/pp_expression.h"
#include "rewriter/reply.h"
#include "rewriter/support.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_INCLUDE = 200, MOST_TOKENS = 8 << 20 };

/* A file that is being read. */
struct reading {
    struct source_file *file;
    size_t next;
    const char *renamed; /* by #line */
    int renumbered_by;
    int depth;
    struct reading *outer;
};

struct conditional {
    bool active, done;
    struct conditional *outer;
};

static const struct request *request;
static struct reading *reading;
static struct conditional *conditional;
/* Reported only at the end, since the branch that led to it may rest on an unanswered question. */
static const char *first_error;
static const struct place *first_error_place;

static void note_error(const struct token *at, const char *what)
{
    if (first_error)
        return;
    first_error = what;
    first_error_place = at->place;
}

static void enter(struct source_file *file)
{
    struct reading *inner = allocate(sizeof *inner);
    *inner = (struct reading){.file = file, .depth = reading ? reading->depth + 1 : 0, .outer = reading};
    reading = inner;
}

static struct token take_token(void)
{
    struct token token = reading->file->tokens.items[reading->next++];
    if (reading->renamed) {
        struct place *place = allocate(sizeof *place);
        *place = *token.place;
        place->file = reading->renamed;
        place->line += reading->renumbered_by;
        token.place = place;
    }
    return token;
}

static struct tokens take_line(void)
{
    struct tokens line = {0}, all = reading->file->tokens;
    while (reading->next < all.count && !all.items[reading->next].starts_line)
        tokens_add(&line, take_token());
    return line;
}

static bool is_active(void)
{
    return !conditional || conditional->active;
}

static const char *without_ends(const char *text)
{
    return format("%.*s", strlen(text) < 2 ? 0 : (int)strlen(text) - 2, text + (*text != '\0'));
}

/* The name of a file with its quotes or brackets, and without anything that follows. */
static const char *header_name(struct tokens operand)
{
    if (operand.count && operand.items[0].kind == TOKEN_NAME)
        operand = macro_expand(operand);
    size_t length = 0;
    while (length < operand.count && !token_is(&operand.items[length++], ">") && token_is(operand.items, "<"))
        continue;
    return tokens_spell((struct tokens){operand.items, length});
}

static struct source_file *find_header(const char *name)
{
    return include_find(request, without_ends(name), *name == '"' ? reading->file->path : NULL);
}

static bool has_include(struct tokens operand)
{
    return find_header(header_name(operand)) != NULL;
}

static bool branch_holds(const char *name, struct tokens rest)
{
    if (strcmp(name, "else") == 0)
        return true;
    if (!strstr(name, "def"))
        return pp_expression_holds(rest, has_include);
    return rest.count && driver_macros_defined(rest.items[0].word) != (strstr(name, "ndef") != NULL);
}

static void run_conditional(const char *name, struct tokens rest)
{
    if (starts_with(name, "if")) {
        struct conditional *inner = allocate(sizeof *inner);
        *inner = (struct conditional){.done = !is_active(), .outer = conditional};
        conditional = inner;
    }
    if (!conditional)
        return;
    if (strcmp(name, "endif") == 0) {
        conditional = conditional->outer;
        return;
    }
    if (conditional->done)
        driver_macros_foresee(rest);
    conditional->active = !conditional->done && branch_holds(name, rest);
    conditional->done |= conditional->active;
}

static void run_include(const struct token *directive, struct tokens rest)
{
    const char *spelled = header_name(rest);
    struct source_file *file = find_header(spelled);
    if (!file)
        note_error(directive, format("the included file %s was not found", spelled));
    else if (reading->depth == DEEPEST_INCLUDE)
        note_error(directive, "includes are nested too deeply");
    else if (!file->once)
        enter(file);
}

static void run_line(struct tokens rest)
{
    const struct token *number = &reading->file->tokens.items[reading->next - rest.count];
    rest = macro_expand(rest);
    if (rest.count == 0)
        return;
    reading->renumbered_by = (int)strtol(rest.items[0].word->text, NULL, 10) - (number->place->line + 1);
    if (rest.count > 1 && rest.items[1].kind == TOKEN_STRING)
        reading->renamed = without_ends(rest.items[1].word->text);
    else if (!reading->renamed)
        reading->renamed = reading->file->path;
}

static struct token passed_on(const struct token *at, const char *line)
{
    return (struct token){.kind = TOKEN_DIRECTIVE, .word = lexer_word(line), .place = at->place};
}

static void run_stacking_pragma(bool pushes, struct word *name)
{
    static struct saved {
        struct word *name;
        struct word state;
    } * stack;
    static size_t depth;
    if (pushes) {
        APPEND(stack, depth, ((struct saved){name, *name}));
        return;
    }
    for (size_t i = depth; i-- > 0;) {
        if (stack[i].name == name) {
            *name = stack[i].state;
            stack[i].name = NULL;
            return;
        }
    }
}

static struct token run_pragma(const struct token *at, struct tokens rest)
{
    const char *name = rest.count ? rest.items[0].word->text : "";
    if (strcmp(name, "once") == 0 && reading)
        reading->file->once = true;
    if (is_one_of(name, "push_macro pop_macro") && rest.count > 2)
        run_stacking_pragma(name[1] == 'u', lexer_word(without_ends(rest.items[2].word->text)));
    if (!*name || is_one_of(name, "once message"))
        return (struct token){0};
    /* The count in "#pragma unroll N" is often a macro, which the twin no longer has. */
    rest = tokens_from(rest, 1);
    return passed_on(
        at, format("#pragma %s %s", name,
                   tokens_spell(is_one_of(name, "OPENCL STDC push_macro pop_macro") ? rest
                                                                                    : macro_expand(rest))));
}

/* The driver has macros of its own, and those of -D, which would expand the twin's text a second time. */
static struct token hide_from_driver(const struct token *name, bool is_needed)
{
    return is_needed ? passed_on(name, format("#undef %s", name->word->text)) : (struct token){0};
}

/* Gives the token that stands for the directive in the output, or TOKEN_END. */
static struct token run_directive(struct tokens line)
{
    const struct token *head = &line.items[0];
    const char *name = head->word->text;
    struct tokens rest = tokens_from(line, 1);
    if (is_one_of(name, "if ifdef ifndef elif elifdef elifndef else endif")) {
        run_conditional(name, rest);
    } else if (!is_active()) {
        return (struct token){0};
    } else if (token_is(head, "define") && rest.count) {
        macro_define(rest);
        return hide_from_driver(&rest.items[0], strcmp(reading->file->path, "<options>") == 0);
    } else if (token_is(head, "undef") && rest.count) {
        struct word *word = rest.items[0].word;
        word->macro = NULL;
        word->settled = true;
        return hide_from_driver(&rest.items[0], true);
    } else if (token_is(head, "pragma")) {
        return run_pragma(head, rest);
    } else if (token_is(head, "include")) {
        run_include(head, rest);
    } else if (token_is(head, "line") || head->kind == TOKEN_NUMBER) {
        run_line(head->kind == TOKEN_NUMBER ? line : rest);
    } else if (!is_one_of(name, "warning ident")) {
        note_error(head, format("#%s", tokens_spell(line)));
    }
    return (struct token){0};
}

static struct token read_source(void)
{
    while (reading) {
        if (reading->next == reading->file->tokens.count) {
            reading = reading->outer;
            continue;
        }
        struct token token = take_token();
        if (token.starts_line && token_is(&token, "#")) {
            struct tokens line = take_line();
            token = line.count ? run_directive(line) : (struct token){0};
        }
        if (token.kind != TOKEN_END && is_active())
            return token;
    }
    return (struct token){0};
}

/* Neither a directive nor the end of a file may stand between a macro's name and its arguments. */
static bool parenthesis_follows(void)
{
    return reading && reading->next < reading->file->tokens.count &&
           token_is(&reading->file->tokens.items[reading->next], "(");
}

static struct token run_pragma_operator(struct stream *stream, const struct token *at)
{
    macro_next(stream);
    struct token string = macro_next(stream);
    macro_next(stream);
    if (string.kind != TOKEN_STRING) {
        note_error(at, "_Pragma needs a string");
        return (struct token){0};
    }
    struct strbuf text = {0};
    for (const char *from = without_ends(string.word->text); *from; from++) {
        from += from[0] == '\\' && (from[1] == '"' || from[1] == '\\');
        strbuf_append(&text, from, 1);
    }
    return run_pragma(at, lexer_split(at->place->file, strbuf_string(&text)));
}

struct tokens preprocess(const struct request *given)
{
    request = given;
    driver_macros_learn(request->message);
    enter(include_text("<source>", request->source));
    enter(include_text("<options>", request->definitions));

    struct tokens output = {0};
    struct stream stream = {read_source, parenthesis_follows};
    for (struct token token; (token = macro_next(&stream)).kind != TOKEN_END;) {
        if (token_is(&token, "_Pragma"))
            token = run_pragma_operator(&stream, &token);
        if (token.kind != TOKEN_END)
            tokens_add(&output, token);
        if (output.count > MOST_TOKENS)
            refuse("it is over the limit of %d tokens once its macros are expanded", MOST_TOKENS);
    }
    if (first_error)
        driver_macros_refuse(first_error_place, first_error);
    return output;
}
