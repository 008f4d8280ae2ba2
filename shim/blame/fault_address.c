#include "blame/fault_address.h"

#include "common/heap.h"

#include <inttypes.h>

enum { MOST_SEARCHED = 16, PAGE = 4096 };

/* Beyond this, being the nearest says nothing. It is the reach of a 32-bit index into 16-byte elements. */
#define FARTHEST (UINT64_C(1) << 36)

struct neighbour {
    uint64_t distance, size;
    uintptr_t start;
    struct phrase name;
    struct site created;
};

static void search_arguments(const struct pending *suspect, uintptr_t address, struct neighbour *nearest)
{
    struct argument_note *notes = evidence_notes(suspect);
    for (unsigned i = 0; notes && i < suspect->command.signature->count; i++) {
        const struct argument_note *note = &notes[i];
        if (note->passed != PASSED_OBJECT || note->kind != KIND_BUFFER || !note->host)
            continue;
        uint64_t distance = memory_distance(address, (uintptr_t)note->host, note->size);
        if (distance < nearest->distance)
            *nearest = (struct neighbour){distance,
                                          note->size,
                                          (uintptr_t)note->host,
                                          signature_label(suspect->command.signature, i),
                                          {"clCreateBuffer", note->created}};
    }
    heap_free(notes);
}

static struct neighbour find_nearest(const struct verdict *verdict, uintptr_t address)
{
    struct neighbour nearest = {UINT64_MAX};
    const struct memory *memory = memory_nearest((const void *)address);
    if (memory) {
        uintptr_t start = (uintptr_t)memory->object.handle;
        nearest = (struct neighbour){
            memory_distance(address, start, memory->size),
            memory->size,
            start,
            phrase_printf("%s allocation %" PRIu64, memory->is_svm ? "SVM" : "USM", memory->object.number),
            {memory->object.call, memory->object.created}};
    }
    for (size_t i = 0; i < verdict->count && i < MOST_SEARCHED; i++)
        search_arguments(&verdict->suspects[i], address, &nearest);
    return nearest;
}

void fault_address_describe(struct finding *finding, const struct verdict *verdict, uintptr_t address,
                            bool is_page)
{
    struct neighbour nearest = find_nearest(verdict, address);
    bool is_null = address < PAGE, is_near = !is_null && nearest.distance <= FARTHEST;
    if (is_page || is_null || is_near)
        finding_detail(finding, "the bad access was %s 0x%" PRIxPTR "%s", is_page ? "in the page at" : "at",
                       address, is_null ? ", as through a NULL pointer" : "");
    if (!is_near)
        return;
    bool is_before = address < nearest.start;
    struct phrase where =
        !nearest.distance ? phrase_printf("%s into", phrase_bytes(address - nearest.start).string)
        : is_before       ? phrase_printf("%s before", phrase_bytes(nearest.distance).string)
                          : phrase_printf("%s past the end of", phrase_bytes(nearest.distance - 1).string);
    finding_detail_at(finding, nearest.created.stack, "lead: that is %s %s (%s), created", where.string,
                      nearest.name.string, phrase_bytes(nearest.size).string);
    finding_relate(finding, "created", nearest.created);
}
