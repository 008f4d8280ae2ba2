/* Shadows made of plain data, for the tests of checks. */
#ifndef FIXTURES_H
#define FIXTURES_H

#include "check/checks.h"
#include "unit.h"

enum { FIXTURE_ARGUMENTS = 8 };

/* A launch of 1024 work-items of kernel "work", with no arguments yet, on "Card". The launch is at line 90,
 * the build at line 80, and argument N is set at line 100 + N. */
struct fixture {
    struct context *context;
    struct device device;
    struct queue queue;
    struct program program;
    struct kernel *kernel;
    struct signature *signature;
    struct kernel_facts facts;
    struct argument arguments[FIXTURE_ARGUMENTS];
    struct launch launch;
    struct here here;
    struct checker checker;
};

struct fixture *fixture_new(void);
/* Adds an argument, which is called "p". With an object, `passed` and `size` are ignored. */
struct argument *fixture_argument(struct fixture *fixture, enum declared kind, const char *type,
                                  enum passed passed, size_t size, struct memory *object);
/* Created at line 70, and never written. */
struct memory *fixture_buffer(struct fixture *fixture, uint64_t size);
struct memory *fixture_sub_buffer(struct fixture *fixture, struct memory *parent, uint64_t offset,
                                  uint64_t size);
struct memory *fixture_image(struct fixture *fixture, size_t width, size_t height);

/* A fresh checker, for before the call is forwarded (failure 0) or after it has failed. */
struct checker *fixture_begin(struct fixture *fixture, cl_int failure);
/* Files what the checks raised, and returns its text. */
const char *fixture_end(struct fixture *fixture);

/* The text of what a check says. */
#define SAYS(fixture, failure, check, ...) \
    (check(fixture_begin(fixture, failure), __VA_ARGS__), fixture_end(fixture))

#endif
