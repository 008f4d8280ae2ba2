/* The last upload into a buffer, for as long as nothing else may have written it. */
#ifndef MODEL_UPLOAD_H
#define MODEL_UPLOAD_H

#include "model/memory.h"

/* Whether the contents of a buffer's next upload are worth a sample. Only its first few are. */
bool upload_wants_sample(const struct memory *memory);

/* For a buffer that is no part of another. It comes after memory_note_written. */
void upload_note(struct memory *memory, struct upload upload);
/* Its size is 0 if something else has written the buffer since. */
struct upload upload_last(struct memory *memory);

#endif
