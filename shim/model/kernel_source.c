#include "model/kernel_source.h"

#include "common/hash_map.h"

#include <string.h>

enum { MOST_ARGUMENTS = 64 };

static const char word_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/* A word, or one other character. At the end of the source its length is 0. */
struct token {
    const char *text;
    size_t length;
};

static struct token after(struct token token)
{
    const char *at = token.text + token.length;
    for (at += strspn(at, " \t\r\n"); at[0] == '/' && (at[1] == '/' || at[1] == '*');
         at += strspn(at, " \t\r\n")) {
        const char *closer = at[1] == '/' ? "\n" : "*/", *end = strstr(at + 2, closer);
        at = end ? end + strlen(closer) : at + strlen(at);
    }
    size_t length = strspn(at, word_letters);
    return (struct token){at, length ? length : *at != '\0'};
}

static bool is(struct token token, const char *text)
{
    return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

/* Such a name may be a macro's. */
static bool is_capitalised(struct token token)
{
    return *token.text >= 'A' && *token.text <= 'Z';
}

/* The token after the bracket that closes this one, which is of any kind. */
static struct token skip_list(struct token token)
{
    for (int depth = 0; token.length; token = after(token)) {
        depth += !!strchr("([{", *token.text) - !!strchr(")]}", *token.text);
        if (!depth)
            break;
    }
    return after(token);
}

/* The brace that opens the function. Its length is 0 unless there is exactly one definition. */
static struct token find_body(const char *source, const char *name)
{
    struct token none = {""}, body = none;
    for (struct token token = after((struct token){source}); token.length; token = after(token)) {
        struct token brace = is(token, name) && is(after(token), "(") ? skip_list(after(token)) : none;
        if (is(brace, "{") && body.length)
            return none;
        if (is(brace, "{"))
            body = brace;
    }
    return body;
}

/* Besides keywords and operators: any call but of get_global_id and its like, and any name that starts with a
 * capital, since a macro may hide a branch. With & an element may only have its address taken. */
static bool ends_reading(struct token token)
{
    static const char *const keywords[] = {"return", "goto", "do", "sizeof"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (is(token, keywords[i]))
            return true;
    bool calls =
        strchr(word_letters, *token.text) && is(after(token), "(") && strncmp(token.text, "get_", 4) != 0;
    return calls || strchr("{}#?&|\"'", *token.text) || is_capitalised(token);
}

uint64_t kernel_source_sure_accesses(const char *source, const struct signature *signature)
{
    uint64_t accesses = 0;
    struct token before = find_body(source, signature->name);
    for (struct token token = after(before); token.length && !ends_reading(token); token = after(token)) {
        bool indexed = is(after(token), "[") && !is(before, ".");
        for (unsigned i = 0; indexed && i < signature->count && i < MOST_ARGUMENTS; i++)
            if (signature->at[i].name && is(token, signature->at[i].name))
                accesses |= UINT64_C(1) << i;
        before = token;
    }
    return accesses;
}

static bool assigns(const char *text)
{
    size_t length = strspn(text, "+-*/%&|^<>");
    bool compares = (text[length] && text[length + 1] == '=') || (length == 1 && strchr("<>", *text));
    return (text[length] == '=' && !compares) || strncmp(text, "++", 2) == 0 || strncmp(text, "--", 2) == 0;
}

/* For a pointer to a built-in type. `before` is the last token in front of it that opens no parenthesis. */
static bool reads_element(struct token before, struct token name)
{
    bool steps = (is(before, "+") || is(before, "-")) && before.text[-1] == *before.text;
    if (!is(after(name), "[") || is(before, "&") || steps)
        return false;
    struct token next = skip_list(after(name));
    while (is(next, ")") || is(next, ".") || is(next, "["))
        next = is(next, "[") ? skip_list(next) : after(is(next, ".") ? after(next) : next);
    return next.length && !assigns(next.text);
}

/* The ends of the calls that a token is inside, for the three kinds of callee that matter. */
struct open_calls {
    const char *macro, *load, *atomic;
};

static void note_call(struct open_calls *calls, struct token callee)
{
    const char **end = is_capitalised(callee)                  ? &calls->macro
                       : strncmp(callee.text, "vload", 5) == 0 ? &calls->load
                       : strncmp(callee.text, "atom", 4) == 0  ? &calls->atomic
                                                               : NULL;
    if (end && callee.text >= *end && is(after(callee), "("))
        *end = skip_list(after(callee)).text;
}

struct argument_uses kernel_source_uses(const char *source, const struct signature *signature)
{
    uint64_t loaded = 0, atomic = 0, other = 0;
    struct token before = find_body(source, signature->name);
    const char *end = skip_list(before).text;
    struct open_calls calls = {source, source, source};
    bool may_hide_names = !before.length;
    for (struct token token = after(before); token.text < end; token = after(token)) {
        note_call(&calls, token);
        may_hide_names |= is_capitalised(token) || is(token, "#");
        for (unsigned i = 0; i < signature->count && i < MOST_ARGUMENTS; i++) {
            const struct declaration *declared = &signature->at[i];
            if (!declared->name || !is(token, declared->name))
                continue;
            bool loads = declared->size && (token.text < calls.load || reads_element(before, token));
            *(token.text < calls.macro    ? &other
              : loads                     ? &loaded
              : token.text < calls.atomic ? &atomic
                                          : &other) |= UINT64_C(1) << i;
        }
        before = is(token, "(") ? before : token;
    }
    uint64_t unnamed = may_hide_names || !signature->count || !signature->at[0].name ? 0 : UINT64_MAX;
    return (struct argument_uses){(loaded | unnamed) & ~atomic & ~other, atomic & ~loaded & ~other};
}

/* Some programs create a kernel for each launch, so the last few readings are kept. */
static struct reading {
    uint64_t program;
    const struct signature *signature;
    uint64_t sure_accesses;
    struct argument_uses uses;
} readings[256];
static struct lock lock;

static struct reading read_source(const struct kernel *kernel)
{
    struct reading reading = {kernel->program->object.number, kernel->signature};
    struct strbuf source = {0};
    if (program_add_source(&source, kernel->program)) {
        reading.sure_accesses = kernel_source_sure_accesses(strbuf_string(&source), kernel->signature);
        reading.uses = kernel_source_uses(strbuf_string(&source), kernel->signature);
    }
    strbuf_free(&source);
    return reading;
}

void kernel_source_read(struct kernel *kernel)
{
    if (kernel->accesses_read)
        return;
    uint64_t program = kernel->program->object.number;
    struct reading *kept =
        &readings[(hash_mix(program, (uintptr_t)kernel->signature) >> 32) % COUNT_OF(readings)];
    lock_take(&lock);
    struct reading reading = *kept;
    lock_drop(&lock);
    if (reading.program != program || reading.signature != kernel->signature) {
        reading = read_source(kernel);
        lock_take(&lock);
        *kept = reading;
        lock_drop(&lock);
    }
    kernel->sure_accesses = reading.sure_accesses;
    kernel->inputs = reading.uses.inputs;
    kernel->atomics = reading.uses.atomics;
    kernel->accesses_read = true;
}
