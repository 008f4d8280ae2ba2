#include "rewriter/preprocess/driver_macros.h"

#include "rewriter/reply.h"
#include "rewriter/support.h"

#include <stdio.h>

static struct question {
    const struct word *expression;
    int64_t value;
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
        question->value = answer.value;
        question->answered = true;
    }
}

int64_t driver_macros_value(const char *expression)
{
    const struct question *question = find(expression);
    pending |= !question->answered;
    return question->value;
}

bool driver_macros_defined(const struct word *name)
{
    return name->settled ? name->macro != NULL : driver_macros_value(format("defined(%s)", name->text)) != 0;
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
