#include "driver/driver.h"

#include "base/module.h"
#include "base/thread.h"
#include "common/hash_map.h"
#include "common/heap.h"
#include "common/intern.h"
#include "driver/invoke.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

static const struct driver *_Atomic drivers;

/* A look-up through the executable's handle finds our own export first. */
static void *foreign_symbol(void *handle, const char *name)
{
    void *address = module_symbol(handle, name);
    Dl_info found, own;
    bool ours =
        address && dladdr(address, &found) && dladdr(&drivers, &own) && found.dli_fbase == own.dli_fbase;
    return ours ? module_symbol(RTLD_NEXT, name) : address;
}

static cl_int missing_status(void)
{
    return CL_INVALID_OPERATION;
}

static void *missing_pointer(void)
{
    return NULL;
}

bool driver_has_function(const void *function)
{
    return function != (void *)missing_status && function != (void *)missing_pointer;
}

static const struct driver no_driver = {.by_id = {
#define MISSING_STATUS missing_status
#define MISSING_NOTHING missing_status
#define MISSING_POINTER missing_pointer
#define FN(name, scope, handler, flags, result, ...) MISSING_##result,
#include "driver/functions.def"
#undef FN
                                        }};

void driver_complete(struct driver *driver, const void *loader_code)
{
    for (enum function_id id = 0; id < FUNCTION_COUNT; id++)
        if (!driver->by_id[id])
            driver->by_id[id] = no_driver.by_id[id];
    Dl_info loader;
    if (dladdr(loader_code, &loader))
        dlopen(loader.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    module_mark_runtime(loader_code);
    dlerror();
}

const struct driver *driver_already_at(void *handle)
{
    void *first = foreign_symbol(handle, "clGetPlatformIDs");
    const struct driver *driver = drivers;
    while (driver && driver->by_id[FN_clGetPlatformIDs] != first)
        driver = driver->next;
    return driver;
}

/* Without its first table no call could be forwarded, so that one needs no memory. */
static struct driver *new_driver(void)
{
    static struct driver first;
    static atomic_bool taken;
    return atomic_exchange(&taken, true) ? heap_alloc(sizeof first) : &first;
}

const struct driver *driver_from_handle(void *handle)
{
    const struct driver *known = driver_already_at(handle);
    void *first = known ? NULL : foreign_symbol(handle, "clGetPlatformIDs");
    struct driver *driver = first ? new_driver() : NULL;
    if (!driver)
        return known;
    for (enum function_id id = 0; id < FUNCTION_COUNT; id++)
        if (function_table[id].scope != SCOPE_EXTENSION)
            driver->by_id[id] = foreign_symbol(handle, function_table[id].name);

    driver_complete(driver, first);
    driver->next = drivers;
    while (!atomic_compare_exchange_weak(&drivers, &driver->next, driver))
        continue;
    return driver;
}

static const struct driver *driver_in_scope_of(const char *library)
{
    void *handle = *library ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    const struct driver *driver = handle ? driver_from_handle(handle) : NULL;
    if (handle)
        dlclose(handle);
    return driver;
}

const struct driver *driver_visible_from(const void *caller)
{
    const struct driver *global = driver_from_handle(RTLD_NEXT);
    const struct module *module = global ? NULL : module_at(caller);
    return module ? driver_in_scope_of(module->handle) : global;
}

static int list_library(struct dl_phdr_info *object, size_t size, void *names)
{
    (void)size;
    strbuf_append(names, object->dlpi_name, strlen(object->dlpi_name) + 1);
    return 0;
}

/* A tail call hides the caller, and a plugin may count on the libraries of whoever opened it. */
static const struct driver *any_loaded_driver(void)
{
    struct strbuf names = {0};
    const struct driver *driver = drivers;
    dl_iterate_phdr(list_library, &names);
    STRBUF_EACH (name, &names)
        driver = driver ? driver : driver_in_scope_of(name);
    strbuf_free(&names);
    return driver;
}

static const struct driver *search_for_caller(const void *caller)
{
    static struct hash_map by_module;
    int error_number = errno;
    const struct module *module = module_at(caller);
    const struct driver *driver = hash_map_get(&by_module, (uintptr_t)module);
    if (!driver && !(driver = driver_visible_from(caller)))
        driver = any_loaded_driver();
    if (driver && module)
        hash_map_put(&by_module, (uintptr_t)module, (void *)driver);
    errno = error_number;
    return driver;
}

const struct driver *driver_for_caller(const void *caller)
{
    static struct hash_map by_page;
    uint64_t page = (uintptr_t)caller | 0xfff;
    const struct driver *driver = hash_map_get(&by_page, page);
    if (!driver && (driver = search_for_caller(caller)))
        hash_map_put(&by_page, page, (void *)driver);
    return driver ? driver : &no_driver;
}

static bool ask(const struct driver *driver, struct text_query query, size_t size, void *value,
                size_t *size_ret)
{
    bool has_detail = function_table[query.function].parameters[1].role != ROLE_QUERY;
    uint64_t words[] = {(uintptr_t)query.handle, query.detail,       query.name, size,
                        (uintptr_t)value,        (uintptr_t)size_ret};
    if (!has_detail)
        words[1] = words[0];
    return (cl_int)invoke_table[query.function](driver->by_id[query.function], words + !has_detail) ==
           CL_SUCCESS;
}

bool driver_ask_text(const struct driver *driver, struct text_query query, struct strbuf *text)
{
    size_t size = 0;
    if (!ask(driver, query, 0, NULL, &size))
        return false;
    char *answer = heap_alloc(size + 1);
    bool answered = answer && (!size || ask(driver, query, size, answer, NULL));
    if (answered)
        strbuf_add(text, answer);
    heap_free(answer);
    return answered && !text->cut;
}

const char *driver_ask_name(const struct driver *driver, struct text_query query)
{
    struct strbuf answer = {0};
    const char *kept = driver_ask_text(driver, query, &answer) ? intern(strbuf_string(&answer)) : NULL;
    strbuf_free(&answer);
    return kept;
}
