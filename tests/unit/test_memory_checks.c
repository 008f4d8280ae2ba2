#include "fixtures.h"

#include "common/hash_map.h"

#include <sys/mman.h>
#include <unistd.h>

static struct transfer copy_of(struct memory *source, size_t from, struct memory *target, size_t to,
                               size_t size)
{
    return (struct transfer){{true, source, {from}}, {true, target, {to}}, .region = {size, 1, 1}};
}

static const char *transfer_says(struct fixture *fixture, struct transfer transfer)
{
    return SAYS(fixture, 0, check_transfer, &transfer);
}

TEST(a_transfer_may_reach_the_last_byte_and_no_further)
{
    struct fixture *fixture = fixture_new();
    struct memory *small = fixture_buffer(fixture, 100), *large = fixture_buffer(fixture, 1000);
    assert_string_equal(transfer_says(fixture, copy_of(large, 0, small, 60, 40)), "");
    assert_contains(transfer_says(fixture, copy_of(large, 0, small, 60, 41)),
                    "a write of 41 bytes at offset 60 ends 1 byte past");
    assert_contains(transfer_says(fixture, copy_of(small, SIZE_MAX - 3, large, 0, 8)), "a read of 8 bytes");
    assert_string_equal(transfer_says(fixture, copy_of(NULL, SIZE_MAX, large, 0, 8)), "");
}

TEST(the_last_row_of_a_box_needs_no_padding)
{
    struct fixture *fixture = fixture_new();
    struct transfer box = {{true, fixture_buffer(fixture, 2 * 64 + 10), .row = 64},
                           {true, fixture_buffer(fixture, 30)},
                           true,
                           {10, 3, 1}};
    assert_string_equal(transfer_says(fixture, box), "");
    box.source.origin[0] = 1;
    assert_contains(transfer_says(fixture, box), "row pitch 64");
}

TEST(an_image_is_measured_in_pixels_and_its_buffer_in_bytes)
{
    struct fixture *fixture = fixture_new();
    struct transfer box = {
        {true, fixture_image(fixture, 8, 4)}, {true, fixture_buffer(fixture, 128)}, true, {8, 4, 1}};
    assert_string_equal(transfer_says(fixture, box), "");
    box.target.origin[0] = 4;
    assert_contains(transfer_says(fixture, box), "ends 4 bytes past the end of buffer 1");
    box.source.origin[1] = 1;
    assert_contains(transfer_says(fixture, box), "does not fit in image 1, of 8 x 4 x 1 pixels");
}

TEST(overlap_shows_through_sub_buffers)
{
    struct fixture *fixture = fixture_new();
    struct memory *whole = fixture_buffer(fixture, 1000),
                  *part = fixture_sub_buffer(fixture, whole, 500, 500);
    assert_string_equal(transfer_says(fixture, copy_of(whole, 400, part, 0, 100)), "");
    assert_contains(transfer_says(fixture, copy_of(whole, 401, part, 0, 100)), "overlaps itself");
}

/* Marks the bytes of one side, and returns whether any was marked already. */
static bool paint(char *bytes, const struct transfer *box, const struct side *side)
{
    bool painted = false;
    for (size_t z = 0; z < box->region[2]; z++)
        for (size_t y = 0; y < box->region[1]; y++)
            for (size_t x = 0; x < box->region[0]; x++)
                painted |= bytes[side->origin[0] + z * side->slice + y * side->row + x]++;
    return painted;
}

TEST(overlap_of_boxes_agrees_with_painting_their_bytes)
{
    struct fixture *fixture = fixture_new();
    struct memory *buffer = fixture_buffer(fixture, 1000);
    unsigned overlaps = 0;
    for (uint64_t round = 0, dice = 1; round < 3000; round++) {
        size_t roll[7];
        for (size_t i = 0; i < COUNT_OF(roll); i++)
            roll[i] = (dice = hash_mix(dice, round)) >> 40;
        struct transfer box = {.boxed = true, .region = {1 + roll[0] % 4, 1 + roll[1] % 3, 1 + roll[2] % 3}};
        size_t row = box.region[0] + roll[3] % 6, slice = row * (box.region[1] + roll[4] % 3);
        box.source = (struct side){true, buffer, {roll[5] % 60}, row, slice};
        box.target = (struct side){true, buffer, {roll[6] % 60}, row, slice};
        char bytes[1000] = {0};
        paint(bytes, &box, &box.source);
        bool overlap = paint(bytes, &box, &box.target);
        assert_int_equal(strstr(transfer_says(fixture, box), "overlaps itself") != NULL, overlap);
        overlaps += overlap;
    }
    assert_in_range(overlaps, 300, 2700);
}

