/* CLBLAME_SYNC: one command at a time is in flight in the whole process, so a fault has one suspect. */
#ifndef API_SERIALIZE_H
#define API_SERIALIZE_H

#include <stdbool.h>

/* Call around an enqueue; the first says whether it took the turn that the second gives back. */
bool serialize_before(bool blocked);
void serialize_after(bool has_turn);

#endif
