/* Calls any function of functions.def with its arguments given as words. */
#ifndef DRIVER_INVOKE_H
#define DRIVER_INVOKE_H

#include "driver/functions.h"

#include <stdint.h>

extern uint64_t (*const invoke_table[FUNCTION_COUNT])(void *real, const uint64_t *words);

#endif
