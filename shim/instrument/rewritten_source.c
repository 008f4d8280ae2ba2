#include "instrument/rewritten_source.h"

#include "common/heap.h"
#include "common/intern.h"
#include "instrument/cache.h"
#include "instrument/macro_query.h"
#include "instrument/protocol_io.h"
#include "instrument/rewriter_process.h"

/* Each round of questions can only uncover conditions that are nested deeper. */
enum { MOST_ROUNDS = 12 };

static void write_request(struct strbuf *request, const struct build_target *target,
                          const struct program *program, bool is_alone)
{
    cl_uint bits = 64;
    target->driver->clGetDeviceInfo(target->handle, CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL);
    message_add_string(request, "source", strbuf_string(&program->source));
    message_add_string(request, "options", strbuf_string(&program->options));
    message_add_string(request, "mode", is_alone ? "build" : "compile");
    message_add_string(request, "bits", phrase_printf("%u", bits).string);
    for (unsigned i = 0; i < program->part_count; i++) {
        const struct program_part *part = &program->parts[i];
        struct strbuf header = {0};
        if (part->program && part->include_name) {
            strbuf_printf(&header, "%s\n", part->include_name);
            strbuf_add(&header, strbuf_string(&part->program->source));
            message_add_string(request, "header", strbuf_string(&header));
            request->cut |= header.cut || part->program->source.cut;
        }
        strbuf_free(&header);
    }
    request->cut |= program->source.cut || program->options.cut;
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

static bool rewrite_until_answered(struct rewritten_source *rewritten, const struct build_target *target,
                                   struct strbuf *request, struct strbuf *why)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        strbuf_free(&rewritten->reply);
        if (!rewriter_process_run(request, &rewritten->reply, why))
            return false;
        if (!message_find(&rewritten->reply, "question"))
            return true;
        if (!macro_query_answer(target, strbuf_string(&rewritten->options), &rewritten->reply, request, why))
            return false;
    }
    strbuf_add(why, "its conditions on the driver's macros are nested too deeply");
    return false;
}

static bool build_index(struct unit_index *index, const struct strbuf *reply, const char *tag)
{
    struct protocol_field field;
    size_t count = 0;
    for (size_t at = 0; message_next(reply, &at, &field);)
        count += protocol_is(&field, tag);
    index->at = heap_alloc((count + 1) * sizeof *index->at);
    for (size_t at = 0; index->at && message_next(reply, &at, &field);)
        if (protocol_is(&field, tag))
            index->at[index->count++] = field.value;
    return index->at != NULL;
}

static long long take_number(const char **at)
{
    char *end;
    long long number = strtoll(*at, &end, 10);
    *at = end + (*end == ' ');
    return number;
}

static const char *take_line(const char **at)
{
    struct strbuf line = {0};
    size_t length = strcspn(*at, "\n");
    strbuf_append(&line, *at, length);
    *at += length + ((*at)[length] == '\n');
    const char *kept = intern(strbuf_string(&line));
    strbuf_free(&line);
    return kept;
}

static bool read_reply(struct rewritten_source *rewritten, struct strbuf *why)
{
    const char *refusal = message_find(&rewritten->reply, "refusal"),
               *needs = message_find(&rewritten->reply, "needs");
    rewritten->twin = message_find(&rewritten->reply, "twin");
    if (refusal || !needs || !rewritten->twin) {
        strbuf_printf(why,
                      "its source could not be rewritten: %s; to check the rest, move that part to a program "
                      "of its own",
                      refusal ? refusal : "the rewriter's reply is damaged");
        return false;
    }
    rewritten->needs.global_sink = take_number(&needs);
    rewritten->needs.local_sink = take_number(&needs);
    rewritten->needs.lookup = take_number(&needs);
    rewritten->needs.open = take_number(&needs);
    rewritten->needs.stateful = take_number(&needs);
    return build_index(&rewritten->sites, &rewritten->reply, "site") &&
           build_index(&rewritten->objects, &rewritten->reply, "object") &&
           build_index(&rewritten->kernels, &rewritten->reply, "kernel");
}

bool rewritten_source_make(struct rewritten_source *rewritten, const struct build_target *target,
                           const struct program *program, bool is_alone, struct strbuf *why)
{
    if (program->source.length > (size_t)PROTOCOL_SOURCE_LIMIT_MIB << 20) {
        strbuf_printf(why, "its source, %s, is over the limit of %d MiB; split the program",
                      phrase_bytes(program->source.length).string, PROTOCOL_SOURCE_LIMIT_MIB);
        return false;
    }
    struct strbuf request = {0}, key = {0};
    strbuf_add(&rewritten->options, strbuf_string(&program->options));
    write_request(&request, target, program, is_alone);
    bool ready = write_key(&key, target, &request, why);
    bool cached = ready && cache_load(&key, &rewritten->reply);
    ready = cached || (ready && rewrite_until_answered(rewritten, target, &request, why));
    ready = ready && read_reply(rewritten, why);
    if (ready && !cached)
        cache_store(&key, &rewritten->reply);
    strbuf_free(&request);
    strbuf_free(&key);
    return ready;
}

void rewritten_source_free(struct rewritten_source *rewritten)
{
    strbuf_free(&rewritten->reply);
    strbuf_free(&rewritten->options);
    heap_free(rewritten->sites.at);
    heap_free(rewritten->objects.at);
    heap_free(rewritten->kernels.at);
}

bool unit_site(const struct rewritten_source *rewritten, unsigned index, struct unit_site *site)
{
    if (!rewritten || index >= rewritten->sites.count)
        return false;
    const char *at = rewritten->sites.at[index];
    site->alignment = take_number(&at);
    site->line = take_number(&at);
    site->kind = take_line(&at);
    site->file = take_line(&at);
    site->source = take_line(&at);
    site->macro = take_line(&at);
    site->guard = take_line(&at);
    return true;
}

bool unit_object(const struct rewritten_source *rewritten, unsigned index, struct unit_object *object)
{
    if (!rewritten || index >= rewritten->objects.count)
        return false;
    const char *at = rewritten->objects.at[index];
    object->argument = (int)take_number(&at);
    object->element_size = take_number(&at);
    object->line = take_number(&at);
    object->space = take_line(&at);
    object->file = take_line(&at);
    object->name = take_line(&at);
    return true;
}
