/* A finding as a record of the text log, or of the JSON log. */
#ifndef REPORT_RENDER_H
#define REPORT_RENDER_H

#include "report/finding.h"

/* With `brief`, for a finding whose cause has been logged before, the text has little but the symptom. */
void render_text(struct text *out, const struct finding *finding, bool brief);
/* "error[rule]: message (proven)", with no line end. */
void render_headline(struct text *out, const struct finding *finding);

void render_json(struct text *out, const struct finding *finding, unsigned id);
/* Opens a JSON record, up to and including its type and pid. */
void render_json_start(struct text *out, const char *type);
/* Each adds ,"key":value, or nothing if the value is NULL or 0. */
void render_json_string(struct text *out, const char *key, const char *value);
void render_json_number(struct text *out, const char *key, uint64_t value);
void render_json_lines(struct text *out, const char *key, const struct text *lines);

#endif
