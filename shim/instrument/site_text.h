/* Says where in the user's source a site of a twin is: the file and line, the lines around it, the macro and
 * the calls that lead there. */
#ifndef INSTRUMENT_SITE_TEXT_H
#define INSTRUMENT_SITE_TEXT_H

#include "instrument/checked_launch.h"

/* Adds a line of detail with the place and text of the site, and one for its macro. */
void site_text_quote(struct finding *finding, const struct checked_launch *checked, const char *opening,
                     const struct protocol_site *site);
/* The same for the site of an access, with the lines around it and its callers, which also go into *access.
 * With no opening it names the kernel. `object` is what the site touched, or NULL. */
void site_text_show(struct finding *finding, const struct checked_launch *checked, const char *opening,
                    const struct protocol_site *site, const struct protocol_object *object,
                    struct access *access);

/* Adds the launch's sizes and arguments, puts the user's files in place of <source> in all the words, and
 * files the finding. `site` is that of its access. */
void site_text_file(struct finding *finding, const struct checked_launch *checked,
                    const struct protocol_site *site);

#endif
