/* The query is a program with one empty kernel for each bit that is set in an answer. Its list of kernel
 * names then gives the answers, with no launch and no diagnostic on the program's stderr. */
#include "instrument/macro_query.h"

#include "common/protocol.h"

static unsigned bits_in_answer(const char *question)
{
    return strncmp(question, "defined(", strlen("defined(")) == 0 ? 1 : 64;
}

static struct phrase kernel_name(size_t question, unsigned bit)
{
    return phrase_printf("clblame_%zu_%u_set", question, bit);
}

static void write_query(struct strbuf *source, const struct strbuf *reply)
{
    strbuf_add(source, "__kernel void clblame_query(void) {}\n");
    struct protocol_question question;
    for (size_t at = 0; PROTOCOL_NEXT(reply, &at, &question);)
        for (unsigned bit = 0; bit < bits_in_answer(question.expression); bit++)
            strbuf_printf(source, "#if (%s + 0) >> %u & 1\n__kernel void %s(void) {}\n#endif\n",
                          question.expression, bit, kernel_name(at, bit).string);
}

static void read_answers(const struct strbuf *reply, const char *names, struct strbuf *request)
{
    struct protocol_question question;
    for (size_t at = 0; PROTOCOL_NEXT(reply, &at, &question);) {
        uint64_t value = 0;
        for (unsigned bit = 0; bit < bits_in_answer(question.expression); bit++)
            value |= (uint64_t)(strstr(names, kernel_name(at, bit).string) != NULL) << bit;
        PROTOCOL_ADD(request, answer, .value = (int64_t)value, .expression = question.expression);
    }
}

bool macro_query_answer(const struct build_target *target, const char *build_options,
                        const struct strbuf *reply, struct strbuf *request, struct strbuf *why)
{
    struct strbuf source = {0}, names = {0}, error = {0};
    write_query(&source, reply);
    cl_program program = private_build_compile(target, &source, build_options, false, &error);
    bool answered =
        program &&
        driver_ask_text(target->driver,
                        (struct text_query){FN_clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES}, &names) &&
        !names.cut && strstr(strbuf_string(&names), "clblame_query");
    if (answered)
        read_answers(reply, names.bytes, request);
    else
        strbuf_printf(why, "the driver would not say which macros it defines (%s)",
                      program ? "it does not list a program's kernels" : strbuf_string(&error));
    if (program)
        target->driver->clReleaseProgram(program);
    strbuf_free(&source);
    strbuf_free(&names);
    strbuf_free(&error);
    return answered;
}
