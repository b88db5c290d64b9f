#include "gate/sheet/headings.h"

#include "base/pieces.h"

#include <utf8proc.h>

enum { LONGEST_FOLDED = 256 };

typedef struct {
    int32_t characters[LONGEST_FOLDED];
} folded_room;

/* Whether a character says nothing in a heading: a space, a dash, a star or a colon after it, or
 * the stops in "No." and "w.b.s". */
static bool is_dropped(int32_t c)
{
    utf8proc_category_t kind = utf8proc_category(c);
    return kind == UTF8PROC_CATEGORY_ZS || kind == UTF8PROC_CATEGORY_CC ||
           kind == UTF8PROC_CATEGORY_CF || kind == UTF8PROC_CATEGORY_PD || c == '_' || c == '*' ||
           c == ':' || c == '.';
}

/* Makes the key of a heading, which is code points and no text. A heading that is too long to fold,
 * or folds to nothing, is its own key. */
static span fold(span text, folded_room *room)
{
    utf8proc_ssize_t count =
        text.length > LONGEST_FOLDED
            ? -1
            : utf8proc_decompose((const utf8proc_uint8_t *)text.bytes,
                                 (utf8proc_ssize_t)text.length, room->characters, LONGEST_FOLDED,
                                 UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    size_t kept = 0;
    for (utf8proc_ssize_t i = 0; count <= LONGEST_FOLDED && i < count; i++)
        if (!is_dropped(room->characters[i]))
            room->characters[kept++] = room->characters[i];
    return kept ? (span){(const char *)room->characters, kept * sizeof(int32_t)} : text;
}

bool headings_index(heading_index *index, column_rules rules, arena *pool)
{
    if (!hash_map_init(&index->by_name, pool, rules.count))
        return false;
    for (size_t rule = 0; rule < rules.count; rule++) {
        for (size_t rank = 0; rank < rules.each[rule].name_count; rank++) {
            folded_room room;
            heading *added = arena_alloc(pool, sizeof *added);
            const void **slot =
                added ? hash_map_slot(&index->by_name, fold(rules.each[rule].names[rank], &room))
                      : NULL;
            if (!slot)
                return false;
            const heading *earlier = *slot;
            *added = (heading){earlier, rule, rank};
            *slot = earlier && earlier->rule == rule ? earlier : added;
        }
    }
    return true;
}

static bool is_before_bracket(char c)
{
    return c != '(' && c != '[';
}

const heading *headings_find(const heading_index *index, span text, size_t *penalty)
{
    folded_room room;
    const heading *found = hash_map_get(&index->by_name, fold(text, &room));
    *penalty = found ? 0 : SIZE_MAX / 2;
    if (found)
        return found;
    span bare = span_take_while(&text, is_before_bracket);
    return text.length && bare.length ? hash_map_get(&index->by_name, fold(bare, &room)) : NULL;
}

bool headings_are_alike(span a, span b)
{
    folded_room rooms[2];
    return span_equals(fold(a, &rooms[0]), fold(b, &rooms[1]));
}
