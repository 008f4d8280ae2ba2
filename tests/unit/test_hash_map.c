#include "unit.h"

#include "common/hash_map.h"
#include "common/intern.h"

#include <pthread.h>

enum { KEYS = 4096 };

static char values[KEYS];

/* Aligned like the handles that real keys are. */
static uint64_t key_for(size_t index)
{
    return (index + 1) * 256;
}

static void count_visit(void *value, void *visits)
{
    ((unsigned *)visits)[(char *)value - values]++;
}

TEST(put_replaces_and_add_keeps)
{
    static struct hash_map table;
    assert_null(hash_map_get(&table, 7));
    assert_ptr_equal(hash_map_add(&table, 7, &values[0]), &values[0]);
    assert_ptr_equal(hash_map_add(&table, 7, &values[1]), &values[0]);
    assert_true(hash_map_put(&table, 7, &values[2]));
    assert_ptr_equal(hash_map_get(&table, 7), &values[2]);
    assert_null(hash_map_get(&table, 0));
}

TEST(remove_spares_a_newer_value)
{
    static struct hash_map table;
    hash_map_remove(&table, 7, &values[0]);
    hash_map_put(&table, 7, &values[1]);
    hash_map_remove(&table, 7, &values[0]);
    hash_map_remove(&table, 8, NULL);
    assert_ptr_equal(hash_map_get(&table, 7), &values[1]);
    hash_map_remove(&table, 7, &values[1]);
    assert_null(hash_map_get(&table, 7));
}

TEST(it_agrees_with_an_array_through_churn)
{
    static struct hash_map table;
    bool present[KEYS] = {0};
    unsigned visits[KEYS] = {0};
    for (uint64_t step = 0, random = 1; step < 200000; step++) {
        random = hash_mix(random, step);
        size_t index = (random >> 20) % KEYS;
        assert_ptr_equal(hash_map_get(&table, key_for(index)), present[index] ? &values[index] : NULL);
        present[index] = random >> 63;
        if (present[index])
            hash_map_put(&table, key_for(index), &values[index]);
        else
            hash_map_remove(&table, key_for(index), &values[index]);
    }
    hash_map_each(&table, count_visit, visits);
    for (size_t i = 0; i < KEYS; i++)
        assert_int_equal(visits[i], present[i]);
}

static struct hash_map shared;
static atomic_bool churned;

static void *churn_odd_keys(void *unused)
{
    for (int round = 0; round < 40; round++) {
        for (size_t i = 1; i < KEYS; i += 2)
            hash_map_put(&shared, key_for(i), &values[i]);
        for (size_t i = 1; i < KEYS; i += 2)
            hash_map_remove(&shared, key_for(i), &values[i]);
    }
    churned = true;
    return unused;
}

TEST(a_reader_never_misses_while_neighbours_move)
{
    for (size_t i = 0; i < KEYS; i += 2)
        hash_map_put(&shared, key_for(i), &values[i]);
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, churn_odd_keys, NULL), 0);
    unsigned wrong = 0;
    do {
        for (size_t i = 0; i < KEYS; i++) {
            const char *value = hash_map_get(&shared, key_for(i));
            wrong += value != &values[i] && (value || i % 2 == 0);
        }
    } while (!churned);
    pthread_join(writer, NULL);
    assert_int_equal(wrong, 0);
}

TEST(interned_strings_share_an_address)
{
    char name[] = "scatter";
    const char *kept = intern(name);
    name[0] = 'S';
    assert_string_equal(kept, "scatter");
    assert_ptr_equal(intern("scatter"), kept);
    assert_ptr_not_equal(intern(name), kept);
    assert_null(intern(NULL));
    assert_string_equal(intern(memset(unit_alloc(5000001), 'x', 5000000)), "(name not kept)");
}
