/* Whether the host's memory has all the bytes that the driver is to read or write there. */
#include "check/checks.h"

#include "base/heap_extent.h"
#include "base/host_memory.h"

static void say_use(struct finding *finding, struct host_use use)
{
    finding_say(finding, "the driver is to %s %s of host memory at %s, but ", use.written ? "write" : "read",
                phrase_bytes(use.size).string,
                use.pointer ? phrase_printf("%p", (void *)((uintptr_t)use.pointer + use.offset)).string
                            : "NULL");
}

static bool check_pages(struct checker *checker, struct host_use use)
{
    size_t offset = 0;
    enum host_memory_fault fault =
        use.pointer ? host_memory_check((const void *)((uintptr_t)use.pointer + use.offset),
                                        use.size < SIZE_MAX ? use.size : SIZE_MAX, use.written,
                                        checker->failure, &offset)
                    : HOST_MEMORY_UNMAPPED;
    if (fault == HOST_MEMORY_FINE)
        return true;
    bool may_be_on_device = use.pointer && !offset && memory_unseen_allocations;
    bool certain = fault != HOST_MEMORY_PROTECTED && !(use.has_gaps && offset) && !may_be_on_device;
    struct finding *finding = checker_raise(
        checker, (struct violation){RULE_HOST_MEMORY, certain ? SEVERITY_ERROR : SEVERITY_WARNING,
                                    CL_INVALID_VALUE, .flags = EXHAUSTS | MAY_CRASH});
    say_use(finding, use);
    const char *state = fault == HOST_MEMORY_UNMAPPED ? "mapped" : use.written ? "writable" : "readable";
    if (offset)
        finding_say(finding, "only the first %s are %s", phrase_bytes(offset).string, state);
    else
        finding_say(finding, "that address is not %s", state);
    return false;
}

/* It explains no refusal, since the driver cannot know of it. */
void check_heap_block(struct checker *checker, struct host_use use)
{
    static struct heap_search_time time;
    if (checker->failure)
        return;
    uint64_t end = capped_add(use.offset, use.size);
    struct heap_extent block = heap_extent_if_short(use.pointer, end < SIZE_MAX ? end : SIZE_MAX, &time);
    if (!block.size)
        return;
    size_t lead = (uintptr_t)use.pointer - block.start, room = block.size - lead;
    /* A pitch or an origin may be meant to lead into another block. */
    bool certain = !use.is_lent && !use.has_gaps && (!use.offset || use.offset < room);
    struct finding *finding = checker_raise(
        checker, (struct violation){RULE_HOST_MEMORY, certain ? SEVERITY_ERROR : SEVERITY_WARNING,
                                    .flags = MAY_CRASH});
    say_use(finding, use);
    if (lead)
        finding_say(finding, "only %s are left of the heap block of %s at %p", phrase_bytes(room).string,
                    phrase_bytes(block.size).string, (void *)block.start);
    else
        finding_say(finding, "the heap block at %p has only %s", use.pointer, phrase_bytes(room).string);
    finding_detail(finding, "that size includes what malloc rounded it up by; %s %s of other memory",
                   use.written ? "the driver overwrites" : "the device gets",
                   phrase_bytes(end - room).string);
    finding_next(finding, "compare the size here with the array's allocation: both are in bytes, and if one "
                          "is rounded up, the other has to be");
}

void check_host_use(struct checker *checker, struct host_use use)
{
    /* The host's page tables need not show an SVM or USM allocation. */
    if (use.size && !memory_containing((const void *)((uintptr_t)use.pointer + use.offset)) &&
        check_pages(checker, use))
        check_heap_block(checker, use);
}
