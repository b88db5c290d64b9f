#include "gate/formula/wildcards.h"

#include "base/pieces.h"

bool text_has_wildcards(span text)
{
    return span_holds(text, SPAN("*")) || span_holds(text, SPAN("?")) ||
           span_holds(text, SPAN("~"));
}

/* Takes one character from each, and returns whether they fit. */
static bool take_fitting(span *pattern, span *text)
{
    int32_t found = character_take_folded(text);
    if (span_take(pattern, "?"))
        return true;
    if (pattern->length > 1 && strchr("*?~", pattern->bytes[1]))
        span_take(pattern, "~");
    return character_take_folded(pattern) == found;
}

/* When a character does not fit, the last star takes one more and the match goes on from there. No
 * earlier star need ever take more, so nothing recurses. */
bool wildcards_match(evaluation *run, span pattern, span text, bool is_prefix)
{
    span after_star = {0};
    span under_star = {0};
    while (evaluation_spend(run, 1)) {
        if (span_take(&pattern, "*")) {
            after_star = pattern;
            under_star = text;
        } else if (pattern.length == 0 && (is_prefix || text.length == 0)) {
            return true;
        } else if (pattern.length == 0 || text.length == 0 || !take_fitting(&pattern, &text)) {
            if (under_star.length == 0)
                return false;
            character_take_folded(&under_star);
            pattern = after_star;
            text = under_star;
        }
    }
    return false;
}
