/* Turns the records that a twin left on the device into findings. */
#ifndef INSTRUMENT_FINDINGS_H
#define INSTRUMENT_FINDINGS_H

#include "instrument/checked_launch.h"

/* Files a finding for each faulty line. It clears the records that it merges into another. */
void findings_file_all(const struct checked_launch *checked, struct clb_results *results);

#endif
