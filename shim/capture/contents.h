/* Saves what a launch's memory objects hold: one file for each that owns storage, so that objects which
 * share bytes share them in the replay too. */
#ifndef CAPTURE_CONTENTS_H
#define CAPTURE_CONTENTS_H

#include "capture/draft.h"
#include "capture/inventory.h"
#include "common/phrase.h"

/* Sets `saved` in the items, and adds those that their pointers lead to. */
void contents_save(struct draft *draft, struct inventory *inventory, cl_uint wait_count,
                   const cl_event *wait_list);

/* buffer_3.bin */
struct phrase contents_file(const struct memory *memory);
/* The bytes from one row to the next of an image that lies in a buffer; 0 if its rows are packed. */
size_t contents_row_pitch(const struct memory *image);

#endif
