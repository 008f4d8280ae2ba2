/* Launches of programs that were made in each of the ways that OpenCL has. */
#include "stage.h"

static const char plain[] = "kernel void work(global uint *out) { out[get_global_id(0)] += 5; }\n";

static cl_program from_source(const char *source)
{
    cl_int code;
    cl_program program = clCreateProgramWithSource(probe.context, 1, &source, NULL, &code);
    probe_check(code, "clCreateProgramWithSource");
    return program;
}

static cl_program compiled(const char *source, const char *options, const char *name, const char *header)
{
    cl_program program = from_source(source), headers[] = {name ? from_source(header) : NULL};
    CHECK(clCompileProgram(program, 1, &probe.device, options, name != NULL, name ? headers : NULL,
                           name ? &name : NULL, NULL, NULL));
    if (name)
        CHECK(clReleaseProgram(headers[0]));
    return program;
}

static cl_program linked(const char *options, cl_uint count, const cl_program *inputs)
{
    cl_int code;
    cl_program program =
        clLinkProgram(probe.context, 1, &probe.device, options, count, inputs, NULL, NULL, &code);
    probe_check(code, "clLinkProgram");
    for (cl_uint i = 0; i < count; i++)
        CHECK(clReleaseProgram(inputs[i]));
    return program;
}

/* The test supplies the source and the options. */
static void given(void)
{
    const char *source = getenv("STAGE_SOURCE");
    cl_program program = probe_program(source ? source : plain, getenv("STAGE_OPTIONS"));
    stage_launch(probe.queue, stage_kernel_of(program), NULL);
}

static void link_library(void)
{
    cl_program helper = compiled("uint scaled(uint x) { return x * FACTOR; }\n", "-DFACTOR=11", NULL, NULL);
    cl_program inputs[] = {
        compiled("#include \"lib/scaled.h\"\n"
                 "kernel void work(global uint *out) { out[get_global_id(0)] += scaled(STEP); }\n",
                 NULL, "lib/scaled.h", "#define STEP 3\nuint scaled(uint x);\n"),
        linked("-create-library", 1, &helper)};
    stage_launch(probe.queue, stage_kernel_of(linked(NULL, 2, inputs)), NULL);
}

static void from_binary(void)
{
    cl_program first = probe_program(plain, NULL);
    size_t size;
    CHECK(clGetProgramInfo(first, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *bytes = malloc(size);
    CHECK(clGetProgramInfo(first, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    cl_int code;
    cl_program program = clCreateProgramWithBinary(probe.context, 1, &probe.device, &size,
                                                   (const unsigned char **)&bytes, NULL, &code);
    probe_check(code, "clCreateProgramWithBinary");
    free(bytes);
    CHECK(clBuildProgram(program, 1, &probe.device, NULL, NULL, NULL));
    stage_launch(probe.queue, stage_kernel_of(program), NULL);
}

int main(int argc, char **argv)
{
    static const struct stage_variant variants[] = {
        {"given", given}, {"linked", link_library}, {"binary", from_binary}, {0}};
    return stage_main(argc, argv, variants);
}
