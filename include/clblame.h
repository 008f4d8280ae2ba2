/* Optional hints for clblame, for C99 and C++. There is nothing to link: the library is looked for at run
 * time, and without it these do nothing. Before glibc 2.34, add -ldl.
 *
 * When clblame is a loader layer and not preloaded, make an OpenCL call before the first of these. */
#ifndef CLBLAME_H
#define CLBLAME_H

#include <stddef.h>
#include <string.h>

#ifdef __linux__
#include <dlfcn.h>
#endif

/* Not for direct use. Stores the address of a function of the library, and returns whether there is one. */
static inline int clblame_find_(const char *name, void *function)
{
    void *address = NULL;
#ifdef __linux__
    static char absent;
    static void *known;
    void *library = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (!library) {
        library = dlopen("libclblame.so", RTLD_LAZY | RTLD_NOLOAD);
        library = library ? library : &absent;
        (void)dlerror();
        __atomic_store_n(&known, library, __ATOMIC_RELAXED);
    }
    if (library != &absent)
        address = dlsym(library, name);
#else
    (void)name;
#endif
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* Whether the program runs under clblame. */
static inline int clblame_active(void)
{
    void (*function)(void);
    return clblame_find_("clblame_v1_count", &function);
}

/* Names a buffer, image, queue or any other OpenCL object in reports. The text is copied. */
static inline void clblame_name(const void *object, const char *name)
{
    void (*function)(const void *, const char *);
    if (clblame_find_("clblame_v1_name", &function))
        function(object, name);
}

/* Labels the findings of the whole process from now on; NULL ends that. The text is copied. */
static inline void clblame_phase(const char *label)
{
    void (*function)(const char *);
    if (clblame_find_("clblame_v1_phase", &function))
        function(label);
}

/* Distinct findings so far, of every severity. Suppressed ones and repeats do not count. */
static inline unsigned clblame_findings(void)
{
    unsigned (*function)(int);
    return clblame_find_("clblame_v1_count", &function) ? function(0) : 0;
}

/* The same, for errors alone. */
static inline unsigned clblame_errors(void)
{
    unsigned (*function)(int);
    return clblame_find_("clblame_v1_count", &function) ? function(1) : 0;
}

#endif
