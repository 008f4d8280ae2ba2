#include "unit.h"

#include "common/options.h"
#include "report/log.h"
#include "report/report.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_TESTS = 100 };

static struct test {
    void (*body)(void);
} bodies[MOST_TESTS];
static struct CMUnitTest tests[MOST_TESTS];
static size_t test_count;
static int log_file;

/* Filed findings point to stacks for ever, so nothing is freed. The list tells leak checkers so. */
static struct block {
    struct block *next;
    _Alignas(16) char bytes[];
} * blocks;

void *unit_alloc(size_t size)
{
    struct block *block = calloc(1, sizeof *block + size);
    if (!block)
        abort();
    block->next = blocks;
    blocks = block;
    return block->bytes;
}

const char *unit_take(struct strbuf *text)
{
    char *copy = memcpy(unit_alloc(text->length + 1), strbuf_string(text), text->length);
    for (size_t i = 0; i < text->length; i++)
        copy[i] = copy[i] ? copy[i] : '\n';
    strbuf_free(text);
    return copy;
}

const char *unit_log(void)
{
    off_t size = lseek(log_file, 0, SEEK_END);
    char *content = unit_alloc(size + 1);
    assert_int_equal(pread(log_file, content, size, 0), size);
    assert_int_equal(ftruncate(log_file, 0), 0);
    return content;
}

static const char *path_of(int descriptor)
{
    struct strbuf path = {0};
    strbuf_printf(&path, "/proc/self/fd/%d", descriptor);
    return unit_take(&path);
}

const char *unit_file(const void *bytes, size_t size)
{
    int descriptor = memfd_create("unit", 0);
    assert_int_equal(write(descriptor, bytes, size), size);
    return path_of(descriptor);
}

const struct stack *unit_stack(const char *function, int line, const struct stack *around)
{
    const struct raw_stack *outer = stack_raw(around);
    unsigned short depth = 1 + (outer ? outer->depth : 0);
    struct script_frame *frame = unit_alloc(sizeof *frame);
    struct raw_stack *stack = unit_alloc(sizeof *stack + depth * sizeof *stack->frames);
    *frame = (struct script_frame){function, "app.py", line};
    stack->depth = stack->script_depth = depth;
    stack->frames[0].address = frame;
    if (outer)
        memcpy(stack->frames + 1, outer->frames, outer->depth * sizeof *outer->frames);
    return &stack->stack;
}

void unit_contains(const char *string, const char *part, bool expected, const char *file, int line)
{
    if (string && (strstr(string, part) != NULL) == expected)
        return;
    print_error("%s \"%s\" in:\n%s\n", expected ? "no" : "unexpected", part, string ? string : "(NULL)");
    _fail(file, line);
}

static void run_body(void **state)
{
    options = (struct options){0};
    limits_from_file.count = 0;
    unit_log();
    report_reset();
    report_set_suppressions(NULL);
    report_set_phase(NULL);
    ((struct test *)*state)->body();
}

void unit_add(const char *name, void (*body)(void))
{
    if (test_count == MOST_TESTS)
        abort();
    bodies[test_count].body = body;
    tests[test_count] = (struct CMUnitTest){name, run_body, .initial_state = &bodies[test_count]};
    test_count++;
}

int main(int argc, char **argv)
{
    log_file = memfd_create("log", 0);
    options.log = options_given[OPTION_ID_log] = path_of(log_file);
    log_open();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL) != 0;
}
