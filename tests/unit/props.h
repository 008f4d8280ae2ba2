/* Shadows made of plain data, for the tests of checks. */
#ifndef PROPS_H
#define PROPS_H

#include "check/checks.h"
#include "unit.h"

enum { PROPS_ARGUMENTS = 8 };

/* A launch of 1024 work-items of kernel "work", with no arguments yet, on "Card". The launch is at line 90,
 * the build at line 80, and argument N is set at line 100 + N. */
struct scene {
    struct context *context;
    struct device device;
    struct queue queue;
    struct program program;
    struct kernel *kernel;
    struct signature *signature;
    struct kernel_facts facts;
    struct argument arguments[PROPS_ARGUMENTS];
    struct launch launch;
    struct here here;
    struct checker checker;
};

struct scene *props_scene(void);
/* Adds an argument, which is called "p". With an object, `passed` and `size` are ignored. */
struct argument *props_argument(struct scene *scene, enum declared kind, const char *type, enum passed passed,
                                size_t size, struct memory *object);
/* Created at line 70, and never written. */
struct memory *props_buffer(struct scene *scene, uint64_t size);
struct memory *props_sub_buffer(struct scene *scene, struct memory *parent, uint64_t offset, uint64_t size);
struct memory *props_image(struct scene *scene, size_t width, size_t height);

/* A fresh checklist, for before the call is forwarded (failure 0) or after it has failed. */
struct checker *props_begin(struct scene *scene, cl_int failure);
/* Files what the checks raised, and returns its text. */
const char *props_end(struct scene *scene);

/* The text of what a check says. */
#define SAYS(scene, failure, check, ...) (check(props_begin(scene, failure), __VA_ARGS__), props_end(scene))

#endif
