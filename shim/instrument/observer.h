/* Connects the checks inside kernels to the calls of the program. */
#ifndef INSTRUMENT_OBSERVER_H
#define INSTRUMENT_OBSERVER_H

#include "report/observer.h"

extern const struct observer instrument_observer;

#endif
