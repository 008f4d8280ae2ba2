/* Reads the environment and the files that it names, and opens the logs. */
#ifndef ENTRY_LOAD_OPTIONS_H
#define ENTRY_LOAD_OPTIONS_H

void load_options(void);

#endif
