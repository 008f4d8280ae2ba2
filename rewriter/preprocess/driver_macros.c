#include "rewriter/preprocess/driver_macros.h"

#include "rewriter/reply.h"
#include "rewriter/support.h"

#include <stdio.h>

static struct question {
    const struct word *expression;
    struct protocol_answer answer;
    bool answered;
} * questions;
static size_t question_count;
static bool pending;

static struct question *find(const char *expression)
{
    const struct word *word = lexer_word(expression);
    for (size_t i = 0; i < question_count; i++)
        if (questions[i].expression == word)
            return &questions[i];
    APPEND(questions, question_count, (struct question){.expression = word});
    return &questions[question_count - 1];
}

void driver_macros_learn(const struct strbuf *request)
{
    struct protocol_answer answer;
    for (size_t at = 0; PROTOCOL_NEXT(request, &at, &answer);) {
        struct question *question = find(answer.expression);
        question->answer = answer;
        question->answered = true;
    }
}

static const struct question *ask(const char *expression)
{
    const struct question *question = find(expression);
    pending |= !question->answered;
    return question;
}

int64_t driver_macros_value(const char *expression)
{
    return ask(expression)->answer.value;
}

struct protocol_answer driver_macros_answer(const char *expression)
{
    return ask(expression)->answer;
}

bool driver_macros_defined(const struct word *name)
{
    return name->settled ? name->macro != NULL : driver_macros_value(format("defined(%s)", name->text)) != 0;
}

static const char *expansion(struct tokens use)
{
    const char *written = tokens_spell(use);
    const struct question *question = ask(format("#%s", written));
    return question->answered ? question->answer.text : written;
}

/* Expands the macro that `tokens` start with, and gives the number of tokens that it took. */
static size_t add_expansion(struct tokens *result, struct tokens tokens)
{
    const struct token *name = &tokens.items[0];
    size_t taken = 1;
    const char *text = expansion((struct tokens){tokens.items, taken});
    /* The name of a macro that takes arguments stands for itself. */
    if (token_is(name, text) && tokens.count > 1 && token_is(name + 1, "(") &&
        tokens_closing(tokens, 1) < tokens.count) {
        taken = tokens_closing(tokens, 1) + 1;
        text = expansion((struct tokens){tokens.items, taken});
    }
    struct tokens meant = lexer_split("", text);
    for (size_t i = 0; i < meant.count; i++) {
        meant.items[i].place = name->place;
        meant.items[i].column = name->column;
        meant.items[i].width = name->width;
        meant.items[i].macro = name->macro;
        meant.items[i].macro_name = name->macro_name;
        meant.items[i].after_space = i ? meant.items[i].after_space : name->after_space;
    }
    if (meant.count == 1 && taken == 1)
        meant.items[0].plain = name->word->text;
    tokens_add_all(result, meant);
    return taken;
}

struct tokens driver_macros_expand(struct tokens tokens)
{
    struct tokens result = {0};
    bool owes_space = false;
    for (size_t at = 0; at < tokens.count;) {
        const struct token *token = &tokens.items[at];
        size_t first = result.count;
        if (token->left_to_driver && driver_macros_defined(token->word))
            at += add_expansion(&result, tokens_from(tokens, at));
        else
            tokens_add(&result, tokens.items[at++]);
        if (result.count > first)
            result.items[first].after_space |= owes_space;
        owes_space = result.count == first && (owes_space || token->after_space);
    }
    return result;
}

void driver_macros_restore_name(struct token *pasted)
{
    struct tokens plain = lexer_split("", pasted->plain);
    if (pasted->kind != TOKEN_NAME || plain.count != 1 || plain.items[0].word->settled ||
        !token_is(pasted, expansion(plain)))
        return;
    pasted->word = plain.items[0].word;
    pasted->plain = NULL;
    pasted->left_to_driver = true;
}

void driver_macros_foresee(struct tokens condition)
{
    for (size_t i = 0; i < condition.count; i++) {
        const struct token *token = &condition.items[i];
        if (token->kind != TOKEN_NAME || token->word->settled || token_is(token, "defined"))
            continue;
        find(format("defined(%s)", token->word->text));
        /* Other values wait until they are needed: one that is no integer would fail the whole query. */
        if (starts_with(token->word->text, "CL_VERSION_") ||
            is_one_of(token->word->text, "__OPENCL_VERSION__ __OPENCL_C_VERSION__"))
            find(token->word->text);
    }
}

void driver_macros_ask_pending(void)
{
    if (!pending)
        return;
    for (size_t i = 0; i < question_count; i++) {
        if (!questions[i].answered && reply_is_for_person)
            fprintf(stderr, "assumed to be 0: %s\n", questions[i].expression->text);
        else if (!questions[i].answered)
            PROTOCOL_ADD(&reply, question, .expression = questions[i].expression->text);
    }
    if (!reply_is_for_person)
        reply_send(&reply);
}

void driver_macros_refuse(const struct place *place, const char *fault)
{
    driver_macros_ask_pending();
    refuse("%s:%d: %s", place->file, place->line, fault);
}
