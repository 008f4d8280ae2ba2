#include "stack/python.h"

#include "base/module.h"
#include "common/hash_map.h"
#include "common/heap.h"
#include "common/intern.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { OLDEST_MINOR = 9, MOST_FRAMES_KEPT = 20000 };

/* All are in the stable ABI or documented, and no structure is read, so any Python 3 that has them will do.
 */
#define PYTHON_FUNCTIONS(F)                               \
    F(int, Py_IsInitialized, (void))                      \
    F(void, Py_DecRef, (void *))                          \
    F(void, Py_IncRef, (void *))                          \
    F(void *, PyEval_GetFrame, (void))                    \
    F(void *, PyFrame_GetBack, (void *))                  \
    F(void *, PyFrame_GetCode, (void *))                  \
    F(int, PyFrame_GetLineNumber, (void *))               \
    F(void *, PyObject_GetAttr, (void *, void *))         \
    F(void *, PyUnicode_InternFromString, (const char *)) \
    F(const char *, PyUnicode_AsUTF8, (void *))           \
    F(void, PyErr_Fetch, (void **, void **, void **))     \
    F(void, PyErr_Restore, (void *, void *, void *))      \
    F(void *, PyGILState_GetThisThreadState, (void))      \
    F(int, PyGILState_Ensure, (void))                     \
    F(void, PyGILState_Release, (int))

static struct {
#define MEMBER(type, name, parameters) type(*name) parameters; /* NOLINT(bugprone-macro-parentheses) */
    PYTHON_FUNCTIONS(MEMBER)
    void *(*running_state)(void);
} py;

bool python_present;

void python_setup(void)
{
    const char *(*version)(void) = module_symbol(RTLD_DEFAULT, "Py_GetVersion");
    int minor;
    if (!version || sscanf(version(), "3.%2d", &minor) != 1 || minor < OLDEST_MINOR)
        return;
#define LOAD(type, name, parameters)                     \
    if (!(py.name = module_symbol(RTLD_DEFAULT, #name))) \
        return;
    PYTHON_FUNCTIONS(LOAD)
    py.running_state = module_symbol(RTLD_DEFAULT, minor >= 13 ? "PyThreadState_GetUnchecked"
                                                               : "_PyThreadState_UncheckedGet");
    python_present = py.running_state != NULL;
}

static const struct script_frame *keep_frame(const char *function, const char *file, int line)
{
    static struct hash_map frames;
    static atomic_uint count;
    uint64_t key = hash_mix_string(hash_mix_string(line, function), file) | 1;
    struct script_frame *kept = hash_map_get(&frames, key);
    struct script_frame *frame = kept || count >= MOST_FRAMES_KEPT ? NULL : heap_alloc(sizeof *frame);
    if (frame) {
        count++;
        *frame = (struct script_frame){intern(function), intern(file), line};
        kept = hash_map_add(&frames, key, frame);
    }
    return kept;
}

static bool belongs_to_pyopencl(const char *file)
{
    return strstr(file, "/pyopencl/") || strstr(file, "/pytools/") || strstr(file, "<pyopencl") ||
           strstr(file, "<generated");
}

/* NULL for a frame to leave out. */
static const struct script_frame *read_frame(void *frame, void *const keys[2], bool at_top)
{
    const struct script_frame *result = NULL;
    void *code = py.PyFrame_GetCode(frame);
    void *file_object = py.PyObject_GetAttr(code, keys[0]);
    const char *file = file_object ? py.PyUnicode_AsUTF8(file_object) : NULL;
    if (file && !(at_top && belongs_to_pyopencl(file))) {
        void *name_object = py.PyObject_GetAttr(code, keys[1]);
        const char *name = name_object ? py.PyUnicode_AsUTF8(name_object) : NULL;
        if (name)
            result = keep_frame(name, file, py.PyFrame_GetLineNumber(frame));
        py.Py_DecRef(name_object);
    }
    py.Py_DecRef(file_object);
    py.Py_DecRef(code);
    return result;
}

static int walk(const struct script_frame **frames, int most)
{
    /* A release may come from a destructor while an exception is on its way up. */
    void *type, *value, *traceback;
    py.PyErr_Fetch(&type, &value, &traceback);
    void *keys[2] = {py.PyUnicode_InternFromString("co_filename"), py.PyUnicode_InternFromString("co_name")};
    void *frame = keys[0] && keys[1] ? py.PyEval_GetFrame() : NULL;
    int count = 0;
    py.Py_IncRef(frame);
    while (frame && count < most) {
        frames[count] = read_frame(frame, keys, count == 0);
        count += frames[count] != NULL;
        void *outer = py.PyFrame_GetBack(frame);
        py.Py_DecRef(frame);
        frame = outer;
    }
    py.Py_DecRef(frame);
    py.Py_DecRef(keys[0]);
    py.Py_DecRef(keys[1]);
    py.PyErr_Restore(type, value, traceback);
    return count;
}

int python_trace(const struct script_frame **frames, int most, bool may_wait)
{
    void *own_state = python_present && py.Py_IsInitialized() ? py.PyGILState_GetThisThreadState() : NULL;
    if (!own_state)
        return 0;
    if (py.running_state() == own_state)
        return walk(frames, most);
    if (!may_wait)
        return 0;
    int state = py.PyGILState_Ensure();
    int count = walk(frames, most);
    py.PyGILState_Release(state);
    return count;
}
