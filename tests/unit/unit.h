/* What the unit tests share. TEST(name) { ... } defines a test, which starts with an empty log and no
 * findings on file. An argument to the program is a pattern that selects tests by name. */
#ifndef UNIT_H
#define UNIT_H

#include "common/strbuf.h"
#include "stack/stack.h"

#include <setjmp.h>

#include <cmocka.h>

#define TEST(name)                                            \
    static void name(void);                                   \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        unit_add(#name, name);                                \
    }                                                         \
    static void name(void)

void unit_add(const char *name, void (*body)(void));

#define assert_contains(string, part) unit_contains(string, part, true, __FILE__, __LINE__)
#define assert_lacks(string, part) unit_contains(string, part, false, __FILE__, __LINE__)
void unit_contains(const char *string, const char *part, bool expected, const char *file, int line);

/* What these return lasts until the end of the test. */

void *unit_alloc(size_t size);
/* Frees the text and returns its content, with a line end for each NUL. */
const char *unit_take(struct strbuf *text);
/* What the text log has gained since the last call. */
const char *unit_log(void);
/* The path of a file with these bytes. */
const char *unit_file(const void *bytes, size_t size);
/* A stack of one frame, or of one more than `outer`, in the file app.py. */
const struct stack *unit_stack(const char *function, int line, const struct stack *outer);

#endif
