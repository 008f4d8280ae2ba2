/* The probe is a program with one empty kernel for each bit that is set in an answer. Its list of kernel
 * names then gives the answers, with no launch and no diagnostic on the program's stderr. */
#include "bounds/probe.h"

#include "bounds/message.h"

#include <inttypes.h>

struct names_question {
    const struct driver *driver;
    cl_program program;
};

static cl_int ask_names(const void *closure, size_t size, void *value, size_t *size_ret)
{
    const struct names_question *question = closure;
    return question->driver->clGetProgramInfo(question->program, CL_PROGRAM_KERNEL_NAMES, size, value,
                                              size_ret);
}

static unsigned bits_in_answer(const char *question)
{
    return strncmp(question, "defined(", strlen("defined(")) == 0 ? 1 : 64;
}

static struct phrase kernel_name(size_t question, unsigned bit)
{
    return text_phrase("clblame_%zu_%u_set", question, bit);
}

static void write_probe(struct text *source, const struct text *reply)
{
    text_add(source, "__kernel void clblame_probe(void) {}\n");
    struct protocol_field field;
    for (size_t at = 0; message_next(reply, &at, &field);)
        for (unsigned bit = 0; protocol_is(&field, "question") && bit < bits_in_answer(field.value); bit++)
            text_printf(source, "#if (%s + 0) >> %u & 1\n__kernel void %s(void) {}\n#endif\n", field.value,
                        bit, kernel_name(at, bit).string);
}

static void read_answers(const struct text *reply, const char *names, struct text *request)
{
    struct protocol_field field;
    for (size_t at = 0; message_next(reply, &at, &field);) {
        if (!protocol_is(&field, "question"))
            continue;
        uint64_t value = 0;
        for (unsigned bit = 0; bit < bits_in_answer(field.value); bit++)
            value |= (uint64_t)(strstr(names, kernel_name(at, bit).string) != NULL) << bit;
        struct text answer = {0};
        text_printf(&answer, "%" PRId64 " %s", (int64_t)value, field.value);
        message_add_string(request, "answer", text_string(&answer));
        request->cut |= answer.cut;
        text_free(&answer);
    }
}

bool probe_answer(const struct target *target, const char *build_options, const struct text *reply,
                  struct text *request, struct text *why)
{
    struct text source = {0}, names = {0}, error = {0};
    write_probe(&source, reply);
    cl_program program = target_compile(target, &source, build_options, false, &error);
    bool answered = program &&
                    driver_ask_text(&names, ask_names, &(struct names_question){target->driver, program}) &&
                    !names.cut && strstr(text_string(&names), "clblame_probe");
    if (answered)
        read_answers(reply, names.bytes, request);
    else
        text_printf(why, "the driver would not say which macros it defines (%s)",
                    program ? "it does not list a program's kernels" : text_string(&error));
    if (program)
        target->driver->clReleaseProgram(program);
    text_free(&source);
    text_free(&names);
    text_free(&error);
    return answered;
}
