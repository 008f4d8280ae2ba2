#include "model/kernel_source.h"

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

/* The token after the parenthesis that closes this one. */
static struct token skip_list(struct token token)
{
    for (int depth = 0; token.length; token = after(token)) {
        depth += is(token, "(") - is(token, ")");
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
    return calls || strchr("{}#?&|\"'", *token.text) || (*token.text >= 'A' && *token.text <= 'Z');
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

void kernel_source_read(struct kernel *kernel)
{
    if (kernel->accesses_read)
        return;
    struct strbuf source = {0};
    if (program_add_source(&source, kernel->program))
        kernel->sure_accesses = kernel_source_sure_accesses(strbuf_string(&source), kernel->signature);
    kernel->accesses_read = true;
    strbuf_free(&source);
}
