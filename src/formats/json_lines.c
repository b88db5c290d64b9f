#include "formats/json_lines.h"

#include "base/pieces.h"
#include "base/text.h"
#include "formats/json_reader.h"

bool json_lines_has_next(json_lines *in)
{
    for (span after = in->rest; after.length && text_is_blank(span_take_line(&after));) {
        in->rest = after;
        in->lines_passed++;
    }
    return in->rest.length > 0;
}

bool json_lines_read(json_lines *in, arena *pool, reading *result, fault *error)
{
    span line = span_take_line(&in->rest);
    *result = (reading){
        .source.text = {arena_string(pool, line), line.length},
        .source.lines_before = in->lines_passed++,
        .size = line.length,
    };
    if (!result->source.text.bytes)
        return fault_out_of_memory(error);
    return json_read_part(result->source.text, 0, result->source.lines_before, pool, &result->root,
                          error);
}

size_t json_lines_count(span text)
{
    size_t count = 0;
    for (; text.length; count++)
        span_take_line(&text);
    return count;
}
