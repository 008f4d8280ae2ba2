#include "model/launch.h"

#include "model/creation_place.h"
#include "model/upload.h"
#include "stack/symbols.h"

#include <inttypes.h>
#include <string.h>

void launch_take_notes(const struct launch *launch, struct argument_note *notes)
{
    for (unsigned i = 0; i < launch->kernel->signature->count; i++) {
        const struct argument *argument = &launch->arguments[i];
        struct memory *memory = argument_memory(argument);
        const struct object *object = argument->object;
        struct argument_note *note = &notes[i];
        note->passed = object ? PASSED_OBJECT : argument->passed;
        note->size = memory ? memory->size : argument->size;
        note->has_short_upload = memory && memory->contents == CONTENTS_SHORT_UPLOAD;
        if (!object) {
            memcpy(note->value, argument->start, sizeof note->value);
            continue;
        }
        note->kind = object->kind;
        note->number = object->number;
        note->written = memory ? memory_written_bytes(memory) : 0;
        note->created = object->created;
        note->name = object->name;
        note->host = memory ? memory->host : NULL;
        if (note->has_short_upload) {
            struct upload upload = upload_last(memory);
            note->written = upload.size;
            note->upload = upload.stack;
        }
    }
}

bool launch_has_overlap(const struct launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->signature->count; i++) {
        const struct memory *one = argument_memory(&launch->arguments[i]);
        for (unsigned j = 0; one && j < i; j++) {
            const struct memory *other = argument_memory(&launch->arguments[j]);
            if (other && one->root == other->root && one->offset < other->offset + other->size &&
                other->offset < one->offset + one->size)
                return true;
        }
    }
    return false;
}

static bool is_output(const struct launch *launch, unsigned index)
{
    const struct memory *memory = argument_memory(&launch->arguments[index]);
    return memory && !launch->kernel->signature->at[index].read_only && !(memory->flags & CL_MEM_READ_ONLY);
}

bool launch_source_writes(const struct launch *launch, unsigned index)
{
    const struct outline *outline = launch->facts->outline;
    return outline && outline->details && outline->details->at[index].uses & USE_WRITTEN;
}

/* Programs such as hashcat clear their CL_MEM_READ_ONLY buffers with a kernel, which has no other output. */
bool launch_may_write(const struct launch *launch, unsigned index)
{
    const struct signature *signature = launch->kernel->signature;
    if (signature->at[index].read_only || is_output(launch, index))
        return !signature->at[index].read_only;
    for (unsigned i = 0; i < signature->count; i++)
        if (is_output(launch, i))
            return launch_source_writes(launch, index);
    return true;
}

void launch_note_writes(const struct launch *launch)
{
    for (unsigned i = 0; i < launch->kernel->signature->count; i++) {
        struct memory *memory = argument_memory(&launch->arguments[i]);
        if (memory && launch_may_write(launch, i))
            memory_note_written(memory, 0, memory->size);
    }
}

void launch_add_work(struct strbuf *text, const struct work *work)
{
    unsigned count = work->dimensions;
    strbuf_printf(text, "global size %s",
                  work->has_global ? phrase_sizes(work->global, count).string : "not given");
    strbuf_printf(text, ", local size %s",
                  work->has_local ? phrase_sizes(work->local, count).string : "left to the driver");
    if (work->has_offset)
        strbuf_printf(text, ", offset %s", phrase_sizes(work->offset, count).string);
}

static void add_lane(struct strbuf *text, const char *type, const unsigned char *bytes, unsigned size)
{
    union {
        float single;
        double twice;
        uint64_t whole;
    } lane = {.whole = 0};
    memcpy(&lane, bytes, size);
    uint64_t sign = UINT64_C(1) << (8 * size - 1);
    if (type[0] == 'f' || type[0] == 'd')
        strbuf_printf(text, "%g", type[0] == 'f' ? lane.single : lane.twice);
    else if (type[0] == 'u' || type[0] == 'h')
        strbuf_printf(text, type[0] == 'u' ? "%" PRIu64 : "0x%04" PRIx64, lane.whole);
    else
        strbuf_printf(text, "%" PRId64, (int64_t)((lane.whole ^ sign) - sign));
}

static void add_value(struct strbuf *text, const struct declaration *declaration,
                      const struct argument_note *note)
{
    size_t kept = note->size < sizeof note->value ? note->size : sizeof note->value;
    const char *type = declaration->type;
    if (declaration->kind == DECLARED_VALUE && declaration->size == note->size) {
        unsigned lane = signature_type_size(phrase_printf("%.*s", (int)strcspn(type, "12348"), type).string);
        for (size_t at = 0; lane && at < kept; at += lane) {
            strbuf_add(text, at ? ", " : "");
            add_lane(text, type, note->value + at, lane);
        }
    } else {
        strbuf_printf(text, "%s:", phrase_bytes(note->size).string);
        for (size_t at = 0; at < kept; at++)
            strbuf_printf(text, " %02x", note->value[at]);
    }
    strbuf_add(text, kept < note->size ? " ..." : "");
}

void launch_add_note(struct strbuf *text, const struct declaration *declaration,
                     const struct argument_note *note, const struct stack *launched)
{
    void *pointer;
    uint64_t address;
    switch ((enum passed)note->passed) {
    case PASSED_NOTHING:
        strbuf_add(text, "not set");
        break;
    case PASSED_VALUE:
        add_value(text, declaration, note);
        break;
    case PASSED_NULL:
        strbuf_add(text, "NULL");
        break;
    case PASSED_LOCAL:
        strbuf_printf(text, "%s of local memory", phrase_bytes(note->size).string);
        break;
    case PASSED_POINTER:
        memcpy(&pointer, note->value, sizeof pointer);
        strbuf_printf(text, "address %p, in no allocation that clblame knows", pointer);
        break;
    case PASSED_DEVICE_ADDRESS:
        memcpy(&address, note->value, sizeof address);
        strbuf_printf(text, "device address 0x%" PRIx64, address);
        break;
    case PASSED_OBJECT:
        strbuf_add(text, object_label(note->kind, note->number, note->name).string);
        if (note->kind != KIND_SAMPLER && note->size)
            strbuf_printf(text, ", %s", phrase_bytes(note->size).string);
        strbuf_add(text, ", created at ");
        creation_place_add(text, note->created, launched);
        break;
    }
}
