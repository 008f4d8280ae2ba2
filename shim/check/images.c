/* The size and format of a new image. */
#include "check/checks.h"

#include "common/cl_names.h"

#include <inttypes.h>

enum { FORMATS_SUGGESTED = 3, FIRST_VENDOR_VALUE = 0x4000 };

struct bound {
    const char *what, *query;
    uint64_t limit;
};

/* Returns how many dimensions this type of image has. */
static unsigned bounds_for(cl_mem_object_type type, const struct limits *limits, struct bound bounds[3])
{
    struct bound layers = {"layer count", "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", limits->image_array};
    bounds[0] = (struct bound){"width", "CL_DEVICE_IMAGE2D_MAX_WIDTH", limits->image2d_width};
    bounds[1] = (struct bound){"height", "CL_DEVICE_IMAGE2D_MAX_HEIGHT", limits->image2d_height};
    switch (type) {
    case CL_MEM_OBJECT_IMAGE1D:
        return 1;
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        bounds[0] = (struct bound){"width", "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", limits->image_buffer};
        return 1;
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        bounds[1] = layers;
        return 2;
    case CL_MEM_OBJECT_IMAGE2D:
        return 2;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        bounds[2] = layers;
        return 3;
    case CL_MEM_OBJECT_IMAGE3D:
        bounds[0] = (struct bound){"width", "CL_DEVICE_IMAGE3D_MAX_WIDTH", limits->image3d_width};
        bounds[1] = (struct bound){"height", "CL_DEVICE_IMAGE3D_MAX_HEIGHT", limits->image3d_height};
        bounds[2] = (struct bound){"depth", "CL_DEVICE_IMAGE3D_MAX_DEPTH", limits->image3d_depth};
        return 3;
    default:
        return 0;
    }
}

static struct site creation_of(const struct memory *image)
{
    return image ? (struct site){.call = image->object.call, .stack = image->object.created}
                 : (struct site){0};
}

static void check_extent(struct checker *checker, const struct image_shape *shape, const struct memory *image)
{
    struct bound bounds[3];
    unsigned count = bounds_for(shape->type, checker->limits, bounds);
    for (unsigned i = 0; i < count; i++) {
        if (shape->extent[i] && (!bounds[i].limit || shape->extent[i] <= bounds[i].limit))
            continue;
        /* NVIDIA creates images beyond its limits. PoCL refuses them with a code of its own. */
        bool own_code =
            !image && (checker->failure == CL_INVALID_OPERATION || checker->failure == CL_INVALID_VALUE ||
                       checker->failure == CL_INVALID_IMAGE_DESCRIPTOR);
        /* An imported image may take its size from the storage. */
        struct violation violation = {RULE_IMAGE_SIZE, shape->extent[i] ? SEVERITY_WARNING : SEVERITY_ERROR,
                                      own_code ? checker->failure : CL_INVALID_IMAGE_SIZE,
                                      EXHAUSTS | (shape->extent[i] ? ONCE_ANSWERED : ONLY_IF_REFUSED),
                                      creation_of(image)};
        struct finding *finding = checker_raise(checker, violation);
        finding_say(finding, "an image of %s has a %s of %zu; %s allows 1 to %" PRIu64 " (%s)",
                    phrase_sizes(shape->extent, count).string, bounds[i].what, shape->extent[i],
                    checker_device(checker).string, bounds[i].limit, bounds[i].query);
        return;
    }
}

void check_image_in_use(struct checker *checker, const struct memory *image)
{
    check_extent(checker, &image->image[0].shape, image);
}

void check_image_size(struct checker *checker, const struct image_shape *shape)
{
    if (checker->limits->images == SUPPORT_NO) {
        struct finding *finding =
            checker_raise(checker, (struct violation){RULE_IMAGE_FORMAT, SEVERITY_WARNING,
                                                      CL_INVALID_OPERATION, ONCE_ANSWERED});
        finding_say(finding, "%s supports no images at all (CL_DEVICE_IMAGE_SUPPORT)",
                    checker_device(checker).string);
        finding_next(finding, "use a buffer on such devices");
        return;
    }
    check_extent(checker, shape, NULL);
}

bool check_format_listed(const struct format_list *formats, cl_image_format format)
{
    for (cl_uint i = 0; i < formats->count; i++)
        if (memcmp(&formats->at[i], &format, sizeof format) == 0)
            return true;
    return !formats->known;
}

/* Lower is nearer. The best keeps the data type, and has room for all the channels. */
static size_t format_distance(cl_image_format wanted, cl_image_format offered)
{
    size_t have = memory_pixel_bytes((cl_image_format){offered.image_channel_order, CL_UNORM_INT8});
    size_t need = memory_pixel_bytes((cl_image_format){wanted.image_channel_order, CL_UNORM_INT8});
    size_t distance = have < need ? 100 : 4 * (have - need);
    if (offered.image_channel_order != wanted.image_channel_order)
        distance += offered.image_channel_order == CL_RGBA ? 1 : 2;
    if (offered.image_channel_data_type != wanted.image_channel_data_type)
        distance +=
            20 +
            (memory_pixel_bytes(offered) < memory_pixel_bytes(wanted) ? 40 : memory_pixel_bytes(offered));
    return distance;
}

static void suggest_formats(struct finding *finding, cl_image_format format,
                            const struct format_list *formats)
{
    size_t floor = 0;
    strbuf_add(&finding->details,
               formats->count ? "the nearest supported formats:" : "no format is supported for this use");
    for (unsigned shown = 0; shown < FORMATS_SUGGESTED && shown < formats->count; shown++) {
        size_t best = SIZE_MAX;
        for (size_t i = 0; i < formats->count; i++) {
            size_t rank = format_distance(format, formats->at[i]) * COUNT_OF(formats->at) + i;
            best = rank >= floor && rank < best ? rank : best;
        }
        strbuf_printf(&finding->details, "%s %s", shown ? "," : "",
                      names_format(formats->at[best % COUNT_OF(formats->at)]).string);
        floor = best + 1;
    }
    strbuf_append(&finding->details, "", 1);
}

void check_image_format(struct checker *checker, cl_image_format format, const struct format_list *formats,
                        const struct memory *image)
{
    /* CL_RGB with 8-bit channels is no valid pair, which some drivers say instead. PoCL has a code of its
     * own. */
    bool called_invalid =
        checker->failure == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR ||
        (!image && (checker->failure == CL_INVALID_VALUE || checker->failure == CL_INVALID_OPERATION));
    struct violation violation = {RULE_IMAGE_FORMAT, SEVERITY_WARNING,
                                  called_invalid ? checker->failure : CL_IMAGE_FORMAT_NOT_SUPPORTED,
                                  .flags = EXHAUSTS | (image ? MAY_CRASH : ONCE_ANSWERED)};
    /* Drivers list a vendor's formats, such as NV12, only for some flags. */
    if (format.image_channel_order >= FIRST_VENDOR_VALUE)
        violation.flags |= ONLY_IF_REFUSED;
    violation.culprit = creation_of(image);
    struct finding *finding = checker_raise(checker, violation);
    if (!finding)
        return;
    finding_say(finding, "%s does not support the image format %s", checker_device(checker).string,
                names_format(format).string);
    suggest_formats(finding, format, formats);
    if (image)
        finding_detail(finding, "the driver created %s without complaint",
                       object_describe(&image->object).string);
}
