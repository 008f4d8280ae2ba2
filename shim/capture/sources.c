#include "capture/sources.h"

#include "capture/includes.h"
#include "common/heap.h"

enum { DEEPEST_LINK = 16 };

struct sources {
    struct replay_writer *writer;
    struct includes includes;
    unsigned parts, headers; /* so far */
};

static bool has_source(const struct program *program, unsigned depth)
{
    if (!program || depth > DEEPEST_LINK)
        return false;
    bool whole = program->made_from == FROM_SOURCE ? !program->source.cut
                                                   : program->made_from == FROM_LINK && program->part_count;
    for (unsigned i = 0; whole && i < program->part_count; i++)
        whole = has_source(program->parts[i].program, depth + 1);
    return whole;
}

/* The program's own -I folders stay, for the files that could not be copied. */
static void add_options(struct replay_writer *writer, const struct program *program, bool has_includes)
{
    struct strbuf given = {0};
    strbuf_printf(&given, "%s%s", has_includes ? "-I . " : "", strbuf_string(&program->options));
    if (given.cut || program->options.cut)
        replay_fail(writer, "out of memory");
    replay_literal(writer, program->null_options && !has_includes ? NULL : strbuf_string(&given));
    strbuf_free(&given);
}

static void add_built(struct sources *sources, const struct program *program)
{
    struct replay_writer *writer = sources->writer;
    includes_begin(&sources->includes, program);
    includes_write(&sources->includes, writer, "kernel.cl", &program->source);
    replay_list_file(writer, "kernel.cl", "the source");
    bool has_includes = includes_end(&sources->includes, writer);
    replay_code(writer, "    cl_program program = build(source(\"kernel.cl\"), ");
    add_options(writer, program, has_includes);
    replay_code(writer, ");\n");
}

static void add_headers(struct sources *sources, const struct program *program, const char *variable)
{
    struct replay_writer *writer = sources->writer;
    replay_code(writer, "    struct header %s_headers[] = {\n", variable);
    for (unsigned i = 0; i < program->part_count; i++) {
        const struct program_part *part = &program->parts[i];
        const char *include_name = part->include_name ? part->include_name : "";
        struct phrase file = phrase_printf("header-%u.h", ++sources->headers);
        includes_write(&sources->includes, writer, file.string, &part->program->source);
        replay_list_file(writer, file.string, "the header that the compiler knows as %s", include_name);
        replay_code(writer, "        {\"%s\", ", file.string);
        replay_literal(writer, include_name);
        replay_code(writer, "},\n");
    }
    replay_code(writer, "    };\n");
}

static void add_compiled(struct sources *sources, const struct program *program, const char *variable,
                         unsigned number)
{
    struct replay_writer *writer = sources->writer;
    struct phrase file = phrase_printf("source-%u.cl", number),
                  headers = phrase_printf("%s_headers", variable);
    includes_begin(&sources->includes, program);
    includes_write(&sources->includes, writer, file.string, &program->source);
    replay_list_file(writer, file.string, "a source that is compiled, then linked");
    if (program->part_count)
        add_headers(sources, program, variable);
    bool has_includes = includes_end(&sources->includes, writer);
    replay_code(writer, "    cl_program %s = compile(source(\"%s\"), ", variable, file.string);
    add_options(writer, program, has_includes);
    replay_code(writer, ", %u, %s);\n", program->part_count, program->part_count ? headers.string : "NULL");
}

static void add_linked(struct sources *sources, const struct program *program, const char *variable)
{
    unsigned first = sources->parts + 1;
    sources->parts += program->part_count;
    for (unsigned i = 0; i < program->part_count; i++) {
        const struct program *input = program->parts[i].program;
        struct phrase part = phrase_printf("part_%u", first + i);
        if (input->made_from == FROM_LINK)
            add_linked(sources, input, part.string);
        else
            add_compiled(sources, input, part.string, first + i);
    }
    replay_code(sources->writer, "    cl_program %s = link_parts(", variable);
    add_options(sources->writer, program, false);
    replay_code(sources->writer, ", %u, (cl_program[]){", program->part_count);
    for (unsigned i = 0; i < program->part_count; i++)
        replay_code(sources->writer, "%spart_%u", i ? ", " : "", first + i);
    replay_code(sources->writer, "});\n");
}

/* Some drivers write to every entry of CL_PROGRAM_BINARIES, so all the binaries get room. */
static const char *write_binary(struct replay_writer *writer, cl_program program, cl_uint count,
                                cl_device_id *devices, size_t *sizes, char **binaries)
{
    static const char no_binary[] = "its program has no source that clblame saw, and the driver gives no "
                                    "binary of it";
    const struct driver *driver = writer->driver;
    if (driver->clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof *devices, devices, NULL) ||
        driver->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL))
        return no_binary;
    cl_uint chosen = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (devices[i] == writer->launch->queue->device_handle)
            chosen = i;
        if (!(binaries[i] = heap_alloc(sizes[i] + 1)))
            return "out of memory";
    }
    if (!sizes[chosen] ||
        driver->clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL))
        return no_binary;
    return folder_write(&writer->folder, "program.bin", binaries[chosen], sizes[chosen]);
}

static void add_binary(struct replay_writer *writer, const struct program *program)
{
    cl_uint count = 1;
    writer->driver->clGetProgramInfo(program->object.handle, CL_PROGRAM_NUM_DEVICES, sizeof count, &count,
                                     NULL);
    cl_device_id *devices = heap_alloc(count * sizeof *devices);
    size_t *sizes = heap_alloc(count * sizeof *sizes);
    char **binaries = heap_alloc(count * sizeof *binaries);
    replay_fail(writer, count && devices && sizes && binaries
                            ? write_binary(writer, program->object.handle, count, devices, sizes, binaries)
                            : "out of memory");
    for (cl_uint i = 0; binaries && i < count; i++)
        heap_free(binaries[i]);
    heap_free(binaries);
    heap_free(sizes);
    heap_free(devices);

    replay_list_file(writer, "program.bin", "the driver's binary of the program");
    replay_gap(writer,
               "the source, since the program came from a binary or from IL. The replay loads the "
               "driver's binary, so it needs the same device and driver, and Oclgrind cannot run it. "
               "If the binary came from a cache, capture again with the cache off (PYOPENCL_NO_CACHE=1, "
               "OPENCV_OPENCL_CACHE_ENABLE=0)");
    replay_code(writer, "    cl_program program = build(binary(\"program.bin\"), ");
    if (program->made_from == FROM_LINK)
        replay_literal(writer, NULL);
    else
        add_options(writer, program, false);
    replay_code(writer, ");\n");
}

void sources_capture(struct replay_writer *writer)
{
    const struct program *program = writer->launch->kernel->program;
    struct sources sources = {writer};
    if (program->made_from == FROM_BUILT_IN)
        replay_fail(writer, "its kernel is built into the device, and has neither source nor binary");
    else if (!has_source(program, 0))
        add_binary(writer, program);
    else if (program->made_from == FROM_LINK)
        add_linked(&sources, program, "program");
    else
        add_built(&sources, program);
}
