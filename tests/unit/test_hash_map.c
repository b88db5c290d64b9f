/* The hash map, with ordinary keys and with keys that are chosen to collide. */
#include "harness.h"

#include "base/hash_map.h"

static span bytes_of(const uint64_t *number)
{
    return (span){(const char *)number, sizeof *number};
}

static void put_and_find_all(hash_map *map, const uint64_t *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const void **slot = hash_map_slot(map, bytes_of(&keys[i]));
        assert_non_null(slot);
        assert_null(*slot);
        *slot = &keys[i];
    }
    for (size_t i = 0; i < count; i++) {
        assert_ptr_equal(hash_map_get(map, bytes_of(&keys[i])), &keys[i]);
        assert_ptr_equal(*hash_map_slot(map, bytes_of(&keys[i])), &keys[i]);
    }
    assert_int_equal(map->count, count);
}

static void grows_and_keeps_every_key(void **state)
{
    (void)state;
    enum { COUNT = 50000 };
    static uint64_t keys[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        keys[i] = i * 7919;
    arena pool = {0};
    hash_map map;
    assert_true(hash_map_init(&map, &pool, 0));
    put_and_find_all(&map, keys, COUNT);
    assert_null(hash_map_get(&map, bytes_of(&(uint64_t){1})));
    assert_null(hash_map_get(&map, SPAN("")));
    arena_free(&pool);
}

/* These keys agree in the bits that choose the first cell and the stride. */
static void colliding_keys_cost_a_logarithm(void **state)
{
    (void)state;
    enum { COUNT = 128 };
    arena pool = {0};
    hash_map map;
    assert_true(hash_map_init(&map, &pool, COUNT));
    uint32_t deciding_bits = map.cell_mask | map.cell_mask << 16;
    uint64_t keys[COUNT + 1];
    uint64_t candidate = 0;
    for (size_t found = 0; found <= COUNT; candidate++)
        if ((hash_map_hash(bytes_of(&candidate)) & deciding_bits) == 0)
            keys[found++] = candidate;

    put_and_find_all(&map, keys, COUNT);
    assert_null(hash_map_get(&map, bytes_of(&keys[COUNT])));
    assert_in_range(hash_map_overflow_height(&map), 7, 14);
    arena_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(grows_and_keeps_every_key),
                                       TEST(colliding_keys_cost_a_logarithm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
