#include "capture/replay_writer.h"

#include <inttypes.h>

__asm__(".pushsection .rodata\n"
        ".globl replay_header_text\n"
        ".hidden replay_header_text\n"
        "replay_header_text:\n"
        ".incbin \"shim/capture/replay/replay.h\"\n"
        ".byte 0\n"
        ".popsection");
extern const char replay_header_text[];

static const char makefile[] = "CFLAGS ?= -O1 -g\n"
                               "\n"
                               "replay: replay.c replay.h\n"
                               "\t$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) replay.c -o replay -lOpenCL\n";

void replay_free(struct replay_writer *writer)
{
    strbuf_free(&writer->code);
    strbuf_free(&writer->files);
    strbuf_free(&writer->gaps);
}

void replay_fail(struct replay_writer *writer, const char *failure)
{
    if (!writer->failure)
        writer->failure = failure;
}

void replay_write_file(struct replay_writer *writer, const char *name, const struct strbuf *content)
{
    if (content->cut)
        replay_fail(writer, "out of memory");
    if (!writer->failure)
        replay_fail(writer, folder_write(&writer->folder, name, strbuf_string(content), content->length));
}

#define ADD_FORMATTED(text)                  \
    va_list arguments;                       \
    va_start(arguments, format);             \
    strbuf_vprintf(text, format, arguments); \
    va_end(arguments)

void replay_list_file(struct replay_writer *writer, const char *name, const char *format, ...)
{
    strbuf_printf(&writer->files, "%-16s  ", name);
    ADD_FORMATTED(&writer->files);
    strbuf_append(&writer->files, "", 1);
}

void replay_gap(struct replay_writer *writer, const char *format, ...)
{
    ADD_FORMATTED(&writer->gaps);
    strbuf_append(&writer->gaps, "", 1);
}

void replay_code(struct replay_writer *writer, const char *format, ...)
{
    ADD_FORMATTED(&writer->code);
}

static bool is_printable(char character)
{
    return character >= ' ' && character <= '~';
}

/* A question mark could begin a trigraph. */
void replay_literal(struct replay_writer *writer, const char *string)
{
    strbuf_add(&writer->code, string ? "\"" : "NULL");
    for (const char *at = string; at && *at; at++)
        if (!is_printable(*at))
            replay_code(writer, "\\%03o", (unsigned char)*at);
        else
            replay_code(writer, strchr("\"\\?", *at) ? "\\%c" : "%c", *at);
    strbuf_add(&writer->code, string ? "\"" : "");
}

void replay_comment(struct replay_writer *writer, const char *format, ...)
{
    struct strbuf words = {0};
    ADD_FORMATTED(&words);
    strbuf_add(&writer->code, "    /* ");
    for (const char *at = strbuf_string(&words); *at; at++) {
        bool delimiter = (at[0] == '*' && at[1] == '/') || (at[0] == '/' && at[1] == '*');
        bool trigraph = at[0] == '?' && at[1] == '?';
        replay_code(writer, delimiter || trigraph ? "%c " : "%c", is_printable(*at) ? *at : '_');
    }
    strbuf_add(&writer->code, " */\n");
    strbuf_free(&words);
}

void replay_write_fixed_files(struct replay_writer *writer)
{
    replay_fail(writer, folder_write(&writer->folder, "Makefile", makefile, sizeof makefile - 1));
    if (!writer->failure)
        replay_fail(writer, folder_write(&writer->folder, "replay.h", replay_header_text,
                                         strlen(replay_header_text)));
    replay_list_file(writer, "replay.c", "the build options, arguments and sizes");
    replay_list_file(writer, "replay.h", "the functions that it calls");
}

void replay_write_main(struct replay_writer *writer)
{
    const struct device *device = writer->launch->queue->device;
    struct strbuf body = writer->code;
    writer->code = (struct strbuf){.cut = body.cut};
    replay_code(writer, "/* Replays launch %" PRIu64 " of a program. See the README. */\n%s",
                writer->launch->number, writer->uses_svm ? "#define REPLAY_SVM\n" : "");
    replay_code(writer,
                "#include \"replay.h\"\n\nint main(int argc, char **argv)\n{\n    start(argc, argv, ");
    replay_literal(writer, device->platform_name);
    replay_code(writer, ", ");
    replay_literal(writer, device->limits.name);
    replay_code(writer, ");\n%s}\n", strbuf_string(&body));
    replay_write_file(writer, "replay.c", &writer->code);
    strbuf_free(&body);
}
