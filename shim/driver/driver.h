/* The real functions of one OpenCL loader. A process may use several; each lasts for ever. */
#ifndef DRIVER_DRIVER_H
#define DRIVER_DRIVER_H

#include "common/strbuf.h"
#include "driver/expand.h"
#include "driver/functions.h"

struct driver {
    /* A function that the loader lacks fails, with CL_INVALID_OPERATION or NULL. */
    union {
        struct {
#define FN(name, scope, handler, flags, result, type, ...) \
    type (*name)(EACH(AS_PARAMETER, __VA_ARGS__)); /* NOLINT(bugprone-macro-parentheses) */
#include "driver/functions.def"
#undef FN
        };
        void *by_id[FUNCTION_COUNT];
    };
    const struct driver *next;
};

/* Fills the gaps in a new table, and keeps the loader at this address from being unloaded. */
void driver_complete(struct driver *driver, const void *loader_code);
/* False for what fills such a gap. */
bool driver_has_function(const void *function);

/* The loader that a dlsym handle leads to, which from now on stays loaded. NULL if there is none. */
const struct driver *driver_from_handle(void *handle);
/* The same, but only if that loader is already in use. */
const struct driver *driver_already_at(void *handle);

/* The loader that code at this address would have been linked to, had clblame not been preloaded.
 * If there is none, one that lacks every function. */
const struct driver *driver_for_caller(const void *caller);
/* Only what a look-up by that code would find: no guess at a loader that some other code opened. */
const struct driver *driver_visible_from(const void *caller);

/* A clGet...Info call whose answer is a string. `detail` is the device or the argument's index, if the
 * function takes one. */
struct text_query {
    enum function_id function;
    void *handle;
    cl_uint name;
    uintptr_t detail;
};

/* Adds the answer. False if the driver gives none. */
bool driver_ask_text(const struct driver *driver, struct text_query query, struct strbuf *text);
/* The answer, interned, or NULL. */
const char *driver_ask_name(const struct driver *driver, struct text_query query);

#endif
