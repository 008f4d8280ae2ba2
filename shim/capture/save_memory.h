/* Saves what a launch's memory objects hold: one file for each that owns storage, so that objects which
 * share bytes share them in the replay too. */
#ifndef CAPTURE_SAVE_MEMORY_H
#define CAPTURE_SAVE_MEMORY_H

#include "capture/reachable_memory.h"
#include "capture/replay_writer.h"
#include "common/phrase.h"

/* Sets `saved` in the items, and adds those that their pointers lead to. */
void save_memory(struct replay_writer *writer, struct reachable_memory *reachable, cl_uint wait_count,
                 const cl_event *wait_list);

/* buffer_3.bin */
struct phrase save_memory_file_name(const struct memory *memory);
/* The bytes from one row to the next of an image that lies in a buffer; 0 if its rows are packed. */
size_t save_memory_row_pitch(const struct memory *image);

#endif
