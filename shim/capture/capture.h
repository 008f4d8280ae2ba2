/* CLBLAME_CAPTURE: writes one launch, with the data that it starts from, as a program that replays it. */
#ifndef CAPTURE_CAPTURE_H
#define CAPTURE_CAPTURE_H

#include "model/launch.h"

/* Call with no lock held, just before forwarding the launch whose number is options.launch. */
void capture_launch(const struct launch *launch, cl_uint wait_count, const cl_event *wait_list);

/* Call before the summary. Complains if the launch never came. */
void capture_at_exit(uint64_t launches);

#endif
