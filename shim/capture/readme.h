/* The README of a capture: what was launched, how to replay it, its files, and what is missing. */
#ifndef CAPTURE_README_H
#define CAPTURE_README_H

#include "capture/replay_writer.h"

/* This comes last, so a capture without one was cut short. */
void readme_write(struct replay_writer *writer);

#endif
