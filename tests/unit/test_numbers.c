#include "unit.h"

#include "history/numbers.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 2, TURNS = 3000, LAUNCHES = THREADS * TURNS };

static pthread_barrier_t turn_is_over;
static uint64_t launches[LAUNCHES], commands[LAUNCHES];

static void *take_turns(void *place)
{
    for (uintptr_t turn = 0; turn < LAUNCHES; turn++) {
        if (turn % THREADS == (uintptr_t)place) {
            launches[turn] = numbers_next_launch();
            commands[turn] = numbers_next_command(0);
        }
        pthread_barrier_wait(&turn_is_over);
    }
    return NULL;
}

static int by_value(const void *one, const void *other)
{
    uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

TEST(threads_that_compete_keep_launches_unique_and_commands_in_order)
{
    uint64_t before = numbers_launch_count();
    for (uint64_t i = 1; i <= LAUNCHES; i++)
        assert_int_equal(numbers_next_launch(), before + i);

    pthread_t threads[THREADS];
    pthread_barrier_init(&turn_is_over, NULL, THREADS);
    for (uintptr_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, take_turns, (void *)i), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(numbers_launch_count(), before + 2 * (uint64_t)LAUNCHES);
    assert_int_equal(launches[1], launches[0] + 1);
    assert_int_equal(launches[LAUNCHES - 1], launches[LAUNCHES - 1 - THREADS] + 1);
    qsort(launches, LAUNCHES, sizeof *launches, by_value);
    for (int i = 1; i < LAUNCHES; i++)
        assert_true(launches[i] > launches[i - 1] && commands[i] > commands[i - 1]);

    numbers_keep_in_order();
    assert_true(numbers_next_launch() > launches[LAUNCHES - 1]);
}
