/* Recognises an access that every work-item makes to the element with its own number. */
#ifndef REWRITER_OUTLINE_OWN_ELEMENT_H
#define REWRITER_OUTLINE_OWN_ELEMENT_H

#include "rewriter/sites/tree.h"

/* Whether a subscript in a kernel is by get_global_id(0), and is reached whatever the data. The only test
 * allowed on the way is that the number is below a parameter, which is then put in *bound. */
bool own_element_is_sure(const struct node *subscript, const struct node **bound);

#endif
