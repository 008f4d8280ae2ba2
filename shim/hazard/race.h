/* Two uses of the same memory that nothing orders, as plain data. */
#ifndef HAZARD_RACE_H
#define HAZARD_RACE_H

#include "hazard/order.h"
#include "hazard/touch.h"

struct use {
    struct ordered_command command;
    struct touch touch;
};

/* What a report says of the storage's owner. `number` is 0 for the host's memory. */
struct storage_name {
    enum object_kind kind;
    uint64_t number, size;
    const char *name;
    const struct stack *created;
};

enum race_grade { RACE_NONE, RACE_POSSIBLE, RACE_CERTAIN };

struct race {
    struct race *next;
    enum race_grade grade;
    bool queue_released; /* the earlier command's */
    struct byte_range shared;
    uint64_t granule; /* if a footprint was used: the bytes that it cannot tell apart; else 0 */
    struct storage_name storage;
    struct use earlier, later;
};

#endif
