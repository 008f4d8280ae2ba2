/* The parser of CLBLAME_LIMITS. */
#include "fuzz.h"

#include "model/limits.h"

#include <inttypes.h>

static void describe(const struct limits *device, struct strbuf *result)
{
    strbuf_printf(result, "%s: version %u, support %d %d, items %" PRIu64 " %" PRIu64 " %" PRIu64,
                  device->name, device->version, device->images, device->non_uniform, device->work_items[0],
                  device->work_items[1], device->work_items[2]);
#define LIMIT(field, query, type) strbuf_printf(result, " %" PRIu64, device->field);
#include "model/limits.def"
#undef LIMIT
    strbuf_add(result, "\n");
}

static void parse_only(struct text_file *lines, const char *only, struct strbuf *result)
{
    struct limits_list list;
    struct strbuf complaints = {0};
    limits_parse(lines, "file", only, &list, &complaints);
    REQUIRE(list.count <= LIMITS_MOST_DEVICES);
    REQUIRE(list.count || complaints.length);
    for (const struct limits *device = list.at; device < list.at + list.count; device++) {
        REQUIRE(device->from_file && device->name && *device->name);
        REQUIRE(!only || strcasestr(device->name, only));
        REQUIRE(device->version < 10000);
        describe(device, result);
    }
    fuzz_check_complaints(&complaints, result);
    strbuf_free(&complaints);
}

static void parse_all(struct text_file *lines, struct strbuf *result)
{
    parse_only(lines, NULL, result);
}

static void parse_narrowed(struct text_file *lines, struct strbuf *result)
{
    parse_only(lines, "large", result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_file(data, size, size % 2 ? parse_all : parse_narrowed);
    return 0;
}
