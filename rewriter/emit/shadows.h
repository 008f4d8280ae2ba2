/* Gives shadow memory to each pass that has a shadow_need: the hidden arguments, the table that leads from an
 * origin to its shadow, and the area, which is a group's own memory for the checks. runtime/shadows.cl is the
 * device's part.
 *
 * In its enter_kernel, a pass whose bit is n finds the library's setting for the launch in __clb_setting<n>.
 */
#ifndef REWRITER_EMIT_SHADOWS_H
#define REWRITER_EMIT_SHADOWS_H

#include "rewriter/emit/pass.h"

/* Must be enabled in front of the passes that keep shadows. */
extern const struct pass shadows_pass;

/* Numbers the objects of each kernel, once the passes are prepared. */
void shadows_prepare(struct node *root);
bool shadows_has_area(struct node *kernel);
/* Whether any kernel has. An area brings barriers with it. */
bool shadows_any_area(void);
/* Defines __CLB_SHADOWS_OF_n. */
void shadows_emit_positions(struct strbuf *out);
/* Each comes with a comma in front. */
void shadows_emit_parameters(struct strbuf *out, struct node *kernel);

#endif
