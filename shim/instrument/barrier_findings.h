/* Turns a launch's records of barriers and asynchronous copies into findings. */
#ifndef INSTRUMENT_BARRIER_FINDINGS_H
#define INSTRUMENT_BARRIER_FINDINGS_H

#include "instrument/checked_launch.h"

/* True if a group did not keep together. */
bool barrier_findings_file(const struct checked_launch *checked, const struct clb_record *records);

#endif
