/* The functions that a program calls: the exported ones, and copies that lead to one particular loader. */
#ifndef ENTRY_EXPORTS_H
#define ENTRY_EXPORTS_H

#include "driver/driver.h"

/* An entry point that forwards to `real`. When there are no more, `real` itself. */
void *exports_route(enum function_id id, void *real, const struct driver *driver);

#endif
