/* Turns the records of uses of unwritten values into findings. */
#ifndef INSTRUMENT_UNINITIALIZED_FINDINGS_H
#define INSTRUMENT_UNINITIALIZED_FINDINGS_H

#include "instrument/checked_launch.h"

void uninitialized_findings_file(const struct checked_launch *checked, struct clb_record *records);

#endif
