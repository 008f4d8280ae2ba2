#include "fixtures.h"

struct fixture *fixture_new(void)
{
    struct fixture *fixture = unit_alloc(sizeof *fixture);
    fixture->context = unit_alloc(sizeof *fixture->context);
    fixture->context->object = (struct object){.kind = KIND_CONTEXT, .number = 1, .references = 1};
    fixture->device.limits = (struct limits){"Card",
                                             .version = 300,
                                             .work_items = {1024, 1024, 64},
                                             .allocation = 1000000,
                                             .local_memory = 49152,
                                             .constant_buffer = 65536,
                                             .parameter_bytes = 1024,
                                             .work_group = 1024,
                                             .dimensions = 3,
                                             .address_bits = 64,
                                             .base_alignment_bits = 1024,
                                             .read_images = 2,
                                             .image2d_width = 4096,
                                             .image2d_height = 2048};
    fixture->queue.device = &fixture->device;
    fixture->program.built = unit_stack("build", 80, NULL);
    fixture->signature =
        unit_alloc(sizeof(struct signature) + FIXTURE_ARGUMENTS * sizeof(struct declaration));
    fixture->signature->name = "work";
    fixture->kernel = unit_alloc(sizeof *fixture->kernel);
    fixture->kernel->object.context = fixture->context;
    fixture->kernel->program = &fixture->program;
    fixture->kernel->signature = fixture->signature;
    fixture->here.stack = unit_stack("launch", 90, NULL);
    fixture->launch = (struct launch){.call = "clEnqueueNDRangeKernel",
                                      .number = 1,
                                      .here = &fixture->here,
                                      .queue = &fixture->queue,
                                      .kernel = fixture->kernel,
                                      .facts = &fixture->facts,
                                      .work = {1, .has_global = true, .global = {1024}},
                                      .arguments = fixture->arguments};
    return fixture;
}

struct argument *fixture_argument(struct fixture *fixture, enum declared kind, const char *type,
                                  enum passed passed, size_t size, struct memory *object)
{
    unsigned index = fixture->signature->count++;
    assert_in_range(index, 0, FIXTURE_ARGUMENTS - 1);
    bool read_only = kind == DECLARED_CONSTANT || kind == DECLARED_IMAGE;
    fixture->signature->at[index] =
        (struct declaration){kind, "p", type, signature_type_size(type), read_only};
    fixture->arguments[index] = (struct argument){.passed = object ? PASSED_OBJECT : passed,
                                                  .size = object ? sizeof(cl_mem) : size,
                                                  .object = (struct object *)object,
                                                  .stack = unit_stack("set", 100 + (int)index, NULL)};
    return &fixture->arguments[index];
}

struct memory *fixture_buffer(struct fixture *fixture, uint64_t size)
{
    struct memory *memory = unit_alloc(sizeof *memory + sizeof *memory->image);
    memory->object = (struct object){.handle = memory,
                                     .kind = KIND_BUFFER,
                                     .number = 1,
                                     .context = fixture->context,
                                     .call = "clCreateBuffer",
                                     .created = unit_stack("create", 70, NULL),
                                     .references = 1};
    memory->size = size;
    memory->root = memory;
    memory->written_start = UINT64_MAX;
    return memory;
}

struct memory *fixture_sub_buffer(struct fixture *fixture, struct memory *parent, uint64_t offset,
                                  uint64_t size)
{
    struct memory *memory = fixture_buffer(fixture, size);
    memory->root = parent;
    memory->offset = offset;
    return memory;
}

struct memory *fixture_image(struct fixture *fixture, size_t width, size_t height)
{
    struct memory *memory = fixture_buffer(fixture, width * height * 4);
    memory->object.kind = KIND_IMAGE;
    memory->image->shape =
        (struct image_shape){CL_MEM_OBJECT_IMAGE2D, {CL_RGBA, CL_UNORM_INT8}, {width, height, 1}, 4};
    return memory;
}

struct checker *fixture_begin(struct fixture *fixture, cl_int failure)
{
    report_reset();
    fixture->checker = (struct checker){"clCall", &fixture->here, &fixture->device.limits, failure};
    return &fixture->checker;
}

const char *fixture_end(struct fixture *fixture)
{
    checker_finish(&fixture->checker);
    report_file(fixture->checker.best);
    return unit_log();
}
