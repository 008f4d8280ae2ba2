/* Gives the checks the outlines of kernels (see model/outline.h), in every mode. */
#ifndef INSTRUMENT_OUTLINES_H
#define INSTRUMENT_OUTLINES_H

#include "report/observer.h"

extern const struct observer outlines_observer;

#endif
