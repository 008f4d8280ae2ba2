/* The files of a capture that are not the program's own. */
#ifndef CAPTURE_DOCUMENTS_H
#define CAPTURE_DOCUMENTS_H

#include "capture/draft.h"

/* Makefile and replay.h, which are the same in every capture. */
void documents_write_fixed(struct draft *draft);
/* replay.c, from the statements. */
void documents_write_replay(struct draft *draft);
/* This comes last, so a capture without one was cut short. */
void documents_write_readme(struct draft *draft);

#endif
