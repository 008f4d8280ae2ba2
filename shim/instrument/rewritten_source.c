#include "instrument/rewritten_source.h"

#include "common/heap.h"
#include "common/options.h"
#include "instrument/cache.h"
#include "instrument/included_files.h"
#include "instrument/macro_query.h"
#include "instrument/recipe.h"
#include "instrument/rewriter_process.h"

#include <stdlib.h>

/* Each round of questions can only uncover conditions that are nested deeper. */
enum { MOST_ROUNDS = 12 };

static struct build_place write_request(struct strbuf *request, const struct build_target *target,
                                        const struct strbuf *recipe, size_t at, unsigned checks)
{
    cl_uint bits = 64;
    target->driver->clGetDeviceInfo(target->handle, CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL);
    struct recipe_item item;
    recipe_next(recipe, &at, &item);
    PROTOCOL_ADD(request, request, .checks = checks,
                 .will_be_linked = recipe_count(recipe, RECIPE_SOURCE, NULL) > 1, .address_bits = bits,
                 .source = item.text, .options = item.name);
    struct build_place place = {""};
    while (recipe_next_of_source(recipe, &at, &item)) {
        if (item.kind == RECIPE_FOLDER)
            place = (struct build_place){item.name, strtoull(item.text, NULL, 10)};
        else if (item.kind == RECIPE_HEADER)
            PROTOCOL_ADD(request, embedded_header, .name = item.name, .text = item.text);
        else if (item.kind == RECIPE_ALIAS)
            PROTOCOL_ADD(request, kept_file, .exists = true, .path = item.name, .same_as = item.text);
        else if (item.kind == RECIPE_FILE || item.kind == RECIPE_NO_FILE)
            PROTOCOL_ADD(request, kept_file, .exists = item.kind == RECIPE_FILE, .path = item.name,
                         .text = item.text);
    }
    return place;
}

static bool has_files_of_build(const struct strbuf *reply, struct build_place place, struct strbuf *why)
{
    const char *changed = included_files_first_changed(reply, place);
    if (changed)
        strbuf_printf(why,
                      "%s, which its source includes, has changed since the program was built from source",
                      changed);
    return !changed;
}

/* The answers are not in the key: it has the compiler that gave them instead. */
static bool write_key(struct strbuf *key, const struct build_target *target, const struct strbuf *request,
                      struct strbuf *why)
{
    const struct device *device = target->device;
    const char *pocl_options = getenv("POCL_EXTRA_BUILD_FLAGS");
    strbuf_printf(key, "%s\n%s\n%s\n%s\n%s\n", device->platform_name, device->limits.name, device->version,
                  device->driver_version, pocl_options ? pocl_options : "");
    if (!rewriter_process_identify(key, why))
        return false;
    strbuf_append(key, request->bytes, request->length);
    return !key->cut && !request->cut;
}

static bool has_own_version(const struct strbuf *reply, struct strbuf *why)
{
    unsigned version = protocol_version(reply);
    if (!version || version == PROTOCOL_VERSION)
        return true;
    strbuf_printf(why,
                  "clblame-rewriter is from another version of clblame (protocol %u, not %u); install the "
                  "library and the rewriter from one build",
                  version, PROTOCOL_VERSION);
    return false;
}

static bool rewrite_until_answered(struct strbuf *reply, const struct build_target *target,
                                   const char *build_options, struct strbuf *request, struct strbuf *why)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        strbuf_free(reply);
        if (!rewriter_process_run(request, reply, why) || !has_own_version(reply, why))
            return false;
        if (!PROTOCOL_FIRST(reply, &(struct protocol_question){0}))
            return true;
        if (!macro_query_answer(target, build_options, reply, request, why))
            return false;
    }
    strbuf_add(why, "its conditions on the driver's macros are nested too deeply");
    return false;
}

/* Gives all the records of one type as an array, or NULL when out of memory. */
static void *read_all(const struct strbuf *reply, enum protocol_type type, size_t size, unsigned *count)
{
    size_t total = 0;
    for (size_t at = 0; protocol_next(reply, &at, type, NULL);)
        total++;
    char *records = heap_alloc((total + 1) * size);
    for (size_t at = 0; records && protocol_next(reply, &at, type, records + *count * size);)
        ++*count;
    return records;
}

