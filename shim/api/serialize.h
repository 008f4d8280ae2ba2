/* CLBLAME_SYNC: one command at a time is in flight in the whole process, so a fault has one suspect. */
#ifndef API_SERIALIZE_H
#define API_SERIALIZE_H

#include <stdbool.h>
#include <stdint.h>

/* Call around an enqueue. The first returns the turn that the second gives back: 0 for a command that a user
 * event blocks, which takes none. */
uint64_t serialize_before(bool blocked);
void serialize_after(uint64_t turn);

#endif
