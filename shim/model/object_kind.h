/* The kinds of object that a program can create. */
#ifndef MODEL_OBJECT_KIND_H
#define MODEL_OBJECT_KIND_H

enum object_kind {
    KIND_CONTEXT,
    KIND_QUEUE,
    KIND_BUFFER,
    KIND_IMAGE,
    KIND_ALLOCATION, /* SVM and USM, by address */
    KIND_SAMPLER,
    KIND_PROGRAM,
    KIND_KERNEL,
    KIND_EVENT,
    KIND_COMMAND_BUFFER,
    KIND_COUNT,
};

#define KIND_BIT(kind) (1u << (kind))
#define KINDS_MEMORY (KIND_BIT(KIND_BUFFER) | KIND_BIT(KIND_IMAGE))
#define KINDS_ALL (KIND_BIT(KIND_COUNT) - 1)

static inline const char *object_kind_name(enum object_kind kind)
{
    static const char *const names[KIND_COUNT] = {"context", "queue",   "buffer", "image", "allocation",
                                                  "sampler", "program", "kernel", "event", "command buffer"};
    return names[kind];
}

#endif
