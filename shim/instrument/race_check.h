/* The library's part of CLBLAME_RACES: it gives each launch the shadows of its buffers, and its stamps. */
#ifndef INSTRUMENT_RACE_CHECK_H
#define INSTRUMENT_RACE_CHECK_H

#include "instrument/shadow_check.h"

extern const struct shadow_check race_check;

#endif
