#include "gate/report/shortlist.h"

typedef struct {
    grade level;
    size_t length;
} entry;

/* The room that the findings of worse grades have left. */
static size_t room_for(const shortlist *list, grade level)
{
    size_t room = list->room;
    for (grade worse = 0; worse < level; worse++)
        room -= list->offered[worse] < room ? list->offered[worse] : room;
    return room;
}

bool shortlist_offer(shortlist *list, grade level)
{
    return list->offered[level]++ < room_for(list, level);
}

void shortlist_keep(shortlist *list, grade level, size_t start)
{
    entry kept = {level, list->texts.length - start};
    buffer_add(&list->entries, (span){(const char *)&kept, sizeof kept});
}

size_t shortlist_left_out(const shortlist *list, grade level)
{
    size_t room = room_for(list, level);
    return list->offered[level] > room ? list->offered[level] - room : 0;
}

size_t shortlist_all_left_out(const shortlist *list)
{
    size_t count = 0;
    for (grade level = 0; level < GRADE_COUNT; level++)
        count += shortlist_left_out(list, level);
    return count;
}

bool shortlist_next(const shortlist *list, shortlist_cursor *at)
{
    if (list->entries.failed || list->texts.failed ||
        at->index == list->entries.length / sizeof(entry))
        return false;
    entry next = ((const entry *)list->entries.bytes)[at->index++];
    at->text = (span){list->texts.bytes + at->offset, next.length};
    at->offset += next.length;
    at->is_chosen = at->passed[next.level]++ < room_for(list, next.level);
    return true;
}

bool shortlist_free(shortlist *list)
{
    bool is_whole = !list->entries.failed && !list->texts.failed;
    buffer_free(&list->entries);
    buffer_free(&list->texts);
    return is_whole;
}
