#include "gate/code/diff_places.h"

typedef struct {
    change_map map;
    value files;
    size_t count;
    diff_place places[];
} diff_map;

static size_t place_offset(const diff_map *self, size_t index)
{
    return self->places[index].offset;
}

static size_t file_offset(const diff_map *self, size_t index)
{
    return value_item(&self->files, index)->offset;
}

/* How many of `count` rising offsets are at most `offset`. */
static size_t count_up_to(const diff_map *self, size_t (*offset_at)(const diff_map *, size_t),
                          size_t count, size_t offset)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (offset_at(self, middle) <= offset)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static changed_line find(const change_map *map, size_t offset)
{
    const diff_map *self = (const diff_map *)map;
    size_t files = count_up_to(self, file_offset, value_length(&self->files), offset);
    if (!files)
        return (changed_line){0};
    diff_place place = self->places[count_up_to(self, place_offset, self->count, offset) - 1];
    const value *path = value_get(value_item(&self->files, files - 1), SPAN("path"));
    return (changed_line){value_span(path), place.line, place.removed_line};
}

bool diff_places_attach(const buffer *places, value files, arena *pool, value_source *source)
{
    diff_map *self = places->failed ? NULL : arena_alloc(pool, sizeof *self + places->length);
    if (!self)
        return false;
    *self = (diff_map){{find}, files, places->length / sizeof(diff_place)};
    memcpy(self->places, buffer_span(places).bytes, places->length);
    source->changes = &self->map;
    return true;
}
