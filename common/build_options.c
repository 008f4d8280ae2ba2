#include "common/build_options.h"

static const char blanks[] = " \t\r\n\v\f";

static bool next_word(const char **rest, struct strbuf *word)
{
    strbuf_free(word);
    const char *at = *rest + strspn(*rest, blanks);
    if (!*at)
        return false;
    for (bool quoted = false; *at && (quoted || !strchr(blanks, *at)); at++) {
        if (*at == '"') {
            quoted = !quoted;
            continue;
        }
        at += at[0] == '\\' && (at[1] == '"' || at[1] == ' ');
        strbuf_append(word, at, 1);
    }
    *rest = at;
    return true;
}

bool build_options_next(const char **rest, struct build_option *option)
{
    option->letter = 0;
    if (!next_word(rest, &option->text))
        return false;
    char *word = option->text.bytes;
    if (option->text.length < 2 || word[0] != '-' || !strchr("DUI", word[1]))
        return true;
    option->letter = word[1];
    if (!word[2])
        return next_word(rest, &option->text);
    option->text.length -= 2;
    memmove(word, word + 2, option->text.length + 1);
    return true;
}
