/* A comparison as the text that `vetbox compare` prints. */
#include "gate/compare/comparison.h"

static span message_of(const value *entry)
{
    return value_span(value_get(entry, SPAN("message")));
}

size_t comparison_count_kind(const value *changes, size_t first, change_kind kind)
{
    size_t end = first;
    while (end < value_length(changes) &&
           value_is_text(value_get(value_item(changes, end), SPAN("kind")), change_kind_name(kind)))
        end++;
    return end - first;
}

void comparison_add_text(buffer *out, const value *changes, const value *slip, size_t most_listed)
{
    size_t first = 0;
    for (change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        size_t count = comparison_count_kind(changes, first, kind);
        if (count)
            buffer_printf(out, "%s (%zu):\n", change_kind_heading(kind), count);
        for (size_t i = 0; i < count && i < most_listed; i++) {
            buffer_add_string(out, "  ");
            text_add_escaped(out, message_of(value_item(changes, first + i)));
            buffer_add_byte(out, '\n');
        }
        if (count > most_listed)
            buffer_printf(out, "  and %zu more\n", count - most_listed);
        buffer_add_string(out, count ? "\n" : "");
        first += count;
    }
    buffer_printf(out, "%zu change%s, and ", first, first == 1 ? "" : "s");
    text_add_escaped(out, message_of(slip));
    buffer_add_string(out, ".\n");
}
