/* The size of a new buffer, alone and on top of all the others. */
#include "check/checks.h"

#include <inttypes.h>

enum { HOLDERS_SHOWN = 6 };

static void check_sub_buffer(struct checklist *list, const struct memory_request *request)
{
    const struct memory *parent = request->parent;
    uint64_t alignment = list->limits->base_alignment_bits / 8;
    struct charge charge = {RULE_API_ERROR, SEVERITY_ERROR, CL_INVALID_VALUE, .flags = ONLY_IF_REFUSED};
    if (parent->size && capped_add(request->offset, request->size) > parent->size) {
        charge.rule = RULE_BUFFER_SIZE;
        struct finding *finding = checklist_raise(list, charge);
        finding_say(finding, "a sub-buffer of %s at offset %" PRIu64 " does not fit in %s, of %s",
                    text_bytes(request->size).string, request->offset,
                    object_describe(&parent->object).string, text_bytes(parent->size).string);
        finding_next(finding, "check the region: its origin and size are in bytes");
    } else if (alignment && request->offset % alignment) {
        charge.code = CL_MISALIGNED_SUB_BUFFER_OFFSET;
        charge.flags = list->limits->from_file ? 0 : ONLY_IF_REFUSED;
        struct finding *finding = checklist_raise(list, charge);
        finding_say(finding,
                    "a sub-buffer starts at offset %" PRIu64
                    "; %s needs a multiple of %s (CL_DEVICE_MEM_BASE_ADDR_ALIGN)",
                    request->offset, checklist_device(list).string, text_bytes(alignment).string);
        finding_next(finding, "align the origin, or pass the whole buffer and an offset to the kernel");
    }
}

void check_buffer_size(struct checklist *list, const struct memory_request *request)
{
    uint64_t limit = list->limits->allocation;
    /* NVIDIA and others allocate more than they state, so passing the limit is only a warning. */
    struct charge charge = {RULE_BUFFER_SIZE, SEVERITY_WARNING, CL_INVALID_BUFFER_SIZE, .flags = EXHAUSTS};
    if (!request->size && request->kind == KIND_BUFFER) {
        charge.flags = ONLY_IF_REFUSED;
        struct finding *finding = checklist_raise(list, charge);
        finding_say(finding, "a buffer cannot have a size of 0 bytes");
        finding_next(finding, "skip the work when there is no data, or pass a NULL buffer to the kernel");
    } else if (request->parent) {
        check_sub_buffer(list, request);
    } else if (limit && request->size > limit) {
        finding_say(checklist_raise(list, charge),
                    "one %s of %s is asked for; %s allows %s (CL_DEVICE_MAX_MEM_ALLOC_SIZE)",
                    object_kind_name(request->kind), text_bytes(request->size).string,
                    checklist_device(list).string, text_bytes(limit).string);
    }
}

void check_describe_ledger(struct finding *finding, const struct ledger *ledger)
{
    struct holder {
        const struct origin *origin;
        uint64_t bytes;
    } top[HOLDERS_SHOWN + 1] = {{0}};
    uint64_t total = 0;
    for (const struct origin *origin = origin_first(); finding && origin; origin = origin->next) {
        struct holder holder = {origin, origin->ledger == ledger ? origin->bytes : 0};
        total += holder.bytes;
        int at = HOLDERS_SHOWN;
        for (; at > 0 && top[at - 1].bytes < holder.bytes; at--)
            top[at] = top[at - 1];
        top[at] = holder;
    }
    finding_detail(finding, "%s of device memory are held%s", text_bytes(total).string, total ? ":" : "");
    for (const struct holder *holder = top; holder < top + HOLDERS_SHOWN && holder->bytes; holder++) {
        finding_detail_at(finding, holder->origin->stack, "  %s in %s created",
                          text_bytes(holder->bytes).string,
                          text_count(holder->origin->live, object_kind_name(holder->origin->kind)).string);
        total -= holder->bytes;
    }
    if (total)
        finding_detail(finding, "  %s created elsewhere", text_bytes(total).string);
    if (ledger->host_bytes)
        finding_detail(finding, "not counted: %s in host-backed buffers, of which a driver may keep copies",
                       text_bytes(ledger->host_bytes).string);
}

void check_overcommit(struct checklist *list, const struct ledger *ledger,
                      const struct memory_request *request)
{
    const struct limits *limits = list->limits;
    uint64_t capacity = limits->from_file ? limits->global_memory : ledger->capacity;
    uint64_t size = memory_device_bytes(request), before = ledger->bytes, after = capped_add(before, size);
    bool too_large_alone = limits->allocation && size > limits->allocation;
    if (!capacity || before > capacity || after <= capacity || too_large_alone)
        return;
    struct finding *finding =
        checklist_raise(list, (struct charge){RULE_MEMORY_OVERCOMMIT, SEVERITY_WARNING, .flags = EXHAUSTS});
    if (!finding)
        return;
    finding_say(finding, "this %s of %s brings the total to %s; %s has %s", object_kind_name(request->kind),
                text_bytes(size).string, text_bytes(after).string,
                limits->from_file ? checklist_device(list).string : ledger->device,
                text_bytes(capacity).string);
    finding_detail(finding,
                   "a driver may allocate on first use, so that this call succeeds and a later one fails");
    check_describe_ledger(finding, ledger);
}
