/* Reads the environment and the files that it names, and opens the logs. */
#ifndef API_SETTINGS_H
#define API_SETTINGS_H

void settings_load(void);

#endif
