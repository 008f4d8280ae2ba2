#include "props.h"

struct scene *props_scene(void)
{
    struct scene *scene = unit_alloc(sizeof *scene);
    scene->context = unit_alloc(sizeof *scene->context);
    scene->context->object = (struct object){.kind = KIND_CONTEXT, .number = 1, .references = 1};
    scene->device.limits = (struct limits){"Card",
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
    scene->queue.device = &scene->device;
    scene->program.built = unit_stack("build", 80, NULL);
    scene->signature = unit_alloc(sizeof(struct signature) + PROPS_ARGUMENTS * sizeof(struct declaration));
    scene->signature->name = "work";
    scene->kernel = unit_alloc(sizeof *scene->kernel);
    scene->kernel->object.context = scene->context;
    scene->kernel->program = &scene->program;
    scene->kernel->signature = scene->signature;
    scene->here.stack = unit_stack("launch", 90, NULL);
    scene->launch = (struct launch){.call = "clEnqueueNDRangeKernel",
                                    .number = 1,
                                    .here = &scene->here,
                                    .queue = &scene->queue,
                                    .kernel = scene->kernel,
                                    .facts = &scene->facts,
                                    .work = {1, .has_global = true, .global = {1024}},
                                    .arguments = scene->arguments};
    return scene;
}

struct argument *props_argument(struct scene *scene, enum declared kind, const char *type, enum passed passed,
                                size_t size, struct memory *object)
{
    unsigned index = scene->signature->count++;
    assert_in_range(index, 0, PROPS_ARGUMENTS - 1);
    bool read_only = kind == DECLARED_CONSTANT || kind == DECLARED_IMAGE;
    scene->signature->at[index] = (struct declaration){kind, "p", type, signature_type_size(type), read_only};
    scene->arguments[index] = (struct argument){.passed = object ? PASSED_OBJECT : passed,
                                                .size = object ? sizeof(cl_mem) : size,
                                                .object = (struct object *)object,
                                                .stack = unit_stack("set", 100 + (int)index, NULL)};
    return &scene->arguments[index];
}

struct memory *props_buffer(struct scene *scene, uint64_t size)
{
    struct memory *memory = unit_alloc(sizeof *memory + sizeof *memory->image);
    memory->object = (struct object){.handle = memory,
                                     .kind = KIND_BUFFER,
                                     .number = 1,
                                     .context = scene->context,
                                     .call = "clCreateBuffer",
                                     .created = unit_stack("create", 70, NULL),
                                     .references = 1};
    memory->size = size;
    memory->root = memory;
    memory->written_start = UINT64_MAX;
    return memory;
}

struct memory *props_sub_buffer(struct scene *scene, struct memory *parent, uint64_t offset, uint64_t size)
{
    struct memory *memory = props_buffer(scene, size);
    memory->root = parent;
    memory->offset = offset;
    return memory;
}

struct memory *props_image(struct scene *scene, size_t width, size_t height)
{
    struct memory *memory = props_buffer(scene, width * height * 4);
    memory->object.kind = KIND_IMAGE;
    memory->image->shape =
        (struct image_shape){CL_MEM_OBJECT_IMAGE2D, {CL_RGBA, CL_UNORM_INT8}, {width, height, 1}, 4};
    return memory;
}

struct checker *props_begin(struct scene *scene, cl_int failure)
{
    report_reset();
    scene->checker = (struct checker){"clCall", &scene->here, &scene->device.limits, failure};
    return &scene->checker;
}

const char *props_end(struct scene *scene)
{
    checker_finish(&scene->checker);
    report_file(scene->checker.best);
    return unit_log();
}
