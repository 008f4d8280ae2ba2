/* The first three phases of translation in C99: trigraphs, line splices, comments and tokens. */
#include "rewriter/preprocess/lexer.h"

#include "common/protocol.h"
#include "rewriter/support.h"

#include <ctype.h>
#include <stdlib.h>

enum { WORD_BUCKETS = 1 << 16 };

static struct word *intern(const char *text, size_t length)
{
    static struct word *buckets[WORD_BUCKETS];
    struct word **bucket = &buckets[protocol_hash(text, length) % WORD_BUCKETS];
    for (struct word *word = *bucket; word; word = word->next)
        if (strncmp(word->text, text, length) == 0 && word->text[length] == '\0')
            return word;
    struct word *word = allocate(sizeof *word);
    *word = (struct word){.text = format("%.*s", (int)length, text), .next = *bucket};
    return *bucket = word;
}

struct word *lexer_word(const char *text)
{
    return intern(text, strlen(text));
}

/* Source without its splices, and where in it each physical line begins. */
struct joined {
    char *text;
    struct line {
        size_t start;
        struct place place;
        bool is_spliced; /* onto the one before */
    } * lines;
    size_t line_count;
};

static char take_character(const char **at)
{
    static const char trigraphs[] = "=/'()!<>-", meanings[] = "#\\^[]|{}~";
    const char *from = *at;
    const char *found = from[0] == '?' && from[1] == '?' && from[2] ? strchr(trigraphs, from[2]) : NULL;
    *at += found ? 3 : 1;
    return found ? meanings[found - trigraphs] : *from;
}

/* A copy in which each line ends in LF alone, where the source may have CR or CR LF. */
static char *with_plain_line_ends(const char *source)
{
    char *copy = allocate(strlen(source) + 1), *to = copy;
    for (; *source; source++)
        if (source[0] != '\r' || source[1] != '\n')
            *to++ = *source == '\r' ? '\n' : *source;
    return copy;
}

static struct joined join_lines(const char *file, const char *source)
{
    struct joined joined = {.text = allocate(strlen(source) + 1)};
    size_t length = 0;
    const char *at = strchr(source, '\r') ? with_plain_line_ends(source) : source;
    at += starts_with(at, "\xef\xbb\xbf") ? 3 : 0;
    APPEND(joined.lines, joined.line_count, ((struct line){0, {file, 1, at}}));
    while (*at) {
        char character = take_character(&at);
        bool splice = character == '\\' && at[strspn(at, " \t\f\v")] == '\n';
        if (splice)
            at = strchr(at, '\n') + 1;
        else
            joined.text[length++] = character;
        if (splice || character == '\n') {
            struct line next = {
                length,
                {file, (int)joined.line_count + 1, at, joined.lines[joined.line_count - 1].place.text},
                splice};
            APPEND(joined.lines, joined.line_count, next);
        }
    }
    return joined;
}

static const char *skip_blanks(const char *at, struct token *token)
{
    for (;; token->after_space = true) {
        if (isspace((unsigned char)*at)) {
            token->starts_line |= *at++ == '\n';
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static bool continues_name(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$' || character & 0x80;
}

/* A quote that is not closed, as may stand in text that a conditional skips, takes the rest of its line. */
static size_t quoted_length(const char *at)
{
    size_t length = 1;
    for (; at[length] && at[length] != '\n'; length++) {
        if (at[length] == *at)
            return length + 1;
        length += at[length] == '\\' && at[length + 1];
    }
    return length;
}

static size_t number_length(const char *at)
{
    size_t length = 1;
    while (continues_name(at[length]) || at[length] == '.' ||
           ((at[length] == '+' || at[length] == '-') && strchr("eEpP", at[length - 1])))
        length++;
    return length;
}

static const char *const digraphs[][2] = {{"%:%:", "##"}, {"%:", "#"}, {"<:", "["},
                                          {":>", "]"},    {"<%", "{"}, {"%>", "}"}};

static size_t read_mark(const char *at, struct token *token)
{
    static const char *const marks[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                        "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                        "*=",  "/=",  "%=",  "&=", "|=", "^=", "##"};
    token->kind = TOKEN_MARK;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (*at == *marks[i] && starts_with(at, marks[i])) {
            token->word = lexer_word(marks[i]);
            return strlen(marks[i]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(digraphs); i++) {
        if (*at == *digraphs[i][0] && starts_with(at, digraphs[i][0])) {
            token->word = lexer_word(digraphs[i][1]);
            token->is_digraph = true;
            return strlen(digraphs[i][0]);
        }
    }
    token->word = intern(at, 1);
    return 1;
}

static size_t read_token(const char *at, struct token *token)
{
    size_t length = 0;
    const char *quote = at + (*at == 'L');
    if (isdigit((unsigned char)at[0]) || (at[0] == '.' && isdigit((unsigned char)at[1]))) {
        token->kind = TOKEN_NUMBER;
        length = number_length(at);
    } else if (*quote == '"' || *quote == '\'') {
        token->kind = *quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        length = quote - at + quoted_length(quote);
    } else {
        token->kind = TOKEN_NAME;
        while (continues_name(at[length]))
            length++;
    }
    if (length == 0)
        return read_mark(at, token);
    token->word = intern(at, length);
    return length;
}

struct tokens lexer_split(const char *file, const char *source)
{
    struct joined joined = join_lines(file, source);
    struct tokens tokens = {0};
    size_t line = 0;
    for (const char *at = joined.text;;) {
        struct token token = {.starts_line = tokens.count == 0};
        at = skip_blanks(at, &token);
        if (!*at)
            break;
        while (line + 1 < joined.line_count && joined.text + joined.lines[line + 1].start <= at) {
            line++;
            token.splices += joined.lines[line].is_spliced && joined.text + joined.lines[line].start == at;
        }
        token.place = &joined.lines[line].place;
        token.column = (int)(at - joined.text - joined.lines[line].start);
        token.width = (int)read_token(at, &token);
        at += token.width;
        tokens_add(&tokens, token);
    }
    free(joined.text);
    return tokens;
}

void tokens_add(struct tokens *tokens, struct token token)
{
    APPEND(tokens->items, tokens->count, token);
}

void tokens_add_all(struct tokens *tokens, struct tokens more)
{
    for (size_t i = 0; i < more.count; i++)
        tokens_add(tokens, more.items[i]);
}

struct tokens tokens_from(struct tokens tokens, size_t first)
{
    return first < tokens.count ? (struct tokens){tokens.items + first, tokens.count - first}
                                : (struct tokens){0};
}

size_t tokens_closing(struct tokens tokens, size_t open)
{
    size_t at = open;
    for (int depth = 0; at < tokens.count; at++) {
        depth += token_is(&tokens.items[at], "(") - token_is(&tokens.items[at], ")");
        if (depth == 0)
            break;
    }
    return at;
}

const char *tokens_spell(struct tokens tokens)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < tokens.count; i++)
        strbuf_printf(&text, "%s%s", i && tokens.items[i].after_space ? " " : "", tokens.items[i].word->text);
    return strbuf_string(&text);
}

const char *token_spelling(const struct token *token)
{
    for (size_t i = 0; token->is_digraph && i < COUNT_OF(digraphs); i++)
        if (token_is(token, digraphs[i][1]))
            return digraphs[i][0];
    return token->word->text;
}

bool token_is(const struct token *token, const char *text)
{
    return token->word && strcmp(token->word->text, text) == 0;
}
