/* Images that the driver has created and may yet refuse. */
#ifndef API_IMAGES_H
#define API_IMAGES_H

#include "call/call.h"

/* Raises image-format or image-size if `memory`, which may be NULL, is such an image. */
void images_check_use(struct checker *checker, const struct memory *memory);

#endif
