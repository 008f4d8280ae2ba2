/* The query is a program with one empty kernel for each bit that is set in an answer. Its list of kernel
 * names then gives the answers, with no launch and no diagnostic on the program's stderr. Only the text of a
 * macro, which few programs depend on, has to be fetched by a launch. */
#include "instrument/macro_query.h"

#include "common/heap.h"
#include "common/protocol.h"

/* An answer has the bits of its value, one that stands for all higher bits, and one for being unsigned. */
enum { VALUE_BITS = 64, HIGH_BIT = VALUE_BITS, UNSIGNED_BIT, ANSWER_BITS };
enum { TEXT_BYTES = 32768 };

static bool asks_for_text(const char *question)
{
    return *question == '#';
}

static unsigned bits_in_answer(const char *question)
{
    if (asks_for_text(question))
        return 0;
    return strncmp(question, "defined(", strlen("defined(")) == 0 ? 1 : ANSWER_BITS;
}

static struct phrase kernel_name(size_t question, unsigned bit)
{
    return phrase_printf("clblame_%zu_%u_set", question, bit);
}

static void write_question(struct strbuf *source, size_t number, const char *question)
{
    for (unsigned bit = 0; bit < bits_in_answer(question); bit++) {
        if (bit != UNSIGNED_BIT)
            strbuf_printf(source, "#if (%s + 0) >> %u & 1\n", question, bit);
        else
            strbuf_printf(source, "#if (%s + 0) * 0 - 1 > 0\n", question);
        strbuf_printf(source, "__kernel void %s(void) {}\n#endif\n", kernel_name(number, bit).string);
    }
}

/* The texts make one string, a line for each. Every name is clblame's own, since -D applies here too. NVIDIA
 * has no variadic macros, so parentheses keep a text with commas together. */
static void write_texts(struct strbuf *source, const struct strbuf *reply)
{
    strbuf_printf(source,
                  "#define clblame_quote(clblame_text) #clblame_text\n"
                  "#define clblame_expand(clblame_text) clblame_quote(clblame_text)\n"
                  "__constant char clblame_texts[%d] = \"\"\n",
                  TEXT_BYTES);
    struct protocol_question question;
    for (size_t at = 0; PROTOCOL_NEXT(reply, &at, &question);)
        if (asks_for_text(question.expression))
            strbuf_printf(source, "clblame_expand((%s)) \"\\n\"\n", question.expression + 1);
    strbuf_add(source, ";\n__kernel void clblame_query(__global char *clblame_out) {\n"
                       "    clblame_out[get_global_id(0)] = clblame_texts[get_global_id(0)];\n}\n");
}

/* Gives whether there are texts to fetch. */
static bool write_query(struct strbuf *source, const struct strbuf *reply)
{
    bool has_texts = false;
    struct protocol_question question;
    for (size_t at = 0; PROTOCOL_NEXT(reply, &at, &question);) {
        write_question(source, at, question.expression);
        has_texts |= asks_for_text(question.expression);
    }
    if (has_texts)
        write_texts(source, reply);
    else
        strbuf_add(source, "__kernel void clblame_query(void) {}\n");
    return has_texts;
}

/* It uses a queue of its own, so that it waits for none of the program's commands. */
static bool fetch_texts(const struct build_target *target, cl_program program, char texts[static TEXT_BYTES])
{
    const struct driver *driver = target->driver;
    const size_t bytes = TEXT_BYTES;
    cl_int code;
    cl_command_queue queue = driver->clCreateCommandQueue(target->context, target->handle, 0, &code);
    cl_mem buffer = code ? NULL : driver->clCreateBuffer(target->context, 0, bytes, NULL, &code);
    cl_kernel kernel = code ? NULL : driver->clCreateKernel(program, "clblame_query", &code);
    if (!code)
        code = driver->clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    if (!code)
        code = driver->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &bytes, NULL, 0, NULL, NULL);
    if (!code)
        code = driver->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, texts, 0, NULL, NULL);
    if (kernel)
        driver->clReleaseKernel(kernel);
    if (buffer)
        driver->clReleaseMemObject(buffer);
    if (queue)
        driver->clReleaseCommandQueue(queue);
    return code == CL_SUCCESS && texts[0] && !texts[TEXT_BYTES - 1];
}

static bool has_bit(const char *names, size_t question, unsigned bit)
{
    return strstr(names, kernel_name(question, bit).string) != NULL;
}

/* Gives the next line, without its parentheses. */
static const char *take_text(char **texts)
{
    char *line = strsep(texts, "\n");
    if (!line || strlen(line) < 2)
        return line;
    line[strlen(line) - 1] = '\0';
    return line + 1;
}

static void read_answers(const struct strbuf *reply, const char *names, char *texts, struct strbuf *request)
{
    struct protocol_question question;
    for (size_t at = 0; PROTOCOL_NEXT(reply, &at, &question);) {
        uint64_t value = 0;
        for (unsigned bit = 0; bit < bits_in_answer(question.expression) && bit < VALUE_BITS; bit++)
            value |= (uint64_t)has_bit(names, at, bit) << bit;
        PROTOCOL_ADD(request, answer, .value = (int64_t)value, .high_bits = -has_bit(names, at, HIGH_BIT),
                     .is_unsigned = has_bit(names, at, UNSIGNED_BIT), .expression = question.expression,
                     .text = asks_for_text(question.expression) ? take_text(&texts) : NULL);
    }
}

/* NULL, or what went wrong. */
static const char *run_query(const struct build_target *target, cl_program program, bool has_texts,
                             const struct strbuf *reply, struct strbuf *request)
{
    struct strbuf names = {0};
    char *texts = has_texts ? heap_alloc(TEXT_BYTES) : NULL;
    const char *failure = NULL;
    if (!driver_ask_text(target->driver,
                         (struct text_query){FN_clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES},
                         &names) ||
        names.cut || !strstr(strbuf_string(&names), "clblame_query"))
        failure = "it does not list a program's kernels";
    else if (has_texts && !(texts && fetch_texts(target, program, texts)))
        failure = "their text could not be read from the device";
    else
        read_answers(reply, names.bytes, texts, request);
    heap_free(texts);
    strbuf_free(&names);
    return failure;
}

bool macro_query_answer(const struct build_target *target, const char *build_options,
                        const struct strbuf *reply, struct strbuf *request, struct strbuf *why)
{
    struct strbuf source = {0}, error = {0};
    bool has_texts = write_query(&source, reply);
    cl_program program = private_build_compile(target, &source, build_options, false, &error);
    const char *failure =
        program ? run_query(target, program, has_texts, reply, request) : strbuf_string(&error);
    if (failure)
        strbuf_printf(why, "the driver would not say which macros it defines (%s)", failure);
    if (program)
        target->driver->clReleaseProgram(program);
    strbuf_free(&source);
    strbuf_free(&error);
    return !failure;
}
