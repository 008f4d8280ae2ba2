/* What a twin knows of an object besides its extent (enum clb_trait), and of an image or a sampler. Those two
 * can only be passed from function to function, and a word goes along with each; see runtime/images.cl. */
#ifndef REWRITER_EMIT_TRAITS_H
#define REWRITER_EMIT_TRAITS_H

#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* Before anything is written. */
void traits_prepare(struct node *root);
unsigned traits_of_variable(const struct node *declaration);
/* OpenCL C for those of a launched kernel's argument. */
const char *traits_of_argument(const struct node *parameter, unsigned position);
/* As in struct protocol_kernel. */
const char *traits_that_matter(struct node *kernel);
void traits_emit_parameters(struct strbuf *out, const struct node *kernel);

/* Whether node is an image or a sampler. */
bool traits_has_word(const struct node *node);
/* The name of the word beside such a parameter. */
const char *traits_word_variable(const struct node *parameter);
/* Declares that word in a launched kernel. */
void traits_emit_word(struct strbuf *out, struct node *parameter, unsigned position);
/* OpenCL C for the word of such an expression, or NULL if that is not known. It is "0" for a constant sampler
 * that clamps or repeats. */
const char *traits_word_of(const struct node *node);

#endif
