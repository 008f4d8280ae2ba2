/* The words for each kind of fault that the bounds pass records. */
#ifndef INSTRUMENT_FAULT_TEXT_H
#define INSTRUMENT_FAULT_TEXT_H

#include "instrument/fault.h"

/* Gives a finding its message, and the next step and related sites that the kind has. */
void fault_text_add(struct finding *finding, const struct checked_launch *checked, const struct fault *fault);

#endif
