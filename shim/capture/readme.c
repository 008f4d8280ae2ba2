#include "capture/readme.h"

#include "base/process.h"
#include "stack/symbols.h"

#include <inttypes.h>

static const char usage[] =
    "THIS FOLDER HOLDS THE PROGRAM'S DATA: its kernel source, its arguments and the contents of its\n"
    "buffers, and names from its source tree. Share it only with those who may see them.\n"
    "\n"
    "It needs a C compiler, the OpenCL headers and a driver, and nothing of clblame:\n"
    "\n"
    "    make                 or: cc replay.c -o replay -lOpenCL\n"
    "    ./replay             on the same device if there is one, else on the first\n"
    "    ./replay NAME        on a device or platform whose name contains NAME\n"
    "    ./replay --save      also writes each buffer as the kernel left it, to buffer_N.bin.out\n"
    "    oclgrind ./replay    checks every access of the kernel\n"
    "\n"
    "The exit status is 0 if the launch ran, and 1 if an OpenCL call failed. On a CPU, a bad access\n"
    "may crash the process instead.\n";

static const char never_captured[] =
    "\nNo capture has the other commands of the program, its other memory objects, the addresses of its\n"
    "buffers, or what earlier launches left in program-scope variables. A fault that depends on one of\n"
    "them may not repeat.\n";

static void add_lines(struct strbuf *readme, const char *heading, const char *bullet,
                      const struct strbuf *lines)
{
    if (lines->length)
        strbuf_add(readme, heading);
    STRBUF_EACH (line, lines) {
        strbuf_add(readme, bullet);
        strbuf_add_plain(readme, line);
        strbuf_add(readme, "\n");
    }
    readme->cut |= lines->cut;
}

static void describe_launch(struct strbuf *facts, const struct launch *launch)
{
    const struct device *device = launch->queue->device;
    strbuf_printf(facts, "kernel \"%s\", ", launch->kernel->signature->name);
    launch_add_work(facts, &launch->work);
    strbuf_printf(facts, "%cenqueued by %s at ", 0, process_name());
    symbols_add_place(facts, stack_here(launch->here));
    strbuf_printf(facts, "%con %s, %s, driver %s%c", 0, device->limits.name, device->platform_name,
                  device->driver_version, 0);
}

void readme_write(struct replay_writer *writer)
{
    struct strbuf readme = {0}, facts = {0};
    describe_launch(&facts, writer->launch);
    strbuf_printf(&readme, "A replay of launch %" PRIu64 ", captured by clblame " CLBLAME_VERSION "\n",
                  writer->launch->number);
    add_lines(&readme, "\n", "    ", &facts);
    strbuf_printf(&readme, "\n%s", usage);
    if (writer->uses_svm)
        strbuf_add(
            &readme,
            "\nThe launch uses shared virtual memory. On a device without it, such as Oclgrind, buffers\n"
            "stand in, unless the data holds pointers.\n");
    add_lines(&readme, "\nFiles, with the data as it was before the launch:\n\n", "    ", &writer->files);
    add_lines(&readme, "\nMissing from this capture:\n\n", "  - ", &writer->gaps);
    strbuf_add(&readme, never_captured);
    replay_write_file(writer, "README", &readme);
    strbuf_free(&readme);
    strbuf_free(&facts);
}
