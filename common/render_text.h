/* A finding as a record of the text log, which is also how the launcher shows it. */
#ifndef COMMON_RENDER_TEXT_H
#define COMMON_RENDER_TEXT_H

#include "common/finding_data.h"

/* With `brief`, for a finding whose cause has been logged before, the text has little but the symptom. */
void render_text(struct strbuf *out, const struct finding *finding, stack_resolver resolve, bool brief);
/* "error[rule]: message (proven)", with no line end. */
void render_headline(struct strbuf *out, const struct finding *finding);

#endif
