/* Shadows of programs: where each came from and how it was built. */
#ifndef MODEL_PROGRAM_H
#define MODEL_PROGRAM_H

#include "model/context.h"
#include "model/outline.h"

enum program_input { FROM_SOURCE, FROM_BINARY, FROM_IL, FROM_BUILT_IN, FROM_LINK };

/* The fields change only in a build, which OpenCL forbids while the program has kernels. */
struct program {
    struct object object; /* its attachment is its twins */
    enum program_input made_from;
    const char *build_call; /* clBuildProgram, clCompileProgram or clLinkProgram; NULL before */
    const struct stack *built;
    struct strbuf options; /* as the program gave them */
    bool null_options;
    bool added_argument_info;        /* clblame added -cl-kernel-arg-info, here or to an input */
    atomic_bool wants_arg_info_copy; /* see arg_info_copy.h */
    _Atomic(cl_program) arg_info_copy;
    struct outline *_Atomic outlines;

    /* Kept only if program_keeps_source. */
    struct strbuf source;
    unsigned part_count;
    struct program_part {        /* the headers of a compile, or the inputs of a link */
        struct program *program; /* pinned; NULL if unknown */
        const char *include_name;
    } * parts;
    /* For each device of the context; see instrument/recipe.h. The lock guards them. */
    unsigned recipe_count;
    struct strbuf recipes[];
};

/* A binary that the program has fetched from the driver, or else has made a program from. */
struct program_binary {
    unsigned device_index; /* in the context */
    const char *bytes;
    size_t size;
    bool is_fetched;
};

struct program *program_new(struct context *context, cl_program handle, enum program_input made_from);

/* Set before the first call if an observer may have to build a program again. */
extern bool program_keeps_source;

void program_note_build(struct program *program, const char *call, const struct stack *stack,
                        const char *build_options);
/* For a device that is about to get a new build. A binary stays what it is. */
void program_forget_recipe(struct program *program, unsigned device_index);
void program_note_parts(struct program *program, unsigned count, const cl_program *handles,
                        const char *const *include_names);

/* Whether its kernels may have a last group smaller than the others, if the device allows it. */
enum support program_allows_non_uniform(const struct program *program);

/* Adds the source, as the driver has it. False for a program that was not made from source. */
bool program_add_source(struct strbuf *source, const struct program *program);
/* Adds the build logs of all devices. */
void program_add_build_log(struct strbuf *log, const struct context *context, cl_program handle);
/* Adds the names of the kernels, joined by semicolons. False if the driver does not say. */
bool program_add_kernel_names(struct strbuf *names, const struct program *program);

#endif
