/* The process's text and JSON logs, and their records other than findings. */
#ifndef REPORT_LOG_H
#define REPORT_LOG_H

#include "model/device.h"

/* Chooses the files and writes the header. A forked child calls it again, to get its own. */
void log_open(void);

/* Names a second JSON log, which a forked child shares. */
void log_copy_json_to(const char *path);

/* Writes a record to each log, and frees both texts. With `alert`, and the text log in a file, that line
 * goes to stderr with the file's name. */
void log_write(struct strbuf *text, struct strbuf *json, const char *alert);

/* Something about clblame itself: a bad option, a feature that is off. A repeated notice is dropped. */
void log_notice(const char *format, ...) PRINTF_LIKE(1);
/* The same, and also on stderr: for what the user must mend before the run means anything. */
void log_complaint(const char *format, ...) PRINTF_LIKE(1);
/* The same for what every process of a run would say, which the clblame command then says once. */
void log_option_complaint(const char *format, ...) PRINTF_LIKE(1);

/* Describes a device, the first time that it is used. */
void log_device(struct device *device);

/* For CLBLAME_TRACE. `result` may be NULL. */
void log_call(const char *call, const char *arguments, cl_int code, const char *result);

#endif
