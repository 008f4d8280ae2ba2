/* The part of the reply that lets the library put numbers from the device into words: the sites that some
 * pass checks, the objects that pointers come from, and what was left unchecked. */
#ifndef REWRITER_SITES_SITE_TABLE_H
#define REWRITER_SITES_SITE_TABLE_H

#include "rewriter/sites/rows.h"

/* The number by which the device knows a site. The site is added on first use. */
unsigned site_table_number(struct site *site);
/* Adds a site of the kind SITE_USE or SITE_INDEX. */
unsigned site_table_use(struct node *value, enum site_kind kind);
/* For a call of one of the program's own functions. */
void site_table_add_call(struct node *call);
unsigned site_table_count(void);
/* Likewise for an object: a variable, a string, or with argument 0 or more the parameter that points to the
 * object. A variable that holds lasting pointers is followed by an object for what they lead to. */
unsigned site_table_object(struct node *node, int argument);
/* Gives its number, which is new each time. */
unsigned site_table_add_row(const struct row *row);
/* Has the log say that something is not checked. */
void site_table_add_gap(size_t token, const char *what);

#endif
