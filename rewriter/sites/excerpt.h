/* The lines of source around a site, with the site underlined, as a compiler shows them. */
#ifndef REWRITER_SITES_EXCERPT_H
#define REWRITER_SITES_EXCERPT_H

#include "rewriter/sites/sites.h"

struct excerpt {
    int column;       /* of the site in its line, in bytes from 1 */
    const char *text; /* see struct protocol_site */
};

struct excerpt excerpt_of(const struct site *site);

#endif
