/* CLBLAME_UNINITIALIZED: gives each checked launch the bitmaps of its buffers, and follows whatever else
 * writes them.
 *
 *     buffer_contents.c          what the host knows of each buffer
 *     buffer_bitmaps.c           puts that on the device
 *     uninitialized_findings.c   reports the records of a launch */
#ifndef INSTRUMENT_UNINITIALIZED_H
#define INSTRUMENT_UNINITIALIZED_H

#include "instrument/launch_proof.h"
#include "instrument/shadow_check.h"
#include "report/observer.h"

extern const struct shadow_check uninitialized_check;
extern const struct observer uninitialized_observer;

/* For a launch that the driver has accepted, before uninitialized_observer hears of it. */
void uninitialized_note_proven(const struct launch *launch, const struct launch_fills *fills);

#endif
