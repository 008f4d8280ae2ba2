/* Questions for the driver's preprocessor, and its answers. */
#include "question.h"

#include "support.h"

#include <stdlib.h>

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

void question_learn(const char *answer)
{
    char *expression;
    int64_t value = strtoll(answer, &expression, 10);
    struct question *question = find(expression + (*expression == ' '));
    question->value = value;
    question->answered = true;
}

int64_t question_value(const char *expression)
{
    const struct question *question = find(expression);
    pending |= !question->answered;
    return question->value;
}

bool question_defined(const struct word *name)
{
    return name->settled ? name->macro != NULL : question_value(format("defined(%s)", name->text)) != 0;
}

void question_foresee(struct tokens condition)
{
    for (size_t i = 0; i < condition.count; i++) {
        const struct token *token = &condition.items[i];
        if (token->kind != TOKEN_NAME || token->word->settled || token_is(token, "defined"))
            continue;
        find(format("defined(%s)", token->word->text));
        /* Other values wait until they are needed: one that is no integer would fail the whole probe. */
        if (starts_with(token->word->text, "CL_VERSION_") ||
            is_one_of(token->word->text, "__OPENCL_VERSION__ __OPENCL_C_VERSION__"))
            find(token->word->text);
    }
}

void question_ask_pending(void)
{
    if (!pending)
        return;
    for (size_t i = 0; i < question_count; i++)
        if (!questions[i].answered)
            reply("question", "%s", questions[i].expression->text);
    exit(EXIT_SUCCESS);
}
