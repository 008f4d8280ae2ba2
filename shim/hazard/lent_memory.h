/* The host memory under a CL_MEM_USE_HOST_PTR object, as it was when the object was created. */
#ifndef HAZARD_LENT_MEMORY_H
#define HAZARD_LENT_MEMORY_H

#include "hazard/host_watch.h"
#include "model/object_kind.h"

/* The object, and its creation. */
struct lender {
    enum object_kind kind;
    uint64_t number;
    const char *call;
    const struct stack *stack;
};

struct lent_memory {
    struct lender lender;
    struct region host;
    struct host_lifetime lifetime;
    uint64_t uses;
};

#endif
