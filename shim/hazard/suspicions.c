#include "hazard/suspicions.h"

#include "common/hash_map.h"
#include "common/heap.h"
#include "hazard/overlap.h"

enum { FIRST_LAUNCHES = 32, SITES = 256, KEPT_FOOTPRINTS = 512, MOST_SUSPICIONS = 4096, KEPT_REPORTS = 64 };

struct suspicion {
    struct suspicion *next;
    struct race race;
    struct footprint *earlier, *later;
};

static struct suspicion *first, **last = &first;
static unsigned suspicion_count;

/* Of launches that are not known to have finished, by their number. */
static struct kept_footprint {
    uint64_t launch;
    struct stamp stamp;
    struct footprint *footprint;
} kept[KEPT_FOOTPRINTS];

static struct launch_site {
    const struct stack *stack;
    const struct signature *signature;
    uint64_t launches;
    bool is_suspect;
} sites[SITES];

static struct launch_site *site_of(const struct ordered_command *launch)
{
    uint64_t hash = hash_mix(hash_mix(0, (uintptr_t)launch->stack), (uintptr_t)launch->signature);
    struct launch_site *site = &sites[(hash >> 32) % SITES];
    if (site->stack != launch->stack || site->signature != launch->signature)
        *site = (struct launch_site){launch->stack, launch->signature};
    return site;
}

struct footprint *suspicions_want_footprint(const struct ordered_command *launch)
{
    struct launch_site *site = site_of(launch);
    struct kept_footprint *place = &kept[launch->launch % KEPT_FOOTPRINTS];
    if ((site->launches++ >= FIRST_LAUNCHES && !site->is_suspect) ||
        (place->footprint && place->footprint->state == FOOTPRINT_AWAITED))
        return NULL;
    footprint_drop(place->footprint);
    *place = (struct kept_footprint){launch->launch, launch->stamp, footprint_new(launch->signature->count)};
    return footprint_share(place->footprint);
}

void suspicions_note_suspect(const struct ordered_command *launch)
{
    if (launch->signature)
        site_of(launch)->is_suspect = true;
}

static struct footprint *footprint_of(const struct use *use)
{
    const struct kept_footprint *place = &kept[use->command.launch % KEPT_FOOTPRINTS];
    return use->touch.flags & TOUCH_MEASURED && place->launch == use->command.launch
               ? footprint_share(place->footprint)
               : NULL;
}

void suspicions_add(const struct race *race)
{
    struct suspicion *suspicion = suspicion_count < MOST_SUSPICIONS ? heap_alloc(sizeof *suspicion) : NULL;
    if (!suspicion)
        return;
    *suspicion = (struct suspicion){NULL, *race, footprint_of(&race->earlier), footprint_of(&race->later)};
    *last = suspicion;
    last = &suspicion->next;
    suspicion_count++;
}

static void remove_at(struct suspicion **link)
{
    struct suspicion *suspicion = *link;
    *link = suspicion->next;
    last = *link ? last : link;
    suspicion_count--;
    footprint_drop(suspicion->earlier);
    footprint_drop(suspicion->later);
    heap_free(suspicion);
}

void suspicions_withdraw(uint64_t serial)
{
    for (struct suspicion **link = &first; *link;)
        if ((*link)->race.earlier.command.serial == serial || (*link)->race.later.command.serial == serial)
            remove_at(link);
        else
            link = &(*link)->next;
}

/* As for other races, a command is reported once, and so is a wait that several commands of one lane lack. */
static bool is_news(const struct race *race)
{
    static struct report {
        uint64_t earlier, later, queue;
        unsigned lane;
        enum race_grade grade;
    } reports[KEPT_REPORTS];
    static unsigned count;
    const struct ordered_command *later = &race->later.command;
    struct report fresh = {race->earlier.command.serial, later->serial, later->queue, later->stamp.lane,
                           race->grade};
    bool is_told = false;
    for (const struct report *old = reports; old < reports + KEPT_REPORTS; old++) {
        bool same_wait =
            old->earlier == fresh.earlier && old->queue == fresh.queue && old->lane == fresh.lane;
        is_told |= old->grade >= fresh.grade && (same_wait || old->later == fresh.later);
    }
    reports[count++ % KEPT_REPORTS] = fresh;
    return !is_told;
}

static bool is_awaited(const struct footprint *footprint)
{
    return footprint && footprint->state == FOOTPRINT_AWAITED;
}

static const struct footprint *if_known(const struct footprint *footprint)
{
    return footprint && footprint->state == FOOTPRINT_KNOWN ? footprint : NULL;
}

/* What the declarations excuse stays excused, unless the footprints prove a race. */
static bool is_race(struct suspicion *suspicion)
{
    struct race *race = &suspicion->race;
    const struct footprint *earlier = if_known(suspicion->earlier), *later = if_known(suspicion->later);
    bool is_excused = race->grade == RACE_NONE;
    if (earlier || later)
        overlap_judge(race, earlier, later);
    return race->grade > (is_excused ? RACE_POSSIBLE : RACE_NONE) && is_news(race);
}

void suspicions_decide(bool at_end, struct race **races)
{
    for (struct suspicion **link = &first, *suspicion; (suspicion = *link);) {
        if (!at_end && (is_awaited(suspicion->earlier) || is_awaited(suspicion->later))) {
            link = &suspicion->next;
            continue;
        }
        struct race *race = is_race(suspicion) ? heap_alloc(sizeof *race) : NULL;
        while (*races)
            races = &(*races)->next;
        if (race)
            *(*races = race) = suspicion->race;
        remove_at(link);
    }
    for (struct kept_footprint *place = kept; place < kept + KEPT_FOOTPRINTS; place++) {
        if (place->footprint && order_is_settled(place->stamp) && !is_awaited(place->footprint)) {
            footprint_drop(place->footprint);
            place->footprint = NULL;
        }
    }
}
