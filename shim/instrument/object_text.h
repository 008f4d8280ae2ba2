/* Words for the objects of a kernel, which the reports of all checks use. */
#ifndef INSTRUMENT_OBJECT_TEXT_H
#define INSTRUMENT_OBJECT_TEXT_H

#include "instrument/checked_launch.h"

/* Adds "rays[7] + 4 bytes", or "offset 4" for an object that has no elements. */
void object_text_add_position(struct strbuf *text, const struct protocol_object *object, int64_t offset);
/* Adds its kind, name and size, and where it comes from. `allocation` stands in its place, unless it is NULL.
 */
void object_text_add(struct strbuf *text, const struct checked_launch *checked,
                     const struct protocol_object *object, const struct svm_allocation *allocation,
                     uint64_t extent);

#endif
