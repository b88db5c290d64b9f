/* Finding the JSON that stands in a reply with no fence around it. */
#include "formats/reply_scanner.h"

#include "base/pieces.h"
#include "formats/reply_json.h"
#include "formats/reply_tags.h"

enum { SHORT_CODE_BYTES = 120 };

static bool is_markup(char c)
{
    return c == ' ' || c == '\t' || c == '*' || c == '_' || c == '`';
}

static bool is_closing_markup(char c)
{
    return is_markup(c) || c == '.';
}

static bool ends_line(span after)
{
    span_take_while(&after, is_closing_markup);
    reply_tag tag;
    return !after.length || ascii_is_space(after.bytes[0]) || span_take(&after, "<!--") ||
           reply_tag_parse(after, after, &tag);
}

/* Takes JSON that has no fence, and adds it as a candidate. */
static void add_bare(scan *in, candidate_rank rank, json_stretch json)
{
    const char *start = in->rest.bytes;
    json.text = span_trimmed(json.text);
    in->rest = span_after(in->rest, json.text.length);
    bool stands_apart = in->lead != LEAD_WORDS && (!json.is_closed || ends_line(in->rest)) &&
                        (rank == RANK_SURE || in->lead == LEAD_NOTHING);
    standing stands = scan_standing(in) || stands_apart ? scan_standing(in) : STANDS_IN_SENTENCE;
    scan_add(in, rank, (candidate){start, json.text, BLOCK_JSON, .stands = stands});
    in->lead = LEAD_WORDS;
}

/* Takes an object as a candidate, unless its brace is likelier to belong to code or to a
 * sentence. */
static bool take_object(scan *in, json_opening opening)
{
    bool is_code = in->region == STANDS_IN_CODE;
    if (opening == OPENS_OBJECT ? is_code && in->lead == LEAD_WORDS
                                : in->lead == LEAD_WORDS || (is_code && in->lead == LEAD_LABEL))
        return false;
    add_bare(in, RANK_SURE, reply_json_stretch(in->rest));
    return true;
}

/* Whether a list is meant as JSON. A closed one must end its line, and any other must get to the
 * end of its line, or to a quote. */
static bool is_meant_as_list(const scan *in, json_stretch list)
{
    span after = span_after(in->rest, list.text.length);
    if (list.is_closed)
        return ends_line(after);
    return list.text.length >= scan_rest_of_line(in).length || strchr("\"'", span_first(after));
}

static bool take_list(scan *in, json_opening opening)
{
    if (in->rest.bytes < in->prose_until)
        return false;
    json_stretch list = reply_json_strict_stretch(in->rest);
    in->prose_until = list.text.bytes + list.text.length;
    if (list.has_object)
        return take_object(in, OPENS_LOOSE_OBJECT);
    if (in->lead == LEAD_WORDS || !is_meant_as_list(in, list))
        return false;
    bool is_citation = opening == OPENS_NUMBERS && list.is_closed && !list.has_comma;
    candidate_rank rank = opening == OPENS_NUMBERS ? RANK_NUMBERS : RANK_LIST;
    /* A lesser list may be passed over in the end, so it must take nothing else with it. */
    if (in->lead == LEAD_NOTHING && !is_citation)
        add_bare(in, RANK_SURE, reply_json_stretch(in->rest));
    else
        add_bare(in, rank, list);
    return true;
}

static bool take_json(scan *in)
{
    json_opening opening = reply_json_opening(in->rest);
    return opening && (opening >= OPENS_LOOSE_OBJECT ? take_object : take_list)(in, opening);
}

static bool is_backtick(char c)
{
    return c == '`';
}

/* Takes the backticks that open inline code. Short code in a sentence is an illustration, and is
 * passed over. Any other is scanned on. */
static void take_inline_code(scan *in)
{
    size_t marks = span_take_while(&in->rest, is_backtick).length;
    span line = scan_rest_of_line(in);
    span ahead = {line.bytes, line.length < SHORT_CODE_BYTES ? line.length : SHORT_CODE_BYTES};
    const char *closing = memmem(ahead.bytes, ahead.length, in->rest.bytes - marks, marks);
    if (span_take(&in->rest, "json"))
        span_take_while(&in->rest, is_markup);
    if (!closing || closing < in->rest.bytes)
        return;
    span after = span_between(closing + marks, in->rest.bytes + in->rest.length);
    if (in->lead == LEAD_WORDS || !reply_json_opening(in->rest) || !ends_line(after)) {
        in->rest = after;
        in->lead = LEAD_WORDS;
    }
}

static void take_character(scan *in)
{
    char first = in->rest.bytes[0];
    if (in->rest.bytes >= in->string_until)
        in->string_until = in->rest.bytes + reply_json_string_in_prose(in->whole, in->rest);
    if (span_take(&in->rest, ":") || span_take(&in->rest, "\xef\xbc\x9a")) {
        in->lead = LEAD_LABEL;
        return;
    }
    in->lead = is_markup(first) ? in->lead : LEAD_WORDS;
    in->rest = span_after(in->rest, 1);
}

void scan_prose(scan *in)
{
    if (is_backtick(in->rest.bytes[0]))
        take_inline_code(in);
    else if (!take_json(in))
        take_character(in);
}
