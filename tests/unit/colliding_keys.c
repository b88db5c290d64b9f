/* Prints a million keys that all have one hash, for the tests of worst shapes. It exits 1 if they
 * do not, which means that hash_map_hash() has changed and mix() must follow it. */
#include "base/hash_map.h"

#include <stdio.h>

enum { CHOICES = 1000, KEY_BYTES = 33 };

typedef struct {
    uint64_t first, second;
} block;

static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    return state ^ state >> 32;
}

/* A word of the sixteen letters from 'A'. */
static uint64_t letters_of(uint64_t number)
{
    uint64_t word = 0;
    for (int i = 0; i < 8; i++, number >>= 4)
        word = word << 8 | ('A' + (number & 15));
    return word;
}

/* True if no format would need to escape any of the word's bytes. */
static bool is_plain(uint64_t word)
{
    for (int i = 0; i < 8; i++, word >>= 8)
        if (!(word & 0xff) ||
            !strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.$()/;=^~",
                    (int)(word & 0xff)))
            return false;
    return true;
}

/* The second word of each block cancels the state that the first has led to. */
static void find_blocks(uint64_t state, block *blocks)
{
    size_t found = 0;
    for (uint64_t number = 0; found < CHOICES; number++) {
        block tried = {letters_of(number), mix(state, letters_of(number))};
        if (is_plain(tried.second))
            blocks[found++] = tried;
    }
}

int main(void)
{
    static block heads[CHOICES], tails[CHOICES];
    find_blocks(KEY_BYTES, heads);
    find_blocks(mix(0, 0), tails);
    char key[KEY_BYTES + 1] = {[KEY_BYTES - 1] = 'x'};
    uint32_t first_hash = 0;
    for (size_t i = 0; i < (size_t)CHOICES * CHOICES; i++) {
        memcpy(key, &heads[i / CHOICES], sizeof(block));
        memcpy(key + sizeof(block), &tails[i % CHOICES], sizeof(block));
        uint32_t hash = hash_map_hash((span){key, KEY_BYTES});
        if (i && hash != first_hash)
            return 1;
        first_hash = hash;
        puts(key);
    }
    return 0;
}
