/* What the creation of every kind of memory object shares. */
#ifndef API_BUFFERS_H
#define API_BUFFERS_H

#include "call/call.h"

struct creation {
    struct context *context; /* NULL leaves the object unchecked and unknown */
    struct memory_request request;
};

struct creation buffers_read_creation(const struct call *call, enum object_kind kind);
void buffers_check(struct checker *checker, const void *creation);
void buffers_create(struct call *call, const struct creation *creation, call_checks checks);

#endif
