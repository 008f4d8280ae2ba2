/* How a type lies in memory, and how large a host may wrongly take it to be. */
#ifndef REWRITER_SITES_TYPE_LAYOUT_H
#define REWRITER_SITES_TYPE_LAYOUT_H

#include "common/protocol.h"
#include "rewriter/sites/tree.h"

struct protocol_host_sizes type_layout_host_sizes(CXType type);
/* The offset and size of each: "position at 0 (16), id at 16 (4)". Empty for what is no struct or union. */
const char *type_layout_fields(CXType type);

#endif
