#include "instrument/outlines.h"

#include "instrument/program_recipe.h"
#include "instrument/rewritten_source.h"
#include "model/source_survey.h"

#include <pthread.h>

/* The program waits for the rewriter, so a larger source, with all that it includes, is left alone. */
enum { LARGEST_RECIPE = 1 << 20 };

static bool is_wanted(void)
{
    return true;
}

static struct outline *find_outline(const struct kernel *kernel, unsigned device_index)
{
    struct outline *outline = kernel->program->outlines;
    while (outline && (outline->signature != kernel->signature || outline->device_index != device_index))
        outline = outline->next;
    return outline;
}

static struct outline *survey(const struct kernel *kernel, unsigned device_index)
{
    struct program *program = kernel->program;
    struct strbuf recipe = {0};
    program_recipe_add(&recipe, program, device_index);
    bool can_ask =
        !recipe.cut && recipe.length <= LARGEST_RECIPE && recipe_count(&recipe, RECIPE_SOURCE, NULL);
    if (!can_ask)
        strbuf_free(&recipe);
    struct outline *outline = outline_new(kernel->signature, device_index, &recipe),
                   *other = program->outlines;
    if (outline) {
        outline->largest_array = other && other->device_index == device_index
                                     ? other->largest_array
                                     : source_survey_largest_array(&recipe);
        outline->was_asked = !can_ask;
        outline->next = other;
        while (!atomic_compare_exchange_weak(&program->outlines, &outline->next, outline))
            continue;
    }
    strbuf_free(&recipe);
    return outline;
}

/* A reply has all the kernels of a source, so the program's other kernels may have fetched it already. */
static bool share_reply(struct program *program, struct outline *outline)
{
    bool found = false;
    lock_take(&program->object.lock);
    for (struct outline *other = program->outlines; other && !found; other = other->next)
        found = other->device_index == outline->device_index && other->reply.length &&
                outline_read_details(outline, &other->reply);
    lock_drop(&program->object.lock);
    return found;
}

static bool keep_reply(struct program *program, struct outline *outline, struct strbuf *reply)
{
    lock_take(&program->object.lock);
    bool is_kept = !outline->reply.length && outline_read_details(outline, reply);
    if (is_kept)
        outline->reply = *reply;
    lock_drop(&program->object.lock);
    return is_kept;
}

/* A failure is not worth a notice: the checks only go without. */
static void ask_rewriter(struct program *program, struct outline *outline)
{
    const struct context *context = program->object.context;
    const struct context_device *device = &context->devices[outline->device_index];
    struct build_target target = {context->driver, context->object.handle, device->handle, device->device};
    struct strbuf recipe = {0}, why = {0};
    struct recipe_item item;
    program_recipe_add(&recipe, program, outline->device_index);
    for (size_t at = 0, start = 0; !recipe.cut && !outline->details && recipe_next(&recipe, &at, &item);
         start = at) {
        struct strbuf reply = {0};
        if (item.kind != RECIPE_SOURCE || !rewritten_source_ask(&reply, &target, &recipe, start, 0, &why) ||
            !protocol_is_whole(&reply) || !keep_reply(program, outline, &reply))
            strbuf_free(&reply);
    }
    /* What failed for one kernel would fail for the others. */
    for (struct outline *other = program->outlines; !outline->details && other; other = other->next)
        other->was_asked = true;
    strbuf_free(&recipe);
    strbuf_free(&why);
}

/* Files and pipes are cancellation points, which the calls that lead here are not. */
static void outline_kernel(struct kernel *kernel, unsigned device_index, bool in_detail)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    struct outline *outline = find_outline(kernel, device_index);
    kernel->facts[device_index].outline = outline = outline ? outline : survey(kernel, device_index);
    if (outline && in_detail && !outline->was_asked) {
        if (!share_reply(kernel->program, outline))
            ask_rewriter(kernel->program, outline);
        outline->was_asked = true;
    }
    pthread_setcancelstate(cancel_state, NULL);
}

const struct observer outlines_observer = {
    .is_wanted = is_wanted,
    .needs_source = true,
    .program_compiled = program_recipe_note,
    .program_built = program_recipe_note,
    .outline_kernel = outline_kernel,
};
