#include "base/names.h"

#include <stdlib.h>

bool names_add(name_list *list, arena *pool, const char *name)
{
    if (!name)
        return false;
    if (list->count + 1 >= list->capacity) {
        size_t capacity = list->capacity * 2 + 8;
        const char **larger = arena_zeroed(pool, capacity, sizeof(char *));
        if (!larger)
            return false;
        if (list->count)
            memcpy(larger, list->each, list->count * sizeof(char *));
        *list = (name_list){larger, list->count, capacity};
    }
    list->each[list->count++] = name;
    return true;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void names_sort(name_list *list)
{
    if (list->count)
        qsort((void *)list->each, list->count, sizeof(char *), compare_names);
}

bool names_have(const name_list *list, const char *name)
{
    return names_have_span(list, span_of(name));
}

bool names_have_span(const name_list *list, span name)
{
    for (size_t i = 0; i < list->count; i++)
        if (span_is(name, list->each[i]))
            return true;
    return false;
}
