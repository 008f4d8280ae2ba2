#include "instrument/race_records.h"

#include "common/intern.h"

#include <inttypes.h>

struct access race_records_access(const char *kind, const struct protocol_site *site,
                                  const struct clb_record *record)
{
    return (struct access){.kind = kind,
                           .file = intern(site->file),
                           .source = intern(site->text),
                           .line = site->line,
                           .count = record->count,
                           .work_item = {record->work_item[0], record->work_item[1], record->work_item[2]}};
}

/* Never 0, whatever the device has written. */
static uint64_t group_size(const struct clb_record *record, unsigned dimension)
{
    uint64_t size = record->detail[1] >> dimension * CLB_SIZE_BITS & ((1 << CLB_SIZE_BITS) - 1);
    return size ? size : 1;
}

static uint64_t offset_of(const struct work *work, unsigned dimension)
{
    return work->has_offset && dimension < work->dimensions ? work->offset[dimension] : 0;
}

void race_records_find_peer(const struct checked_launch *checked, const struct clb_record *record,
                            uint64_t place, uint64_t work_item[static 3])
{
    for (unsigned i = 0; i < 3; place /= group_size(record, i++)) {
        uint64_t size = group_size(record, i), own = record->work_item[i];
        work_item[i] = own - (own - offset_of(&checked->work, i)) % size + place % size;
    }
}

void race_records_find_owner(const struct checked_launch *checked, const struct clb_record *record,
                             uint64_t stamp, uint64_t work_item[static 3])
{
    const struct work *work = &checked->work;
    uint64_t places = 1, count_bits = record->detail[1] >> 3 * CLB_SIZE_BITS & CLB_COUNT_BITS_MASK;
    while (places < group_size(record, 0) * group_size(record, 1) * group_size(record, 2))
        places *= 2;
    uint64_t place = stamp % places, group = stamp / places >> count_bits;
    if (!(record->misalignment & CLB_OF_OTHER_GROUP)) {
        race_records_find_peer(checked, record, place, work_item);
        return;
    }
    for (unsigned i = 0; i < 3; i++) {
        uint64_t size = group_size(record, i);
        uint64_t groups = i < work->dimensions && work->global[i] ? (work->global[i] - 1) / size + 1 : 1;
        work_item[i] = offset_of(work, i) + group % groups * size + place % size;
        group /= groups;
        place /= size;
    }
}

struct phrase race_records_name(const struct access *access)
{
    return phrase_printf("work-item (%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")", access->work_item[0],
                         access->work_item[1], access->work_item[2]);
}
