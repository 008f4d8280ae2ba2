/* The arithmetic of #if, by precedence climbing. The driver has accepted the source, so a malformed
 * expression needs no diagnosis. */
#include "rewriter/preprocess/pp_expression.h"

#include "rewriter/preprocess/driver_macros.h"
#include "rewriter/preprocess/macro.h"
#include "rewriter/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* In OpenCL C, clang's widest type has 128 bits. So 0xffffffffffffffff is signed, and is not ~0u. */
typedef __int128 wide_signed;
typedef unsigned __int128 wide_unsigned;
enum { WIDTH = 128 };

struct value {
    wide_unsigned bits;
    bool is_unsigned;
};

struct parser {
    struct tokens tokens;
    size_t next;
    bool (*has_include)(struct tokens operand);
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
    static const char digits[] = "0123456789abcdef";
    int prefix = text[0] == '0' ? tolower((unsigned char)text[1]) : -1;
    unsigned base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : prefix < 0 ? 10 : 8;
    wide_unsigned bits = 0;
    for (text += base == 16 || base == 2 ? 2 : 0; isxdigit((unsigned char)*text); text++)
        bits = bits * base + (strchr(digits, tolower((unsigned char)*text)) - digits);
    return (struct value){bits, strpbrk(text, "uU") || (wide_signed)bits < 0};
}

static uint32_t take_character(const char **at)
{
    static const char escapes[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    unsigned char first = *(*at)++;
    if (first != '\\' || !**at)
        return first;
    size_t digits = **at == 'x' ? strspn(*at + 1, "0123456789abcdefABCDEF") : strspn(*at, "01234567");
    if (digits) {
        int base = **at == 'x' ? 16 : 8;
        digits = base == 8 && digits > 3 ? 3 : digits;
        *at += (base == 16) + digits;
        return strtoul(format("%.*s", (int)digits, *at - digits), NULL, base);
    }
    const char *escape = strchr(escapes, *(*at)++);
    return (unsigned char)(escape ? meanings[escape - escapes] : (*at)[-1]);
}

/* A char is signed in OpenCL C. Several in one constant are the bytes of an int. */
static struct value character_value(const char *text)
{
    uint32_t code = 0;
    int count = 0;
    for (const char *at = strchr(text, '\'') + 1; *at && *at != '\''; count++)
        code = code << 8 | take_character(&at);
    return (struct value){count == 1 && *text != 'L' ? (int64_t)(int8_t)code : (int64_t)(int32_t)code, false};
}

/* A name that the program has not defined, with the arguments of something like __has_builtin(x). */
static struct value driver_value(struct parser *parser, const struct token *name)
{
    size_t first = parser->next - 1;
    if (accept(parser, "(")) {
        parser->next = tokens_closing(parser->tokens, first + 1);
        accept(parser, ")");
    }
    if (name->word->settled)
        return truth(false);
    struct tokens use = {parser->tokens.items + first, parser->next - first};
    if (token_is(name, "__has_include") && use.count > 3)
        return truth(parser->has_include((struct tokens){use.items + 2, use.count - 3}));
    if (use.count > 1 && !driver_macros_defined(name->word))
        return truth(false);
    struct protocol_answer answer = driver_macros_answer(tokens_spell(use));
    return (struct value){(wide_unsigned)answer.high_bits << 64 | (uint64_t)answer.value, answer.is_unsigned};
}

static struct value read_defined(struct parser *parser)
{
    bool enclosed = accept(parser, "(");
    if (parser->next == parser->tokens.count)
        return truth(false);
    /* In a macro's argument, the operand has been expanded. */
    struct tokens operand = driver_macros_expand((struct tokens){parser->tokens.items + parser->next++, 1});
    bool defined = operand.count && driver_macros_defined(operand.items[0].word);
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

static bool is_less(wide_unsigned left, wide_unsigned right, bool is_unsigned)
{
    return is_unsigned ? left < right : (wide_signed)left < (wide_signed)right;
}

/* Division by zero can only stand in an operand that is not evaluated. */
static wide_unsigned quotient(wide_unsigned left, wide_unsigned right, bool is_unsigned)
{
    if (right == 0)
        return 0;
    if (is_unsigned)
        return left / right;
    return right == ~(wide_unsigned)0 ? -left : (wide_unsigned)((wide_signed)left / (wide_signed)right);
}

static struct value shift(struct value left, wide_unsigned count, bool to_left)
{
    wide_unsigned fill = !to_left && !left.is_unsigned && left.bits >> (WIDTH - 1) ? ~(wide_unsigned)0 : 0;
    left.bits = count >= WIDTH ? fill : to_left ? left.bits << count : ((left.bits ^ fill) >> count) ^ fill;
    return left;
}

static struct value apply(const char *mark, struct value left, struct value right)
{
    wide_unsigned a = left.bits, b = right.bits;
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

static struct value read_choice(struct parser *parser)
{
    struct value test = read_binary(parser, 0);
    if (!accept(parser, "?"))
        return test;
    struct value first = read_expression(parser);
    accept(parser, ":");
    struct value second = read_choice(parser);
    return (struct value){test.bits ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
}

static struct value read_expression(struct parser *parser)
{
    struct value value = read_choice(parser);
    while (accept(parser, ","))
        value = read_choice(parser);
    return value;
}

bool pp_expression_holds(struct tokens line, bool (*has_include)(struct tokens operand))
{
    struct parser parser = {macro_expand_condition(line), 0, has_include};
    return read_expression(&parser).bits != 0;
}
