/* What the library must know of a twin in order to launch it and to put its records into words. */
#ifndef REWRITER_CATALOG_H
#define REWRITER_CATALOG_H

#include "shape.h"

struct needs {
    size_t global_sink, local_sink; /* the largest write that may have to be turned aside */
    bool lookup;                    /* some pointer has lost its origin */
    bool open;                      /* such a pointer may lead to an object that the work-item never saw */
    bool stateful;                  /* there are variables that outlive a launch */
};

extern struct needs catalog_needs;

/* These give numbers within the unit. kind is "read", "write" or "atomic". */
unsigned catalog_site(const struct node *access, size_t token, const char *kind, size_t alignment);
unsigned catalog_site_count(void);
/* node is a variable, a string, or with argument 0 or more the parameter that points to the object. */
unsigned catalog_object(struct node *node, int argument);
/* Owns up to an access that is not checked. */
void catalog_gap(size_t token, const char *what);

#endif
