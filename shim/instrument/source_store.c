/* An entry is the format's line, the key, the recipe, and a hash of all three. */
#include "instrument/source_store.h"

#include "common/options.h"
#include "common/protocol.h"
#include "instrument/cache_folder.h"
#include "instrument/program_recipe.h"

#include <inttypes.h>
#include <pthread.h>

#define FORMAT_NAME "clblame source "
static const char format[] = FORMAT_NAME "1\n";

static struct cache_folder folder = {"sources"};

static bool is_wanted(void)
{
    return options.cache;
}

/* Another device or driver may define other macros, and its twin would not be of this binary. NVIDIA's
 * binaries are text, which a program may store with or without the NUL. */
static void write_key(struct strbuf *key, const struct program *program, const struct program_binary *binary)
{
    const struct device *device = program->object.context->devices[binary->device_index].device;
    size_t size = binary->size;
    while (size && !binary->bytes[size - 1])
        size--;
    strbuf_printf(key, "%s\n%s\n%s\n%zu %016" PRIx64 "\n", device->platform_name, device->limits.name,
                  device->driver_version, size, protocol_hash(binary->bytes, size));
}

static void store(struct program *program, const struct program_binary *binary)
{
    struct strbuf key = {0}, recipe = {0}, entry = {0};
    program_recipe_add(&recipe, program, binary->device_index);
    write_key(&key, program, binary);
    strbuf_printf(&entry, "%s%s", format, strbuf_string(&key));
    strbuf_append(&entry, strbuf_string(&recipe), recipe.length);
    uint64_t hash = protocol_hash(entry.bytes, entry.length);
    strbuf_append(&entry, (const char *)&hash, sizeof hash);
    if (!key.cut && !recipe.cut && !recipe_count(&recipe, RECIPE_MISSING, NULL))
        cache_folder_write(&folder, &key, &entry);
    strbuf_free(&key);
    strbuf_free(&recipe);
    strbuf_free(&entry);
}

/* Returns NULL, or what is wrong with the entry. */
static const char *unpack(const struct strbuf *entry, const struct strbuf *key, struct strbuf *recipe)
{
    const char *bytes = strbuf_string(entry);
    size_t start = strlen(format) + key->length;
    uint64_t hash;
    if (entry->length < start + sizeof hash || strncmp(bytes, FORMAT_NAME, strlen(FORMAT_NAME)) != 0)
        return "is damaged";
    if (strncmp(bytes, format, strlen(format)) != 0)
        return "is from another version of clblame";
    size_t end = entry->length - sizeof hash;
    memcpy(&hash, bytes + end, sizeof hash);
    if (hash != protocol_hash(bytes, end))
        return "is damaged";
    if (memcmp(bytes + strlen(format), key->bytes, key->length) != 0)
        return "belongs to another binary";
    strbuf_append(recipe, bytes + start, end - start);
    return NULL;
}

static void load(struct program *program, const struct program_binary *binary)
{
    struct strbuf key = {0}, entry = {0}, recipe = {0}, path = {0}, why = {0};
    write_key(&key, program, binary);
    const char *problem =
        !key.cut && cache_folder_read(&folder, &key, &entry) ? unpack(&entry, &key, &recipe) : NULL;
    if (problem) {
        cache_folder_add_path(&path, &folder, &key);
        strbuf_printf(
            &why,
            "its program was made from a binary, whose source in %s %s; empty the program's cache of "
            "binaries, so that it builds from source again",
            strbuf_string(&path), problem);
        recipe_add(&recipe, RECIPE_MISSING, strbuf_string(&why), "");
    }
    program_recipe_set(program, binary->device_index, &recipe);
    strbuf_free(&key);
    strbuf_free(&entry);
    strbuf_free(&path);
    strbuf_free(&why);
}

/* Files are cancellation points, which the calls that lead here are not. */
static void note_binary(struct program *program, const struct program_binary *binary)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (binary->is_fetched)
        store(program, binary);
    else
        load(program, binary);
    pthread_setcancelstate(cancel_state, NULL);
}

const struct observer source_store_observer = {
    .is_wanted = is_wanted,
    .needs_source = true,
    .program_compiled = program_recipe_note,
    .program_built = program_recipe_note,
    .program_binary = note_binary,
};
