#include "gate/schedule/link_words.h"

#include "base/pieces.h"
#include "base/suggest.h"

/* Each list of words is in lower case, with single spaces between. */
static const char link_words[] =
    "dependson depends dependon dependsupon dependenton dependency dependencies dependents dep "
    "deps predecessor predecessors pred preds successor successors succ succs precededby "
    "vorgänger vorgaenger nachfolger prédécesseurs predecesoras";
static const char web_words[] = "links relationship relationships relations edges";
static const char loose_words[] =
    "after before follows following followedby precedes needs requires blocks blockedby blockers "
    "waitsfor waitfor waitson startafter startsafter upstream downstream previous prev next "
    "connections link logic prior finishtostart starttostart finishtofinish starttofinish";
static const char loose_stems[] = "depend predecess successor prereq preced";
static const char task_words[] =
    "tasks subtasks children activities subactivities milestones phases stages steps";
static const char lag_words[] = "lag lagdays laghours";
static const char lag_stems[] = "lag lead delay offset gap wait buffer overlap day hour week";
static const char type_words[] = "linktype dependencytype deptype predecessortype predtype "
                                 "relationshiptype relationtype reltype";

/* A word without its case and its punctuation. Only the start of a long one is kept. */
typedef struct {
    char bytes[40];
} folding;

static span folded(span text, folding *space)
{
    size_t length = 0;
    for (size_t i = 0; i < text.length && length < sizeof space->bytes; i++) {
        char c = text.bytes[i];
        if (ascii_is_letter(c) || ascii_is_digit(c) || (unsigned char)c >= 0x80)
            space->bytes[length++] = ascii_lower(c);
    }
    return (span){space->bytes, length};
}

static bool holds_any(span word, const char *stems)
{
    for (span rest = span_of(stems); rest.length;)
        if (span_holds(word, span_take_until(&rest, ' ')))
            return true;
    return false;
}

/* Whether `typed` is `word`, give or take a slip or two if the word is long. Comparing lengths and
 * ends first is much quicker than counting the slips. */
static bool is_near(span typed, span word)
{
    size_t slips = (size_t)(word.length >= 7) + (word.length >= 9);
    if (typed.length + slips < word.length || typed.length > word.length + slips)
        return false;
    return (typed.bytes[0] == word.bytes[0] ||
            typed.bytes[typed.length - 1] == word.bytes[word.length - 1]) &&
           edit_distance(typed, word) <= slips;
}

static bool is_near_any(span typed, const char *words)
{
    for (span rest = span_of(words); rest.length;)
        if (is_near(typed, span_take_until(&rest, ' ')))
            return true;
    return false;
}

/* Drops filler from both ends of a folded key, so that task_predecessor_ids comes to
 * "predecessor". */
static span without_filler(span word)
{
    span_take(&word, "task");
    for (span rest = SPAN("ids id list codes tasks task"); rest.length;) {
        span ending = span_take_until(&rest, ' ');
        if (word.length > ending.length && span_ends_with(word, ending))
            word.length -= ending.length;
    }
    return word;
}

key_hint hint_of_task_key(span key)
{
    folding space;
    span word = folded(key, &space);
    span core = without_filler(word);
    if (span_is(key, "depends_on") || holds_any(word, "count total") ||
        span_starts_with(word, SPAN("num")))
        return HINT_NONE;
    if (span_is_among(word, lag_words))
        return HINT_LAG;
    if (span_is_among(word, type_words))
        return HINT_TYPE;
    if (is_near_any(core, link_words))
        return HINT_LINKS;
    if (span_is_among(core, web_words))
        return HINT_LINKS_OR_WEB;
    if (span_is_among(core, loose_words) || holds_any(word, loose_stems))
        return HINT_LINKS_IF_IDS;
    return span_is_among(word, task_words) ? HINT_TASKS : HINT_NONE;
}

key_hint hint_of_part_key(span key)
{
    bool is_of_links =
        span_is_among(key, "depends_on after") || hint_of_task_key(key) == HINT_LINKS;
    return is_of_links ? HINT_LINKS_IF_IDS : HINT_NONE;
}

bool is_key_of_lag(span key)
{
    return ascii_lower(span_first(key)) == 'l' &&
           (span_equals_ignoring_case(text_prefix(key, 3), SPAN("lag")) ||
            span_equals_ignoring_case(text_prefix(key, 4), SPAN("lead")));
}

key_hint hint_of_link_key(span key)
{
    folding space;
    span word = folded(key, &space);
    if (span_is_among(key, "id type elapsed external") || is_key_of_lag(key))
        return HINT_NONE;
    if (holds_any(word, lag_stems) && !holds_any(word, "flag"))
        return HINT_LAG;
    if (span_is_among(word, type_words) || span_is_among(word, "type relationship relation"))
        return HINT_TYPE;
    return HINT_TYPE_IF_NAMED;
}

key_hint hint_of_calendar_key(span key)
{
    folding space;
    span word = folded(key, &space);
    bool holds_days = holds_any(word, "holiday exception nonwork daysoff shutdown closure");
    bool ends_range = span_is_among(word, "end enddate to todate dateto until through");
    return (holds_days || ends_range) && !span_is(key, "exceptions") ? HINT_DAYS_OFF : HINT_NONE;
}

bool names_other_link_type(span text)
{
    folding space;
    span word = folded(text, &space);
    span_take(&word, "pr");
    return span_is_among(word, "ss ff sf starttostart finishtofinish starttofinish startstart "
                               "finishfinish startfinish");
}

bool says_nothing(span text)
{
    folding space;
    span word = folded(text, &space);
    return word.length == 0 || span_is_among(word, "none na nil null no");
}
