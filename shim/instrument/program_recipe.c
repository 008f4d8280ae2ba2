#include "instrument/program_recipe.h"

#include "instrument/included_files.h"

static void add_missing(struct strbuf *recipe, const char *why)
{
    recipe_add(recipe, RECIPE_MISSING, why, "");
}

static void write_recipe(struct strbuf *recipe, const struct program *program)
{
    const char *build_options = strbuf_string(&program->options);
    switch (program->made_from) {
    case FROM_SOURCE:
        recipe_add(recipe, RECIPE_SOURCE, build_options, strbuf_string(&program->source));
        included_files_add(recipe, program);
        break;
    case FROM_LINK:
        for (unsigned i = 0; i < program->part_count; i++)
            if (program->parts[i].program)
                program_recipe_add(recipe, program->parts[i].program);
            else
                add_missing(recipe, "it was linked from a program that clblame did not see being made");
        recipe_add(recipe, RECIPE_LINK, build_options, "");
        break;
    case FROM_BINARY:
        add_missing(
            recipe,
            "its program was made from a binary, which has no source to check; if that came from a cache, "
            "turn the cache off: PYOPENCL_NO_CACHE=1 for pyopencl, OPENCV_OPENCL_CACHE_ENABLE=0 for OpenCV");
        break;
    case FROM_IL:
        add_missing(recipe,
                    "its program was made from IL, which has no source to check; build it from OpenCL C");
        break;
    case FROM_BUILT_IN:
        add_missing(recipe, "it is built into the device");
        break;
    }
    recipe->cut |= program->source.cut || program->options.cut;
}

void program_recipe_note(struct program *program)
{
    lock_take(&program->object.lock);
    bool is_written = program->recipe.length;
    lock_drop(&program->object.lock);
    if (is_written)
        return;
    struct strbuf fresh = {0};
    write_recipe(&fresh, program);
    lock_take(&program->object.lock);
    strbuf_free(&program->recipe);
    program->recipe = fresh;
    lock_drop(&program->object.lock);
}

void program_recipe_add(struct strbuf *recipe, struct program *program)
{
    program_recipe_note(program);
    lock_take(&program->object.lock);
    strbuf_append(recipe, strbuf_string(&program->recipe), program->recipe.length);
    recipe->cut |= program->recipe.cut;
    lock_drop(&program->object.lock);
}
