/* Remembers the recipe of each program whose binary is fetched, and gives it to a program that is made from
 * that binary, in this process or a later one. Programs that cache their binaries can then be checked. It
 * works in every mode, since the run that fills a cache is seldom the one that checks. */
#ifndef INSTRUMENT_SOURCE_STORE_H
#define INSTRUMENT_SOURCE_STORE_H

#include "report/observer.h"

extern const struct observer source_store_observer;

#endif
