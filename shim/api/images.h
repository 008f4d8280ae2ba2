/* Images whose format the driver does not list. */
#ifndef API_IMAGES_H
#define API_IMAGES_H

#include "api/call.h"

/* Raises image-format if `memory`, which may be NULL, is such an image. */
void images_check_use(struct checklist *list, const struct memory *memory);

#endif