TEST(host_memory_is_judged_without_touching_it)
{
    struct fixture *fixture = fixture_new();
    size_t page = getpagesize();
    char *pages = mmap(NULL, 3 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(munmap(pages + page, page), 0);
    assert_string_equal(SAYS(fixture, 0, check_host_use, ((struct host_use){pages, 0, page, false})), "");
    assert_contains(SAYS(fixture, 0, check_host_use, ((struct host_use){pages + page - 10, 0, 11, false})),
                    "only the first 10 bytes are mapped (proven)");
    assert_contains(SAYS(fixture, 0, check_host_use, ((struct host_use){pages, 0, 1, true})),
                    "warning[host-memory]");
    assert_contains(SAYS(fixture, 0, check_host_use, ((struct host_use){"constant", 0, 4, true})),
                    "error[host-memory]");
    assert_contains(SAYS(fixture, 0, check_host_use, ((struct host_use){NULL, 0, 4, false})),
                    "is not mapped");
}

static const char *buffer_says(struct fixture *fixture, cl_int failure, struct memory_request request)
{
    request.kind = KIND_BUFFER;
    return SAYS(fixture, failure, check_buffer_size, &request);
}

TEST(buffer_sizes)
{
    struct fixture *fixture = fixture_new();
    struct memory_request part = {.size = 100, .offset = 4, .parent = fixture_buffer(fixture, 104)};
    assert_string_equal(buffer_says(fixture, 0, (struct memory_request){.size = 1000000}), "");
    assert_contains(buffer_says(fixture, 0, (struct memory_request){.size = 1000001}),
                    "warning[buffer-size]");
    assert_contains(buffer_says(fixture, CL_INVALID_BUFFER_SIZE, (struct memory_request){0}),
                    "a size of 0 bytes");
    assert_contains(buffer_says(fixture, CL_MISALIGNED_SUB_BUFFER_OFFSET, part), "a multiple of 128 bytes");
    part.offset = UINT64_MAX;
    assert_contains(buffer_says(fixture, CL_INVALID_VALUE, part), "does not fit in buffer 1");
}

TEST(only_the_creation_that_passes_the_capacity_is_blamed)
{
    struct fixture *fixture = fixture_new();
    struct memory_usage usage = {"Card", .capacity = 1000, .bytes = 900};
    struct memory_request request = {KIND_BUFFER, 100};
    assert_string_equal(SAYS(fixture, 0, check_overcommit, &usage, &request), "");
    request.size = 101;
    assert_contains(SAYS(fixture, 0, check_overcommit, &usage, &request),
                    "to 1001 bytes; Card has 1000 bytes");
    request.flags = CL_MEM_USE_HOST_PTR;
    assert_string_equal(SAYS(fixture, 0, check_overcommit, &usage, &request), "");
    request.flags = 0;
    usage.bytes = 1001;
    assert_string_equal(SAYS(fixture, 0, check_overcommit, &usage, &request), "");
}

TEST(image_sizes_and_formats)
{
    struct fixture *fixture = fixture_new();
    assert_string_equal(SAYS(fixture, 0, check_image_size, &fixture_image(fixture, 4096, 2048)->image->shape),
                        "");
    assert_contains(SAYS(fixture, 0, check_image_size, &fixture_image(fixture, 4096, 2049)->image->shape),
                    "a height of 2049; Card allows 1 to 2048");
    struct memory *large = fixture_image(fixture, 4096, 2049);
    large->object.call = "clCreateImage";
    assert_contains(SAYS(fixture, CL_OUT_OF_RESOURCES, check_image_in_use, large), "caused by clCreateImage");
    assert_contains(
        SAYS(fixture, CL_INVALID_IMAGE_SIZE, check_image_size, &fixture_image(fixture, 0, 1)->image->shape),
        "a width of 0");

    cl_image_format rgb = {CL_RGB, CL_UNORM_INT8};
    struct format_list formats = {
        true, 3, {{CL_R, CL_UNORM_INT8}, {CL_RGBA, CL_FLOAT}, {CL_RGBA, CL_UNORM_INT8}}};
    assert_true(check_format_listed(&formats, formats.at[2]));
    assert_false(check_format_listed(&formats, rgb));
    assert_true(check_format_listed(&(struct format_list){.known = false}, rgb));
    assert_contains(SAYS(fixture, 0, check_image_format, rgb, &formats, NULL),
                    "formats: CL_RGBA/CL_UNORM_INT8, CL_RGBA/CL_FLOAT, CL_R/CL_UNORM_INT8");
}

TEST(a_large_set_is_no_leak_until_it_keeps_growing)
{
    struct allocation_site site = {"clCreateBuffer", unit_stack("create", 70, NULL), KIND_BUFFER,
                                   .live = 5000, .rounds = 1};
    check_leak(&(struct object){.made_at = &site});
    assert_string_equal(unit_log(), "");
    site.rounds = 5000;
    check_leak(&(struct object){.made_at = &site});
    assert_contains(unit_log(), "warning[leak]: this call site holds 5000 buffers");
}