static bool read_reply(struct rewritten_source *rewritten, struct strbuf *why)
{
    const struct strbuf *reply = &rewritten->reply;
    struct protocol_refusal refusal = {"the rewriter's reply is damaged"};
    if (!protocol_is_whole(reply) || PROTOCOL_FIRST(reply, &refusal) ||
        !PROTOCOL_FIRST(reply, &rewritten->twin)) {
        strbuf_printf(why,
                      "its source could not be rewritten: %s; to check the rest, move that part to a program "
                      "of its own",
                      refusal.reason);
        return false;
    }
    rewritten->sites = read_all(reply, PROTOCOL_TYPE_site, sizeof *rewritten->sites, &rewritten->site_count);
    rewritten->objects =
        read_all(reply, PROTOCOL_TYPE_object, sizeof *rewritten->objects, &rewritten->object_count);
    rewritten->kernels =
        read_all(reply, PROTOCOL_TYPE_kernel, sizeof *rewritten->kernels, &rewritten->kernel_count);
    rewritten->shadows =
        read_all(reply, PROTOCOL_TYPE_shadow, sizeof *rewritten->shadows, &rewritten->shadow_count);
    rewritten->steps = read_all(reply, PROTOCOL_TYPE_step, sizeof *rewritten->steps, &rewritten->step_count);
    return rewritten->steps && rewritten->shadows && rewritten->sites && rewritten->objects &&
           rewritten->kernels;
}

/* A refusal of an outline is stored too, or else every run would wait for it. */
static bool is_worth_storing(const struct strbuf *reply, unsigned checks)
{
    return protocol_is_whole(reply) && (!checks || !PROTOCOL_FIRST(reply, &(struct protocol_refusal){0}));
}

bool rewritten_source_ask(struct strbuf *reply, const struct build_target *target,
                          const struct strbuf *recipe, size_t at, unsigned checks, struct strbuf *why)
{
    struct recipe_item source;
    recipe_next(recipe, &(size_t){at}, &source);
    size_t length = strlen(source.text);
    if (length > (size_t)PROTOCOL_SOURCE_LIMIT_MIB << 20) {
        strbuf_printf(why, "its source, %s, is over the limit of %d MiB; split the program",
                      phrase_bytes(length).string, PROTOCOL_SOURCE_LIMIT_MIB);
        return false;
    }
    struct strbuf request = {0}, key = {0};
    struct build_place place = write_request(&request, target, recipe, at, checks);
    bool ready = write_key(&key, target, &request, why);
    PROTOCOL_ADD(&request, folder, .path = place.folder);
    bool cached = ready && cache_load(&key, place.folder, reply);
    ready = cached || (ready && rewrite_until_answered(reply, target, source.name, &request, why));
    ready = ready && has_files_of_build(reply, place, why);
    if (ready && !cached && is_worth_storing(reply, checks))
        cache_store(&key, reply);
    strbuf_free(&request);
    strbuf_free(&key);
    return ready;
}

bool rewritten_source_make(struct rewritten_source *rewritten, const struct build_target *target,
                           const struct strbuf *recipe, size_t at, struct strbuf *why)
{
    struct recipe_item source;
    recipe_next(recipe, &(size_t){at}, &source);
    strbuf_add(&rewritten->original, source.text);
    strbuf_add(&rewritten->options, source.name);
    unsigned checks = PROTOCOL_CHECK_BOUNDS | (options.races ? PROTOCOL_CHECK_RACES : 0) |
                      (options.uninitialized ? PROTOCOL_CHECK_UNINITIALIZED : 0) |
                      (target->is_concurrent ? PROTOCOL_CHECK_FOOTPRINT : 0);
    return rewritten_source_ask(&rewritten->reply, target, recipe, at, checks, why) &&
           read_reply(rewritten, why);
}

void rewritten_source_free(struct rewritten_source *rewritten)
{
    strbuf_free(&rewritten->original);
    strbuf_free(&rewritten->reply);
    strbuf_free(&rewritten->options);
    heap_free(rewritten->sites);
    heap_free(rewritten->objects);
    heap_free(rewritten->kernels);
    heap_free(rewritten->shadows);
    heap_free(rewritten->steps);
}
