/* Writes the recipe of each program as it is compiled, built or linked. */
#ifndef INSTRUMENT_PROGRAM_RECIPE_H
#define INSTRUMENT_PROGRAM_RECIPE_H

#include "instrument/recipe.h"
#include "model/program.h"

/* Adds the program's recipe. The first call after a build writes it, so that one must come at once. */
void program_recipe_add(struct strbuf *recipe, struct program *program);
void program_recipe_note(struct program *program);

#endif
