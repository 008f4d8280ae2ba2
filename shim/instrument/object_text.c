#include "instrument/object_text.h"

#include "model/creation_place.h"

#include <inttypes.h>

void object_text_add_position(struct strbuf *text, const struct protocol_object *object, int64_t offset)
{
    int64_t size = object->element_size;
    if (!size) {
        strbuf_printf(text, "offset %" PRId64, offset);
        return;
    }
    int64_t rest = (offset % size + size) % size;
    strbuf_printf(text, "%s[%" PRId64 "]", object->name, offset / size - (offset % size < 0));
    if (rest)
        strbuf_printf(text, " + %s", phrase_bytes(rest).string);
}

void object_text_add(struct strbuf *text, const struct checked_launch *checked,
                     const struct protocol_object *object, const struct svm_allocation *allocation,
                     uint64_t extent)
{
    const struct stack *launched = checked->site.stack;
    const struct argument_note *note = object->argument >= 0 ? &checked->notes[object->argument] : NULL;
    const struct stack *created = note && note->passed == PASSED_OBJECT ? note->created : NULL;
    if (allocation) {
        strbuf_add(text, object_label(KIND_ALLOCATION, allocation->number, allocation->name).string);
        created = allocation->created;
    } else if (note) {
        strbuf_printf(text, "argument %d \"%s\"", (int)object->argument, object->name);
    } else {
        strbuf_printf(text, "%s %s \"%s\"", protocol_space_name(object->space),
                      object->element_size ? "array" : "variable", object->name);
    }
    strbuf_printf(text, " (%" PRIu64 " bytes", extent);
    if (object->element_size)
        strbuf_printf(text, ", %s", phrase_count(extent / object->element_size, "element").string);
    if (created) {
        strbuf_add(text, ", created at ");
        creation_place_add(text, created, launched);
    } else if (!note && !allocation) {
        strbuf_printf(text, ", declared at %s:%u", object->file, (unsigned)object->line);
    }
    strbuf_add(text, ")");
}
