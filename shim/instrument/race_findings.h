/* Turns a launch's records of races into findings. */
#ifndef INSTRUMENT_RACE_FINDINGS_H
#define INSTRUMENT_RACE_FINDINGS_H

#include "instrument/checked_launch.h"

void race_findings_file(const struct checked_launch *checked, const struct clb_record *records);
/* Logs what the twin could not judge. The launch then counts as having missed the check. */
void race_findings_note_gaps(const struct checked_launch *checked, const struct clb_record *records);

#endif
