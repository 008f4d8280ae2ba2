/* The steps of one kernel while they are written, with the numbers of its variables and objects. */
#ifndef REWRITER_STEPS_STEP_LIST_H
#define REWRITER_STEPS_STEP_LIST_H

#include "common/steps.h"
#include "rewriter/sites/sites.h"

void step_list_begin(void);
/* Adds them to the reply, unless they were given up. */
void step_list_end(const char *kernel);
/* The kernel does something that steps cannot say, so its launches are never proven. */
void step_list_give_up(void);
bool step_list_is_given_up(void);

/* The steps that are added between these two are its operands. */
#define STEP_OPEN(...) step_list_open((struct protocol_step){__VA_ARGS__})
size_t step_list_open(struct protocol_step step);
void step_list_close(size_t opened);
#define STEP_ADD_LEAF(...) step_list_close(STEP_OPEN(__VA_ARGS__))

/* The `type` of a step. */
int step_list_type(CXType type);

/* Whether a declaration is of an integer or a pointer that is reached only by its name. */
bool step_list_is_variable(const struct node *declaration);
/* Numbers are given in a stack. `declaration` is NULL for a function's result. */
size_t step_list_push_variable(const struct node *declaration);
size_t step_list_variable_count(void);
void step_list_pop_variables(size_t count);
size_t step_list_variable(const struct node *declaration);
/* The number of a variable in memory, or of what a kernel's parameter points to. */
size_t step_list_object(const struct node *declaration);

#endif
