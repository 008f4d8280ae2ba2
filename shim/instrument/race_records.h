/* Reads what the records of races and of barriers have in common; see common/race_abi.h. */
#ifndef INSTRUMENT_RACE_RECORDS_H
#define INSTRUMENT_RACE_RECORDS_H

#include "common/race_abi.h"
#include "instrument/checked_launch.h"

/* The access of the work-item that made the record, with no object. */
struct access race_records_access(const char *kind, const struct protocol_site *site,
                                  const struct clb_record *record);
/* Sets the work-item to the one at `place` in the group of the one that made the record. */
void race_records_find_peer(const struct checked_launch *checked, const struct clb_record *record,
                            uint64_t place, uint64_t work_item[static 3]);
/* Likewise for the one that a stamp stands for, in whatever group. */
void race_records_find_owner(const struct checked_launch *checked, const struct clb_record *record,
                             uint64_t stamp, uint64_t work_item[static 3]);
/* "work-item (1,0,0)" */
struct phrase race_records_name(const struct access *access);

#endif
