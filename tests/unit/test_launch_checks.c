#include "fixtures.h"

#include "base/thread.h"

static const char *work_says(struct fixture *fixture, cl_int failure, struct work work)
{
    fixture->launch.work = work;
    return SAYS(fixture, failure, check_work, &fixture->launch);
}

static struct work grid(size_t global, size_t x, size_t y, size_t z)
{
    return (struct work){3, true, true, false, {global, y, z}, {x, y, z}};
}

TEST(a_group_may_fill_the_device_and_no_more)
{
    struct fixture *fixture = fixture_new();
    assert_string_equal(work_says(fixture, 0, grid(1024, 4, 4, 64)), "");
    assert_contains(work_says(fixture, 0, grid(1025, 205, 5, 1)),
                    "groups of 1025 work-items; Card allows 1024");
    assert_contains(work_says(fixture, 0, grid(1, 1, 1, 65)), "65 in dimension 2; Card allows 64");
}

TEST(a_product_of_sizes_does_not_wrap)
{
    struct fixture *fixture = fixture_new();
    size_t huge = (size_t)1 << 32;
    memset(fixture->device.limits.work_items, 0, sizeof fixture->device.limits.work_items);
    assert_contains(work_says(fixture, CL_INVALID_WORK_GROUP_SIZE, grid(huge, huge, huge, 1)),
                    "error[work-group-size]");
}

TEST(the_kernels_own_limit_is_a_warning_until_the_driver_refuses)
{
    struct fixture *fixture = fixture_new();
    fixture->facts.work_group = 256;
    assert_string_equal(work_says(fixture, 0, grid(1024, 256, 1, 1)), "");
    assert_contains(work_says(fixture, 0, grid(1024, 512, 1, 1)), "warning[work-group-size]");
    assert_contains(work_says(fixture, CL_OUT_OF_RESOURCES, grid(1024, 512, 1, 1)), "error[work-group-size]");
    assert_string_equal(work_says(fixture, CL_INVALID_EVENT_WAIT_LIST, grid(1024, 512, 1, 1)), "");
}

TEST(a_required_group_size)
{
    struct fixture *fixture = fixture_new();
    memcpy(fixture->facts.required_group, (size_t[]){64, 1, 1}, sizeof fixture->facts.required_group);
    assert_string_equal(work_says(fixture, 0, (struct work){1, true, true, false, {128}, {64}}), "");
    assert_contains(work_says(fixture, 0, grid(128, 32, 2, 1)), "reqd_work_group_size 64 x 1 x 1");
}

TEST(an_uneven_last_group_is_wrong_only_where_it_is_known_to_be)
{
    struct fixture *fixture = fixture_new();
    assert_string_equal(work_says(fixture, 0, grid(1000, 64, 1, 1)), "");
    assert_contains(work_says(fixture, CL_INVALID_WORK_GROUP_SIZE, grid(1000, 64, 1, 1)), "up to 1024");
    fixture->kernel->non_uniform = SUPPORT_NO;
    assert_contains(work_says(fixture, 0, grid(1000, 48, 1, 1)), "up to 1008");
    assert_string_equal(work_says(fixture, 0, grid(1008, 48, 1, 1)), "");
}

TEST(dimensions_offsets_and_empty_launches)
{
    struct fixture *fixture = fixture_new();
    assert_contains(work_says(fixture, 0, (struct work){0}), "0 dimensions");
    assert_contains(work_says(fixture, 0, (struct work){4}), "4 dimensions");
    assert_contains(work_says(fixture, 0, (struct work){1, true, false, true, {2}, .offset = {SIZE_MAX - 1}}),
                    "an offset of");
    assert_string_equal(work_says(fixture, 0, (struct work){1, true}), "");
    fixture->device.limits.version = 120;
    fixture->device.limits.address_bits = 32;
    assert_contains(work_says(fixture, 0, (struct work){1, true}), "no work-items");
    assert_contains(work_says(fixture, 0, grid((size_t)1 << 32, 1, 1, 1)), "counts only to 4294967295");
}

TEST(a_device_from_a_file_gives_warnings_in_its_own_name)
{
    struct fixture *fixture = fixture_new();
    limits_from_file = (struct limits_list){1, {{"Small Card", true, .work_group = 256}}};
    fixture->launch.work = grid(1024, 512, 1, 1);
    struct checker *checker = fixture_begin(fixture, 0);
    EACH_LIMITS (checker, &fixture->device.limits)
        check_work(checker, &fixture->launch);
    const char *said = fixture_end(fixture);
    assert_contains(said, "warning[work-group-size]");
    assert_contains(said, "Small Card (from CLBLAME_LIMITS) allows 256");
    assert_int_equal(report_total(SEVERITY_WARNING) + report_total(SEVERITY_ERROR), 1);
}

