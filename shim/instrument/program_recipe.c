#include "instrument/program_recipe.h"

#include "common/options.h"
#include "instrument/included_files.h"

#include <pthread.h>

static void add_missing(struct strbuf *recipe, const char *why)
{
    recipe_add(recipe, RECIPE_MISSING, why, "");
}

static void write_recipe(struct strbuf *recipe, const struct program *program, unsigned device_index)
{
    const char *build_options = strbuf_string(&program->options);
    switch (program->made_from) {
    case FROM_SOURCE:
        recipe_add(recipe, RECIPE_SOURCE, build_options, strbuf_string(&program->source));
        included_files_add(recipe, program);
        break;
    case FROM_LINK:
        for (unsigned i = 0; i < program->part_count; i++)
            if (program->parts[i].program &&
                program->parts[i].program->object.context == program->object.context)
                program_recipe_add(recipe, program->parts[i].program, device_index);
            else
                add_missing(recipe, "it was linked from a program that clblame did not see being made");
        recipe_add(recipe, RECIPE_LINK, build_options, "");
        break;
    case FROM_BINARY:
        add_missing(
            recipe,
            options.cache
                ? "its program was made from a binary whose source clblame has not seen; if that came from a "
                  "cache, empty the cache or "
                  "turn it off: PYOPENCL_NO_CACHE=1 for pyopencl, OPENCV_OPENCL_CACHE_ENABLE=0 for OpenCV"
                : "its program was made from a binary, and no source is kept for those while CLBLAME_CACHE "
                  "is off");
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

void program_recipe_set(struct program *program, unsigned device_index, struct strbuf *recipe)
{
    lock_take(&program->object.lock);
    strbuf_free(&program->recipes[device_index]);
    program->recipes[device_index] = *recipe;
    lock_drop(&program->object.lock);
}

static void write_if_missing(struct program *program, unsigned device_index)
{
    lock_take(&program->object.lock);
    bool is_written = program->recipes[device_index].length;
    lock_drop(&program->object.lock);
    if (is_written)
        return;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    struct strbuf fresh = {0};
    write_recipe(&fresh, program, device_index);
    program_recipe_set(program, device_index, &fresh);
    pthread_setcancelstate(cancel_state, NULL);
}

void program_recipe_note(struct program *program)
{
    for (unsigned i = 0; i < program->recipe_count; i++)
        write_if_missing(program, i);
}

void program_recipe_add(struct strbuf *recipe, struct program *program, unsigned device_index)
{
    write_if_missing(program, device_index);
    lock_take(&program->object.lock);
    const struct strbuf *own = &program->recipes[device_index];
    strbuf_append(recipe, strbuf_string(own), own->length);
    recipe->cut |= own->cut || !own->length;
    lock_drop(&program->object.lock);
}
