/* Records of the JSON log. */
#ifndef REPORT_RENDER_JSON_H
#define REPORT_RENDER_JSON_H

#include "common/finding_data.h"
#include "common/json_writer.h"

/* Opens a record, up to and including its type and pid. */
void render_json_start(struct strbuf *out, const char *type);
void render_json(struct strbuf *out, const struct finding *finding, unsigned id);

#endif
