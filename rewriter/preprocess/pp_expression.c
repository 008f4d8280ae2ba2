/* The arithmetic of #if, by precedence climbing. The driver has accepted the source, so a malformed
 * expression needs no diagnosis. */
#include "rewriter/preprocess/pp_expression.h"

#include "rewriter/preprocess/driver_macros.h"
#include "rewriter/preprocess/macro.h"
#include "rewriter/support.h"

#include <stdlib.h>
#include <string.h>

struct value {
    uint64_t bits;
    bool is_unsigned;
};

struct parser {
    struct tokens tokens;
    size_t next;
};

static struct value read_expression(struct parser *parser);

static struct value truth(bool holds)
{
    return (struct value){holds, false};
}

static bool accept(struct parser *parser, const char *text)
{
    bool found = parser->next < parser->tokens.count && token_is(&parser->tokens.items[parser->next], text);
    parser->next += found;
    return found;
}

static struct value number_value(const char *text)
{
    char *suffix;
    bool binary = starts_with(text, "0b") || starts_with(text, "0B");
    uint64_t bits = binary ? strtoull(text + 2, &suffix, 2) : strtoull(text, &suffix, 0);
    return (struct value){bits, strpbrk(suffix, "uU") || bits > INT64_MAX};
}

static struct value character_value(const char *text)
{
    static const char escapes[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    long code = (unsigned char)text[text[1] == '\\' ? 2 : 1];
    if (text[1] == '\\' && strchr(escapes, text[2]))
        code = (unsigned char)meanings[strchr(escapes, text[2]) - escapes];
    else if (text[1] == '\\' && strchr("x01234567", text[2]))
        code = text[2] == 'x' ? strtol(text + 3, NULL, 16) : strtol(text + 2, NULL, 8);
    return (struct value){code < 128 ? code : code - 256, false};
}

/* A name that the program has not defined, with the arguments of something like __has_builtin(x). */
static struct value driver_value(struct parser *parser, const struct token *name)
{
    size_t first = parser->next - 1;
    for (int depth = accept(parser, "("); depth && parser->next < parser->tokens.count; parser->next++) {
        const struct token *token = &parser->tokens.items[parser->next];
        depth += token_is(token, "(") - token_is(token, ")");
    }
    if (name->word->settled)
        return truth(false);
    struct tokens use = {parser->tokens.items + first, parser->next - first};
    if (use.count > 1 && !driver_macros_defined(name->word))
        return truth(false);
    return (struct value){driver_macros_value(tokens_spell(use)), false};
}

static struct value read_defined(struct parser *parser)
{
    bool enclosed = accept(parser, "(");
    bool defined = parser->next < parser->tokens.count &&
                   driver_macros_defined(parser->tokens.items[parser->next++].word);
    if (enclosed)
        accept(parser, ")");
    return truth(defined);
}

static struct value read_operand(struct parser *parser)
{
    if (parser->next == parser->tokens.count)
        return truth(false);
    const struct token *token = &parser->tokens.items[parser->next++];
    const char *text = token->word->text;
    if (token->kind == TOKEN_NUMBER)
        return number_value(text);
    if (token->kind == TOKEN_CHARACTER)
        return character_value(text);
    if (token->kind == TOKEN_NAME)
        return token_is(token, "defined") ? read_defined(parser) : driver_value(parser, token);
    struct value value = *text == '(' ? read_expression(parser) : read_operand(parser);
    if (*text == '(')
        accept(parser, ")");
    if (*text == '!')
        return truth(!value.bits);
    value.bits = *text == '-' ? -value.bits : *text == '~' ? ~value.bits : value.bits;
    return value;
}

static bool is_less(uint64_t left, uint64_t right, bool is_unsigned)
{
    return is_unsigned ? left < right : (int64_t)left < (int64_t)right;
}

/* Division by zero can only stand in an operand that is not evaluated. */
static uint64_t quotient(uint64_t left, uint64_t right, bool is_unsigned)
{
    if (right == 0)
        return 0;
    if (is_unsigned)
        return left / right;
    return right == UINT64_MAX ? -left : (uint64_t)((int64_t)left / (int64_t)right);
}

static struct value shift(struct value left, uint64_t count, bool to_left)
{
    uint64_t fill = !to_left && !left.is_unsigned && left.bits >> 63 ? UINT64_MAX : 0;
    left.bits = count > 63 ? fill : to_left ? left.bits << count : ((left.bits ^ fill) >> count) ^ fill;
    return left;
}

static struct value apply(const char *mark, struct value left, struct value right)
{
    uint64_t a = left.bits, b = right.bits;
    bool is_unsigned = left.is_unsigned || right.is_unsigned, doubled = mark[1] == mark[0];
    switch (mark[0]) {
    case '|':
        return doubled ? truth(a || b) : (struct value){a | b, is_unsigned};
    case '&':
        return doubled ? truth(a && b) : (struct value){a & b, is_unsigned};
    case '=':
    case '!':
        return truth((a == b) == doubled);
    case '<':
        return doubled ? shift(left, b, true) : truth(is_less(a, b, is_unsigned) || (mark[1] && a == b));
    case '>':
        return doubled ? shift(left, b, false) : truth(is_less(b, a, is_unsigned) || (mark[1] && a == b));
    case '^':
        return (struct value){a ^ b, is_unsigned};
    case '+':
        return (struct value){a + b, is_unsigned};
    case '-':
        return (struct value){a - b, is_unsigned};
    case '*':
        return (struct value){a * b, is_unsigned};
    case '/':
        return (struct value){quotient(a, b, is_unsigned), is_unsigned};
    default:
        return (struct value){a - b * quotient(a, b, is_unsigned), is_unsigned};
    }
}

static struct value read_binary(struct parser *parser, size_t level)
{
    static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    if (level == COUNT_OF(levels))
        return read_operand(parser);
    struct value value = read_binary(parser, level + 1);
    while (parser->next < parser->tokens.count) {
        const char *mark = parser->tokens.items[parser->next].word->text;
        if (!is_one_of(mark, levels[level]))
            break;
        parser->next++;
        value = apply(mark, value, read_binary(parser, level + 1));
    }
    return value;
}

static struct value read_expression(struct parser *parser)
{
    struct value test = read_binary(parser, 0);
    if (!accept(parser, "?"))
        return test;
    struct value first = read_expression(parser);
    accept(parser, ":");
    struct value second = read_expression(parser);
    return (struct value){test.bits ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
}

bool pp_expression_holds(struct tokens line)
{
    struct parser parser = {macro_expand(line, true), 0};
    return read_expression(&parser).bits != 0;
}
