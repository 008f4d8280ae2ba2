/* Reports name a kernel's arguments, which takes the build option -cl-kernel-arg-info. This adds it, and
 * keeps it out of the program's own queries. */
#ifndef API_ARGUMENT_INFO_H
#define API_ARGUMENT_INFO_H

#include "model/program.h"

/* Gives the program's options with that one in front. False if they are to stay as they are. */
bool argument_info_extend(const struct program *program, struct text *extended);

#endif