TEST(local_memory_blames_the_largest_argument_or_the_build)
{
    struct fixture *fixture = fixture_new();
    fixture_argument(fixture, DECLARED_LOCAL, "float*", PASSED_LOCAL, 1000, NULL);
    struct argument *largest = fixture_argument(fixture, DECLARED_LOCAL, "float*", PASSED_LOCAL, 40000, NULL);
    assert_string_equal(SAYS(fixture, 0, check_resources, &fixture->launch), "");
    fixture->facts.local_memory = 9000;
    assert_contains(SAYS(fixture, 0, check_resources, &fixture->launch),
                    "clSetKernelArg\n    #0 set  app.py:101");
    fixture->facts.local_memory = 50000;
    assert_contains(SAYS(fixture, 0, check_resources, &fixture->launch),
                    "clBuildProgram\n    #0 build  app.py:80");
    fixture->facts.local_memory = 0;
    largest->size = SIZE_MAX;
    assert_contains(SAYS(fixture, 0, check_resources, &fixture->launch), "[local-memory]");
}

TEST(local_memory_at_the_very_limit_explains_a_refusal)
{
    struct fixture *fixture = fixture_new();
    fixture_argument(fixture, DECLARED_LOCAL, "float*", PASSED_LOCAL, 49152, NULL);
    assert_lacks(SAYS(fixture, 0, check_resources, &fixture->launch), "error");
    assert_contains(SAYS(fixture, CL_OUT_OF_RESOURCES, check_resources, &fixture->launch),
                    "error[local-memory]");
}

TEST(private_memory_is_a_guess_below_the_known_limit)
{
    struct fixture *fixture = fixture_new();
    fixture->facts.private_memory = 100000;
    assert_string_equal(SAYS(fixture, 0, check_private_memory, &fixture->launch), "");
    assert_contains(SAYS(fixture, CL_OUT_OF_RESOURCES, check_private_memory, &fixture->launch), "(likely)");
    fixture->facts.private_memory = 600000;
    assert_contains(SAYS(fixture, 0, check_private_memory, &fixture->launch), "warning[private-memory]");
}

TEST(constant_buffers_images_and_the_total_size_of_arguments)
{
    struct fixture *fixture = fixture_new();
    struct memory *table = fixture_buffer(fixture, 65536);
    fixture_argument(fixture, DECLARED_CONSTANT, "int*", 0, 0, table);
    for (int i = 0; i < 2; i++)
        fixture_argument(fixture, DECLARED_IMAGE, "image2d_t", 0, 0, fixture_image(fixture, 4, 4));
    assert_string_equal(SAYS(fixture, 0, check_resources, &fixture->launch), "");
    table->size++;
    fixture_argument(fixture, DECLARED_IMAGE, "image2d_t", 0, 0, fixture_image(fixture, 4, 4));
    fixture_argument(fixture, DECLARED_VALUE, "struct big", PASSED_VALUE, 1000, NULL);
    const char *said = SAYS(fixture, 0, check_resources, &fixture->launch);
    assert_contains(said, "has 65537 bytes; Card allows 65536 bytes");
    assert_contains(said, "argument 3 \"p\" is the first one too many");
    assert_contains(said, "take 1032 bytes; Card allows 1024 bytes");
}

static const char *setting_says(struct fixture *fixture, unsigned index, size_t size, struct memory *memory)
{
    struct setting setting = {fixture->kernel, index, size, "a value.", memory, (struct object *)memory};
    return SAYS(fixture, 0, check_setting, &setting);
}

TEST(a_setting_must_suit_its_declaration)
{
    struct fixture *fixture = fixture_new();
    struct memory *buffer = fixture_buffer(fixture, 16), *image = fixture_image(fixture, 2, 2);
    fixture_argument(fixture, DECLARED_VALUE, "float3", PASSED_NOTHING, 0, NULL);
    fixture_argument(fixture, DECLARED_GLOBAL, "float*", PASSED_NOTHING, 0, NULL);
    fixture_argument(fixture, DECLARED_LOCAL, "float*", PASSED_NOTHING, 0, NULL);
    fixture_argument(fixture, DECLARED_UNKNOWN, "", PASSED_NOTHING, 0, NULL);
    assert_string_equal(setting_says(fixture, 0, 16, NULL), "");
    assert_contains(setting_says(fixture, 0, 12, NULL), "takes 16 bytes, but was given 12 bytes");
    assert_contains(setting_says(fixture, 0, 8, buffer), "but was given buffer 1");
    assert_string_equal(setting_says(fixture, 1, 8, buffer), "");
    assert_string_equal(setting_says(fixture, 1, 8, NULL), "");
    assert_contains(setting_says(fixture, 1, 8, image), "needs a buffer, but was given image 1");
    assert_contains(setting_says(fixture, 2, 8, NULL), "is local memory, but was given a value");
    assert_string_equal(setting_says(fixture, 3, 3, NULL), "");
    assert_contains(setting_says(fixture, 4, 4, NULL), "the kernel has 4 arguments");
    buffer->object.context = fixture_new()->context;
    assert_contains(setting_says(fixture, 1, 8, buffer), "but the kernel belongs to context 1");
}

