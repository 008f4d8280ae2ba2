/* Writes the recipe of each program as it is compiled, built or linked. */
#ifndef INSTRUMENT_PROGRAM_RECIPE_H
#define INSTRUMENT_PROGRAM_RECIPE_H

#include "instrument/recipe.h"
#include "model/program.h"

/* Writes the recipe for each device that has none. It must come right after the build. */
void program_recipe_note(struct program *program);
/* Takes over the recipe. */
void program_recipe_set(struct program *program, unsigned device_index, struct strbuf *recipe);
/* Adds a device's recipe. A build's callback may ask before it has been noted, so this writes it if need be.
 */
void program_recipe_add(struct strbuf *recipe, struct program *program, unsigned device_index);

#endif
