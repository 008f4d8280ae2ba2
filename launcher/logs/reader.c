#include "logs/reader.h"

#include "cli/messages.h"
#include "common/phrase.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { NEWEST_SCHEMA = 1, LONGEST_LINE = 64 << 20, DEEPEST = 512 };

static const char record_start[] = "{\"schema\":";

struct reader {
    struct log_set *logs;
    char *line; /* with its line end, if it had one */
    size_t length, room;
    uint64_t number, records, schema, damaged, first_damaged;
    bool cut_off;
    const char *other_format; /* what the first line says that the file really is */
};

/* Not getline, which would take all memory for a large file that has no lines. */
static bool next_line(struct reader *reader, FILE *stream)
{
    reader->length = 0;
    for (int byte = 0; byte != '\n' && (byte = getc_unlocked(stream)) != EOF;) {
        if (reader->length == LONGEST_LINE)
            return false;
        if (reader->length + 1 >= reader->room)
            reader->line = allocated(realloc(reader->line, reader->room = 2 * reader->room + 4096));
        reader->line[reader->length++] = (char)byte;
        reader->line[reader->length] = '\0';
    }
    reader->number++;
    return reader->length > 0;
}

/* NULL unless the bytes are exactly one value. Not json-c's strict mode, whose rules vary with the version.
 */
static json_object *parse(const char *bytes, size_t length)
{
    json_tokener *tokener = allocated(json_tokener_new_ex(DEEPEST));
    json_object *value = json_tokener_parse_ex(tokener, bytes, (int)length);
    bool whole = json_tokener_get_parse_end(tokener) == length;
    json_tokener_free(tokener);
    if (whole)
        return value;
    json_object_put(value);
    return NULL;
}

static bool take_record(struct reader *reader, const char *start)
{
    json_object *record = parse(start, reader->line + reader->length - start);
    uint64_t schema = field_unsigned(record, "schema");
    bool taken = schema && log_set_add(reader->logs, record);
    reader->records += taken;
    reader->schema = schema > reader->schema ? schema : reader->schema;
    json_object_put(record);
    return taken;
}

/* A whole record can follow one that was cut off, or a prefix such as mpirun's tag for a rank. */
static void take_last_record(struct reader *reader)
{
    const char *last = NULL, *end = reader->line + reader->length;
    for (const char *at = reader->line + 1; (at = memmem(at, end - at, record_start, strlen(record_start)));
         at++)
        last = at;
    if (last && take_record(reader, last) && *reader->line != '{')
        return;
    if (!reader->damaged++)
        reader->first_damaged = reader->number;
}

static const char *recognise_other_format(const char *line)
{
    if (strncmp(line, "clblame ", 8) == 0)
        return "it is a text log; run the program with --json=FILE, or CLBLAME_JSON, to get a JSON one";
    if (strncmp(line, "\x1f\x8b", 2) == 0)
        return "it is compressed; try zcat FILE | clblame report -";
    return NULL;
}

static void take_line(struct reader *reader)
{
    const char *line = reader->line;
    if (reader->number == 1)
        reader->other_format = recognise_other_format(line);
    if (strspn(line, " \t\r\n") == reader->length || take_record(reader, line))
        return;
    size_t compared = reader->length < strlen(record_start) ? reader->length : strlen(record_start);
    if (line[reader->length - 1] != '\n' && memcmp(line, record_start, compared) == 0)
        reader->cut_off = true;
    else
        take_last_record(reader);
}

static bool report_problems(const struct reader *reader, const char *name)
{
    if (!reader->records && (reader->damaged || reader->length)) {
        message_print("%s is not a JSON log of clblame: %s", name,
                      reader->other_format ? reader->other_format : "no line of it is a record");
        return false;
    }
    if (reader->length)
        message_print("%s: stopped at a line of more than %d MiB", name, LONGEST_LINE >> 20);
    if (reader->damaged)
        message_print("%s:%" PRIu64 ": not a whole record; skipped %s in all", name, reader->first_damaged,
                      phrase_count(reader->damaged, "such line").string);
    if (reader->cut_off)
        message_print("%s is cut off in its last line; the records before that were read", name);
    if (reader->schema > NEWEST_SCHEMA)
        message_print("%s has schema %" PRIu64
                      ", from a newer clblame; only the fields of schema %d were read",
                      name, reader->schema, NEWEST_SCHEMA);
    return !reader->length;
}

bool reader_read(struct log_set *logs, FILE *stream, const char *name)
{
    struct reader reader = {logs};
    while (next_line(&reader, stream))
        take_line(&reader);
    log_set_end_log(logs);
    if (ferror(stream))
        message_print("cannot read %s: %s", name, strerror(errno));
    free(reader.line);
    return !ferror(stream) && report_problems(&reader, name);
}

bool reader_peek(const char *path, char *start, size_t room)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return false;
    bool is_log = fgets(start, (int)room, stream) && strncmp(start, record_start, strlen(record_start)) == 0;
    fclose(stream);
    return is_log;
}