TEST(arguments_that_are_unset_released_or_another_threads)
{
    struct fixture *fixture = fixture_new();
    struct memory *buffer = fixture_buffer(fixture, 16);
    fixture_argument(fixture, DECLARED_GLOBAL, "int*", 0, 0, buffer);
    struct argument *value = fixture_argument(fixture, DECLARED_VALUE, "int", PASSED_NOTHING, 0, NULL);
    assert_contains(SAYS(fixture, 0, check_arguments, &fixture->launch),
                    "argument 1 \"p\" of kernel \"work\" was never");
    value->passed = PASSED_VALUE;
    value->displaced = thread_number() + 1;
    assert_string_equal(SAYS(fixture, 0, check_arguments, &fixture->launch), "");
    value->displaced = thread_number();
    assert_contains(SAYS(fixture, 0, check_arguments, &fixture->launch), "warning[kernel-race]");
    value->displaced = 0;
    buffer->object.references = 0;
    buffer->object.released = unit_stack("release", 75, NULL);
    assert_string_equal(SAYS(fixture, 0, check_arguments, &fixture->launch), "");
    buffer->object.retired = true;
    const char *said = SAYS(fixture, 0, check_arguments, &fixture->launch);
    assert_contains(said, "released by clReleaseMemObject\n    #0 release  app.py:75");
    assert_contains(said, "app.py:70");
    assert_contains(said, "app.py:90");
}

TEST(an_input_counts_as_written_by_the_byte)
{
    struct fixture *fixture = fixture_new();
    struct memory *whole = fixture_buffer(fixture, 2048);
    fixture_argument(fixture, DECLARED_CONSTANT, "int*", 0, 0,
                     fixture_sub_buffer(fixture, whole, 1024, 1024));
    memory_note_written(whole, 0, 1024);
    assert_contains(SAYS(fixture, 0, check_inputs, &fixture->launch), "warning[unwritten-buffer]");
    fixture->launch.blocked = true;
    assert_string_equal(SAYS(fixture, 0, check_inputs, &fixture->launch), "");
    fixture->launch.blocked = false;
    memory_note_written(whole, 1024, 1025);
    assert_string_equal(SAYS(fixture, 0, check_inputs, &fixture->launch), "");
}

TEST(a_read_only_buffer_that_is_a_kernels_only_output_is_warned_of_once)
{
    struct fixture *fixture = fixture_new();
    struct memory *cleared = fixture_buffer(fixture, 64), *input = fixture_buffer(fixture, 64);
    cleared->flags = input->flags = CL_MEM_READ_ONLY;
    fixture_argument(fixture, DECLARED_GLOBAL, "int*", 0, 0, cleared);
    assert_contains(SAYS(fixture, 0, check_inputs, &fixture->launch), "seems to be an output");
    launch_note_writes(&fixture->launch);
    assert_string_equal(SAYS(fixture, 0, check_inputs, &fixture->launch), "");

    fixture_argument(fixture, DECLARED_GLOBAL, "int*", 0, 0, input);
    fixture_argument(fixture, DECLARED_GLOBAL, "int*", 0, 0, fixture_buffer(fixture, 64));
    launch_note_writes(&fixture->launch);
    assert_int_equal(memory_written_bytes(input), 0);
}

TEST(only_a_map_that_overlaps_bars_a_launch)
{
    struct fixture *fixture = fixture_new();
    struct memory *whole = fixture_buffer(fixture, 2048);
    fixture_argument(fixture, DECLARED_GLOBAL, "int*", 0, 0, fixture_sub_buffer(fixture, whole, 1024, 1024));
    memory_note_mapped(whole, (struct mapped_range){"beside", 0, 1024, "clEnqueueMapBuffer"});
    assert_string_equal(SAYS(fixture, 0, check_inputs, &fixture->launch), "");
    memory_note_mapped(whole, (struct mapped_range){fixture, 1000, 1025, "clEnqueueMapBuffer"});
    assert_contains(SAYS(fixture, 0, check_inputs, &fixture->launch), "still mapped for writing");
    memory_note_unmapped(whole, fixture);
    assert_string_equal(SAYS(fixture, 0, check_inputs, &fixture->launch), "");
}
