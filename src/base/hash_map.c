#include "base/hash_map.h"

enum { MOST_PROBES = 16 };

typedef struct hash_map_entry {
    span key;
    const void *pointer;
} entry;

/* A cell is 0 if it is free. Otherwise the bits of `cell_mask` number an entry from 1. The other
 * bits repeat its hash, which spares a visit to other keys' entries, each a cache miss. */
typedef uint32_t cell;

/* A node of an AA tree. */
typedef struct hash_map_branch {
    struct hash_map_branch *left, *right;
    entry *held;
    size_t level;
} branch;

static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    return state ^ state >> 32;
}

/* The last byte is added unmixed. Ids are mostly numbered in order, so this puts neighbours in one
 * cache line, and waiting for memory is most of a large table's cost. */
uint32_t hash_map_hash(span key)
{
    if (key.length == 0)
        return 0;
    size_t mixed = key.length - 1;
    uint64_t state = key.length;
    uint64_t word;
    size_t at = 0;
    for (; mixed - at >= sizeof word; at += sizeof word) {
        memcpy(&word, key.bytes + at, sizeof word);
        state = mix(state, word);
    }
    for (word = 0; at < mixed; at++)
        word = word << 8 | (unsigned char)key.bytes[at];
    return (uint32_t)mix(mix(state, word), 0) + (unsigned char)key.bytes[mixed];
}

static branch *rebalance(branch *top)
{
    branch *left = top->left;
    if (left && left->level == top->level) {
        top->left = left->right;
        left->right = top;
        top = left;
    }
    branch *right = top->right;
    if (right && right->right && right->right->level == top->level) {
        top->right = right->left;
        right->left = top;
        right->level++;
        top = right;
    }
    return top;
}

static branch *insert_branch(branch *top, branch *added)
{
    if (!top)
        return added;
    if (span_compare(added->held->key, top->held->key) < 0)
        top->left = insert_branch(top->left, added);
    else
        top->right = insert_branch(top->right, added);
    return rebalance(top);
}

static entry *find_in_overflow(const branch *top, span key)
{
    while (top) {
        int order = span_compare(key, top->held->key);
        if (order == 0)
            return top->held;
        top = order < 0 ? top->left : top->right;
    }
    return NULL;
}

static entry *entry_in(const hash_map *map, cell used)
{
    return &map->entries[(used & map->cell_mask) - 1];
}

/* The cell that holds `key`, or else the free one that would. NULL if it meets neither. */
static inline cell *probe(const hash_map *map, uint32_t hash, span key)
{
    uint32_t stride = hash >> 16 | 1; /* neighbours fill runs of cells, so step clear of the run */
    for (uint32_t step = 0; step < MOST_PROBES; step++) {
        cell *tried = &map->cells[(hash + step * stride) & map->cell_mask];
        bool hash_agrees = ((*tried ^ hash) & ~map->cell_mask) == 0;
        if (!*tried || (hash_agrees && span_equals(entry_in(map, *tried)->key, key)))
            return tried;
    }
    return NULL;
}

static entry *find(const hash_map *map, const cell *probed, span key)
{
    if (!probed)
        return find_in_overflow(map->overflow, key);
    return *probed ? entry_in(map, *probed) : NULL;
}

bool hash_map_init(hash_map *map, arena *pool, size_t expected)
{
    if (expected > UINT32_MAX / 2)
        return false;
    size_t capacity = expected > 4 ? expected : 4;
    size_t cell_count = 8;
    while (cell_count < 2 * capacity)
        cell_count *= 2;
    *map = (hash_map){
        .pool = pool,
        .cells = arena_zeroed(pool, cell_count, sizeof(cell)),
        .cell_mask = (uint32_t)(cell_count - 1),
        .entries = arena_alloc(pool, capacity * sizeof(entry)),
        .capacity = capacity,
    };
    return map->cells && map->entries;
}

const void *hash_map_get(const hash_map *map, span key)
{
    const entry *found = find(map, probe(map, hash_map_hash(key), key), key);
    return found ? found->pointer : NULL;
}

static bool add_to_overflow(hash_map *map, entry *held)
{
    branch *added = arena_alloc(map->pool, sizeof *added);
    if (!added)
        return false;
    *added = (branch){.held = held, .level = 1};
    map->overflow = insert_branch(map->overflow, added);
    return true;
}

static entry *add(hash_map *map, uint32_t hash, cell *probed, span key, const void *pointer)
{
    entry *added = &map->entries[map->count];
    added->key.bytes = key.bytes;
    added->key.length = key.length;
    added->pointer = pointer;
    if (probed)
        *probed = (hash & ~map->cell_mask) | ((uint32_t)map->count + 1);
    else if (!add_to_overflow(map, added))
        return NULL;
    map->count++;
    return added;
}

static bool grow(hash_map *map)
{
    hash_map larger;
    if (!hash_map_init(&larger, map->pool, map->capacity * 2))
        return false;
    for (const entry *each = map->entries; each < map->entries + map->count; each++) {
        uint32_t hash = hash_map_hash(each->key);
        if (!add(&larger, hash, probe(&larger, hash, each->key), each->key, each->pointer))
            return false;
    }
    *map = larger;
    return true;
}

const void **hash_map_slot(hash_map *map, span key)
{
    uint32_t hash = hash_map_hash(key);
    cell *probed = probe(map, hash, key);
    entry *found = find(map, probed, key);
    if (found)
        return &found->pointer;
    if (map->count == map->capacity)
        return grow(map) ? hash_map_slot(map, key) : NULL;
    key.bytes = arena_string(map->pool, key);
    entry *added = key.bytes ? add(map, hash, probed, key, NULL) : NULL;
    return added ? &added->pointer : NULL;
}

static size_t height(const branch *top)
{
    if (!top)
        return 0;
    size_t left = height(top->left);
    size_t right = height(top->right);
    return 1 + (left > right ? left : right);
}

size_t hash_map_overflow_height(const hash_map *map)
{
    return height(map->overflow);
}
