/* The way in as an OPENCL_LAYERS layer. When the library is preloaded as well, a call that arrives here is
 * nested in its own forwarding, and so passes unseen. */
#include "base/module.h"
#include "common/heap.h"
#include "entry/exports.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>

enum { LAYER_API_VERSION = 0x4240, LAYER_NAME = 0x4241, API_VERSION_100 = 100 };

#define EXPORTED __attribute__((visibility("default")))

/* Declared here because older headers lack some of them. */
EXPORTED cl_int clGetLayerInfo(cl_uint name, size_t size, void *value, size_t *size_ret);
EXPORTED cl_int clInitLayer(cl_uint count, void *const *target, cl_uint *count_ret,
                            void *const **dispatch_ret);
EXPORTED cl_int clInitLayerWithProperties(cl_uint count, void *const *target, cl_uint *count_ret,
                                          void *const **dispatch_ret, const void *properties);

/* Each function's index in a dispatch table, plus 1. */
static const unsigned short positions[FUNCTION_COUNT] = {
#define POSITION_CORE(name) offsetof(cl_icd_dispatch, name) / sizeof(void *) + 1
#define POSITION_EXPORTED POSITION_CORE
#define POSITION_EXTENSION(name) 0
#define FN(name, scope, ...) POSITION_##scope(name),
#include "driver/functions.def"
#undef FN
};

cl_int clGetLayerInfo(cl_uint name, size_t size, void *value, size_t *size_ret)
{
    static const cl_uint version = API_VERSION_100;
    static const char title[] = "clblame";
    const void *answer = name == LAYER_API_VERSION ? (const void *)&version : title;
    size_t length = name == LAYER_API_VERSION ? sizeof version : sizeof title;
    if ((name != LAYER_API_VERSION && name != LAYER_NAME) || (value && size < length))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, length);
    if (size_ret)
        *size_ret = length;
    return CL_SUCCESS;
}

static bool other_copy_is_preloaded(void)
{
    const struct module *copy = module_at(module_symbol(RTLD_DEFAULT, "clblame_v1_count"));
    dlerror();
    return copy && !module_is_own(copy);
}

static cl_int attach(cl_uint count, void *const *target, cl_uint *count_ret, void *const **dispatch_ret,
                     const void *loader_code)
{
    if (!target || !count_ret || !dispatch_ret)
        return CL_INVALID_VALUE;
    void **dispatch = heap_alloc(count * sizeof *dispatch);
    struct driver *driver = heap_alloc(sizeof *driver);
    if (!dispatch || !driver)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(dispatch, target, count * sizeof *dispatch);
    bool needed = !other_copy_is_preloaded();
    for (enum function_id id = 0; id < FUNCTION_COUNT; id++) {
        void **slot = positions[id] && positions[id] <= count ? &dispatch[positions[id] - 1] : NULL;
        driver->by_id[id] = slot ? *slot : NULL;
        if (slot && *slot && needed)
            *slot = exports_route(id, *slot, driver);
    }
    driver_complete(driver, loader_code);
    *count_ret = count;
    *dispatch_ret = dispatch;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, void *const *target, cl_uint *count_ret, void *const **dispatch_ret)
{
    return attach(count, target, count_ret, dispatch_ret, __builtin_return_address(0));
}

cl_int clInitLayerWithProperties(cl_uint count, void *const *target, cl_uint *count_ret,
                                 void *const **dispatch_ret, const void *properties)
{
    (void)properties;
    return attach(count, target, count_ret, dispatch_ret, __builtin_return_address(0));
}
