/* Shows the observers each binary that the program fetches or loads. */
#ifndef API_BINARIES_H
#define API_BINARIES_H

#include "call/call.h"

/* After a clCreateProgramWithBinary that has succeeded. */
void binaries_note_loaded(const struct call *call, struct program *program);

#endif
