#include "model/reading.h"

const char *format_family_name(format_family family)
{
    static const char *const names[] = {
        [FAMILY_TREE] = "tree", [FAMILY_SHEET] = "sheet", [FAMILY_SCHEDULE] = "schedule"};
    return names[family];
}

bool reading_add_note(reading *self, arena *pool, note_kind kind, size_t offset, const char *format,
                      ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(pool, format, arguments);
    va_end(arguments);
    reading_note *note = message ? arena_alloc(pool, sizeof *note) : NULL;
    if (!note)
        return false;
    *note = (reading_note){.kind = kind, .offset = offset, .message = message};
    *(self->last_note ? &self->last_note->next : &self->first_note) = note;
    self->last_note = note;
    return true;
}
