#include "hazard/host_writers.h"

#include "base/thread.h"

enum { MOST_WRITERS = 2 * ORDER_MOST_LANES };

/* Here it is not safe to assume too much order. When two threads use one queue at once, its order may differ
 * from the one that was seen, so only the thread that enqueued a command vouches for its end. */
static struct host_writer {
    struct byte_range range;
    struct stamp stamp;
    unsigned thread; /* 0 for several */
} writers[MOST_WRITERS];
static atomic_uint writer_count;

static void merge(struct host_writer *into, struct host_writer other)
{
    if (other.range.start < into->range.start)
        into->range.start = other.range.start;
    if (other.range.end > into->range.end)
        into->range.end = other.range.end;
    if (other.stamp.tick > into->stamp.tick)
        into->stamp = other.stamp;
    if (other.thread != into->thread)
        into->thread = 0;
}

/* Leaves at most one for each lane. */
static void make_room(void)
{
    struct host_writer *of_lane[ORDER_MOST_LANES] = {0};
    unsigned kept = 0;
    for (unsigned i = 0; i < writer_count; i++) {
        struct stamp stamp = writers[i].stamp;
        if (stamp.tick <= order.lanes[stamp.lane].known)
            continue;
        if (of_lane[stamp.lane])
            merge(of_lane[stamp.lane], writers[i]);
        else
            *(of_lane[stamp.lane] = &writers[kept++]) = writers[i];
    }
    writer_count = kept;
}

void host_writers_add(struct byte_range range, struct stamp stamp)
{
    struct host_writer fresh = {range, stamp, thread_number()};
    for (struct host_writer *writer = writers; writer < writers + writer_count; writer++) {
        if (writer->stamp.lane == stamp.lane && writer->range.start <= range.end &&
            range.start <= writer->range.end) {
            merge(writer, fresh);
            return;
        }
    }
    if (writer_count == MOST_WRITERS)
        make_room();
    writers[writer_count++] = fresh;
}

bool host_writers_meet(struct byte_range range)
{
    for (unsigned i = 0; i < writer_count; i++)
        if (byte_ranges_meet(writers[i].range, range))
            return true;
    return false;
}

bool host_writers_any(void)
{
    return writer_count;
}

void host_writers_note_finished(const struct awaited *awaited)
{
    for (unsigned i = 0; i < writer_count && !order.shared_lanes;)
        if (writers[i].thread == thread_number() && awaited_has(awaited, writers[i].stamp))
            writers[i] = writers[--writer_count];
        else
            i++;
}
