/* The size of a new buffer, alone and on top of all the others. */
#include "check/checks.h"

#include <inttypes.h>

enum { HOLDERS_SHOWN = 6 };

static void check_sub_buffer(struct checker *checker, const struct memory_request *request)
{
    const struct memory *parent = request->parent;
    uint64_t alignment = checker->limits->base_alignment_bits / 8;
    struct violation violation = {RULE_API_ERROR, SEVERITY_ERROR, CL_INVALID_VALUE, .flags = ONLY_IF_REFUSED};
    if (parent->size && capped_add(request->offset, request->size) > parent->size) {
        violation.rule = RULE_BUFFER_SIZE;
        struct finding *finding = checker_raise(checker, violation);
        finding_say(finding, "a sub-buffer of %s at offset %" PRIu64 " does not fit in %s, of %s",
                    phrase_bytes(request->size).string, request->offset,
                    object_describe(&parent->object).string, phrase_bytes(parent->size).string);
        finding_next(finding, "check the region: its origin and size are in bytes");
    } else if (alignment && request->offset % alignment) {
        violation.code = CL_MISALIGNED_SUB_BUFFER_OFFSET;
        violation.flags = checker->limits->from_file ? 0 : ONLY_IF_REFUSED;
        struct finding *finding = checker_raise(checker, violation);
        finding_say(finding,
                    "a sub-buffer starts at offset %" PRIu64
                    "; %s needs a multiple of %s (CL_DEVICE_MEM_BASE_ADDR_ALIGN)",
                    request->offset, checker_device(checker).string, phrase_bytes(alignment).string);
        finding_next(finding, "align the origin, or pass the whole buffer and an offset to the kernel");
    }
}

void check_buffer_size(struct checker *checker, const struct memory_request *request)
{
    uint64_t limit = checker->limits->allocation;
    /* NVIDIA and others allocate more than they state, so passing the limit is only a warning. */
    struct violation violation = {RULE_BUFFER_SIZE, SEVERITY_WARNING, CL_INVALID_BUFFER_SIZE,
                                  .flags = EXHAUSTS | ONCE_ANSWERED};
    bool unrestricted = request->flags & MEM_UNRESTRICTED_SIZE_INTEL && !checker->limits->from_file;
    if (!request->size && request->kind == KIND_ALLOCATION) {
        violation.flags = ONLY_IF_REFUSED;
        struct finding *finding = checker_raise(checker, violation);
        finding_say(finding, "an allocation cannot have a size of 0 bytes");
        finding_next(finding, "skip the work when there is no data");
    } else if (!request->size && request->kind == KIND_BUFFER) {
        violation.flags = ONLY_IF_REFUSED;
        struct finding *finding = checker_raise(checker, violation);
        finding_say(finding, "a buffer cannot have a size of 0 bytes");
        finding_next(finding, "skip the work when there is no data, or pass a NULL buffer to the kernel");
    } else if (request->parent) {
        check_sub_buffer(checker, request);
    } else if (limit && request->size > limit && !unrestricted) {
        finding_say(checker_raise(checker, violation),
                    "one %s of %s is asked for; %s allows %s (CL_DEVICE_MAX_MEM_ALLOC_SIZE)",
                    object_kind_name(request->kind), phrase_bytes(request->size).string,
                    checker_device(checker).string, phrase_bytes(limit).string);
    }
}

/* Why no device could give this, or NULL. */
static const char *svm_obstacle(cl_mem_flags flags, uint64_t alignment, cl_bitfield capabilities)
{
    cl_mem_flags access = flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    if (!capabilities)
        return "no device of the context has SVM (CL_DEVICE_SVM_CAPABILITIES)";
    if (access & (access - 1) || flags & ~(access | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS))
        return "its flags are not valid for SVM";
    if (flags & CL_MEM_SVM_ATOMICS && !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER))
        return "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER";
    if (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER && !(capabilities & CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
        return "the device has no fine-grained SVM (CL_DEVICE_SVM_CAPABILITIES)";
    if (flags & CL_MEM_SVM_ATOMICS && !(capabilities & CL_DEVICE_SVM_ATOMICS))
        return "the device has no SVM atomics (CL_DEVICE_SVM_CAPABILITIES)";
    return alignment & (alignment - 1) ? "its alignment is not a power of two" : NULL;
}

void check_svm_request(struct checker *checker, const struct memory_request *request, uint64_t alignment,
                       cl_bitfield capabilities)
{
    const char *obstacle = svm_obstacle(request->flags, alignment, capabilities);
    struct violation violation = {RULE_API_ERROR, SEVERITY_ERROR, checker->failure, ONLY_IF_REFUSED};
    if (!obstacle && alignment > WIDEST_ALIGNMENT) {
        obstacle = "its alignment is more than the 128 bytes that every driver must give";
        violation.flags |= UNSURE;
    }
    if (!obstacle)
        return;
    struct finding *finding = checker_raise(checker, violation);
    finding_say(finding, "%s returned NULL: %s", checker->call, obstacle);
    finding_next(finding, "check its result, and ask only for what the device has; a buffer needs no SVM");
}

void check_describe_usage(struct finding *finding, const struct memory_usage *usage)
{
    struct holder {
        const struct allocation_site *made_at;
        uint64_t bytes;
    } top[HOLDERS_SHOWN + 1] = {{0}};
    uint64_t total = 0;
    for (const struct allocation_site *made_at = allocation_site_first(); finding && made_at;
         made_at = made_at->next) {
        struct holder holder = {made_at, made_at->usage == usage ? made_at->bytes : 0};
        total += holder.bytes;
        int at = HOLDERS_SHOWN;
        for (; at > 0 && top[at - 1].bytes < holder.bytes; at--)
            top[at] = top[at - 1];
        top[at] = holder;
    }
    finding_detail(finding, "%s of device memory are held%s", phrase_bytes(total).string, total ? ":" : "");
    for (const struct holder *holder = top; holder < top + HOLDERS_SHOWN && holder->bytes; holder++) {
        finding_detail_at(
            finding, holder->made_at->stack, "  %s in %s created", phrase_bytes(holder->bytes).string,
            phrase_count(holder->made_at->live, object_kind_name(holder->made_at->kind)).string);
        total -= holder->bytes;
    }
    if (total)
        finding_detail(finding, "  %s created elsewhere", phrase_bytes(total).string);
    if (usage->host_bytes)
        finding_detail(finding, "not counted: %s in host-backed buffers, of which a driver may keep copies",
                       phrase_bytes(usage->host_bytes).string);
}

void check_overcommit(struct checker *checker, const struct memory_usage *usage,
                      const struct memory_request *request)
{
    const struct limits *limits = checker->limits;
    uint64_t capacity = limits->from_file ? limits->global_memory : usage->capacity;
    uint64_t size = memory_device_bytes(request), before = usage->bytes, after = capped_add(before, size);
    bool too_large_alone = limits->allocation && size > limits->allocation;
    if (!capacity || before > capacity || after <= capacity || too_large_alone)
        return;
    struct finding *finding = checker_raise(
        checker, (struct violation){RULE_MEMORY_OVERCOMMIT, SEVERITY_WARNING, .flags = EXHAUSTS});
    if (!finding)
        return;
    finding_say(finding, "this %s of %s brings the total to %s; %s has %s", object_kind_name(request->kind),
                phrase_bytes(size).string, phrase_bytes(after).string,
                limits->from_file ? checker_device(checker).string : usage->device,
                phrase_bytes(capacity).string);
    finding_detail(finding,
                   "a driver may allocate on first use, so that this call succeeds and a later one fails");
    check_describe_usage(finding, usage);
}
