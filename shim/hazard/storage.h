/* The unfinished commands that touch one piece of storage: a buffer with its sub-buffers and images, an SVM
 * allocation, or the host's memory. A new command is compared with them here. */
#ifndef HAZARD_STORAGE_H
#define HAZARD_STORAGE_H

#include "hazard/lent_memory.h"
#include "hazard/race.h"

struct kept_use {
    struct use use;
    /* The last race that was found with it. One wait mends that for the rest of the other lane too. */
    uint64_t raced_queue;
    unsigned short raced_lane;
    unsigned char raced_grade;
};

/* See maps.h. */
struct mapped_part {
    struct mapped_part *next;
    struct byte_range host;
    uintptr_t pointer;
    unsigned count;       /* of the maps that gave this pointer */
    struct touch written; /* its region is empty unless all of them write the same */
};

/* The last few writes of only a part of the storage. */
struct recent_parts {
    unsigned count;
    struct recent_part {
        struct byte_range range;
        struct stamp stamp;
    } at[4];
};

/* A launch that has all of the owner as an argument. */
struct whole_use {
    struct ordered_command command; /* its tick is 0 if there is none */
    unsigned short argument;
    unsigned char flags;
};

struct storage {
    struct attachment attachment;
    unsigned users;
    /* If all of its uses are on one lane, that plus one, and else 0. That lane's lock then guards `newest`: a
     * read and a write that plain_launch.c has noted, and that are not in `uses` yet. */
    atomic_uint only_lane;
    struct whole_use newest[2];
    struct mapped_part *maps;
    struct lent_memory *lent;
    unsigned count, room;
    struct kept_use *uses; /* oldest first */
    struct storage_name name;
    struct recent_parts *parts;
};

/* Of this owner, or of the host for NULL. NULL when out of memory. */
struct storage *storage_of(struct memory *owner);
void storage_drop(struct storage *storage);

/* Compares the touch with those of earlier commands, and keeps it. `before` is what the command follows. A
 * race replaces *race if it is the graver; that is allocated if it is NULL. */
void storage_use(struct storage *storage, const struct ordered_command *command,
                 const struct vector_clock *before, struct touch *touch, struct race **race);

/* For a command that the driver has refused. */
void storage_withdraw(struct storage *storage, struct stamp stamp);
/* For addresses that are about to stand for other memory. */
void storage_forget(struct storage *storage, struct byte_range range);

#endif
