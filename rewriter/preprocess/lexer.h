/* Preprocessing tokens, each with the place where the user wrote it. */
#ifndef REWRITER_PREPROCESS_LEXER_H
#define REWRITER_PREPROCESS_LEXER_H

#include <stdbool.h>
#include <stddef.h>

/* A spelling, stored once, with what the preprocessor knows of it. */
struct word {
    const char *text;
    struct macro *macro;
    bool settled; /* the program has defined or undefined it, so the driver has no say */
    struct word *next;
};

/* A line of source. The file and number are those that #line gives it. */
struct place {
    const char *file;
    int line;
    const char *text;        /* ends at a newline or NUL */
    const char *text_before; /* of the line before, or NULL */
};

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_MARK,
    TOKEN_DIRECTIVE, /* a whole line that is passed on to the compiler */
};

struct token {
    struct word *word;
    const struct place *place; /* for the body of a macro, where the macro was used */
    const struct place *macro; /* and then where the body is */
    const char *macro_name;
    int column,
        width; /* in the bytes of its place's text; for the body of a macro, those of the name there */
    const char *plain; /* if pasting took in the text of a driver's macro: the same with its name */
    int last_line;     /* once it has come out of a macro, the line on which that use ends */
    int splices;       /* those right in front of it */
    enum token_kind kind;
    bool starts_line;
    bool after_space;
    bool is_digraph;     /* its word is the usual spelling */
    bool painted;        /* a macro's name met within its own expansion, which never expands again */
    bool left_to_driver; /* a name that would have been expanded by now, if the driver defines it */
};

struct tokens {
    struct token *items;
    size_t count;
};

/* What a word is defined as. */
struct macro {
    bool takes_arguments, variadic, expanding;
    struct tokens parameters, body;
};

struct word *lexer_word(const char *text);
/* The places of the tokens have physical line numbers. */
struct tokens lexer_split(const char *file, const char *source);
void tokens_add(struct tokens *tokens, struct token token);
void tokens_add_all(struct tokens *tokens, struct tokens more);
struct tokens tokens_from(struct tokens tokens, size_t first);
/* The parenthesis that closes the one at `open`, or else the count. */
size_t tokens_closing(struct tokens tokens, size_t open);
/* The tokens as they were spaced. */
const char *tokens_spell(struct tokens tokens);
/* As the user wrote it. */
const char *token_spelling(const struct token *token);
bool token_is(const struct token *token, const char *text);

#endif
