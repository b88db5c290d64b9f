#include "formats/reply_scan.h"

#include "base/pieces.h"
#include "base/text.h"
#include "formats/reply_json.h"
#include "formats/reply_tags.h"

enum { SHORT_CODE_BYTES = 120 };

/* What stands on a line before some place, apart from markup. */
typedef enum { LEAD_NOTHING, LEAD_LABEL, LEAD_WORDS } line_lead;

/* The whole reply, or the inside of a comment or of a block of code. In those two, tags and fences
 * are mere text, so scans go only one deep. */
typedef struct {
    span whole, rest;
    standing region;
    reply_candidates *found;
    errata_set *met;
    fault *error;
    const char *prose_until; /* no list starts before this, which saves a second look */

    span line;
    line_lead lead;
    bool is_quoted;
} scan;

static bool scan_region(scan *in);

static position line_of(const scan *in, const char *at)
{
    return (position){position_at(in->whole, (size_t)(at - in->whole.bytes)).line, 1};
}

static void move_to(scan *in, const char *at)
{
    in->rest = span_after(in->rest, (size_t)(at - in->rest.bytes));
}

static span rest_of_line(const scan *in)
{
    return span_between(in->rest.bytes, in->line.bytes + in->line.length);
}

static standing standing_here(const scan *in)
{
    return in->region || !in->is_quoted ? in->region : STANDS_IN_QUOTATION;
}

static void add(scan *in, candidate_rank rank, candidate added)
{
    candidate *place = in->found->first[rank].start ? in->found->second : in->found->first;
    if (!place[rank].start)
        place[rank] = added;
}

/* A fence in reasoning or in a comment was once taken for the answer's. */
static void note_passed_fences(const scan *in, span passed)
{
    if (memmem(passed.bytes, passed.length, "```", 3) ||
        memmem(passed.bytes, passed.length, "~~~", 3))
        errata_note(in->met, ERRATUM_REPLY_ANSWER);
}

static void scan_inside(const scan *around, span inside, standing region)
{
    scan in = *around;
    in.rest = inside;
    in.region = region;
    scan_region(&in);
}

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

static void add_bare(scan *in, candidate_rank rank, json_stretch json)
{
    const char *start = in->rest.bytes;
    in->rest = span_after(in->rest, json.text.length);
    bool stands_apart = in->lead != LEAD_WORDS && (!json.is_closed || ends_line(in->rest)) &&
                        (rank == RANK_SURE || in->lead == LEAD_NOTHING);
    standing stands = standing_here(in) || stands_apart ? standing_here(in) : STANDS_IN_SENTENCE;
    add(in, rank, (candidate){start, json.text, BLOCK_JSON, .stands = stands});
    in->lead = LEAD_WORDS;
}

/* Code has many braces, and a sentence has some. */
static bool take_object(scan *in, json_opening opening)
{
    bool is_code = in->region == STANDS_IN_CODE;
    if (opening == OPENS_OBJECT ? is_code && in->lead == LEAD_WORDS
                                : in->lead == LEAD_WORDS || (is_code && in->lead == LEAD_LABEL))
        return false;
    add_bare(in, RANK_SURE, reply_json_stretch(in->rest));
    return true;
}

/* A list that is not closed is JSON if it got to the end of its line, or to a quote. */
static bool is_meant_as_list(const scan *in, json_stretch list)
{
    span after = span_after(in->rest, list.text.length);
    if (list.is_closed)
        return ends_line(after);
    return list.text.length >= rest_of_line(in).length || strchr("\"'", span_first(after));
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
    add_bare(in, in->lead == LEAD_NOTHING && !is_citation ? RANK_SURE : rank,
             list.is_closed ? list : reply_json_stretch(in->rest));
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

/* Short code in a sentence is an illustration. Any other is looked into. */
static void take_inline_code(scan *in)
{
    size_t marks = span_take_while(&in->rest, is_backtick).length;
    span line = rest_of_line(in);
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

static bool take_block(scan *in, fence opening)
{
    const char *start = in->rest.bytes;
    bool starts_line = span_trimmed(span_between(in->line.bytes, start)).length == 0 &&
                       (in->line.bytes == in->whole.bytes || strchr("\r\n", in->line.bytes[-1]));
    opening.indent = (size_t)(start - in->line.bytes);
    span_take_line(&in->rest);
    fenced_block block;
    bool is_closed = fence_take_block(&in->rest, opening, &block);
    if (!starts_line || (is_closed && !block.is_plain))
        errata_note(in->met, ERRATUM_REPLY_FORMS);
    if (!is_closed)
        return fault_at(in->error, line_of(in, start),
                        "the reply is truncated: this block has no closing fence on a line of its "
                        "own, as when a model reaches its token limit");
    if (block.kind)
        add(in, RANK_SURE, (candidate){start, block.contents, block.kind, .is_fenced = true});
    else
        scan_inside(in,
                    span_between(opening.label.bytes, block.contents.bytes + block.contents.length),
                    STANDS_IN_CODE);
    in->lead = LEAD_WORDS;
    return true;
}

/* After words, a fence must have the label of data. One of tildes must start its line. */
static bool sees_fence(const scan *in, fence *opening)
{
    bool may_be_one = span_starts_with(in->rest, SPAN("```")) ||
                      (in->lead == LEAD_NOTHING && span_starts_with(in->rest, SPAN("~~~")));
    return may_be_one && fence_parse(rest_of_line(in), opening) &&
           (in->lead == LEAD_NOTHING ||
            (opening->kind && !memchr(opening->label.bytes, ' ', opening->label.length)));
}

/* Where a fence opens no block, JSON below it is found as if it were bare, but YAML would not be.
 */
static bool take_fence(scan *in, fence opening)
{
    if (standing_here(in) == STANDS_IN_THE_OPEN)
        return take_block(in, opening);
    if (opening.kind == BLOCK_YAML)
        add(in, RANK_SURE, (candidate){in->rest.bytes, .stands = standing_here(in)});
    in->rest = span_after(in->rest, opening.length);
    return true;
}

static void take_comment(scan *in)
{
    span inside = span_after(in->rest, strlen("<!"));
    const char *end = memmem(inside.bytes, inside.length, "-->", 3);
    inside = end ? span_between(inside.bytes, end) : inside;
    move_to(in, inside.bytes + inside.length + (end ? 3 : 0));
    span_take(&inside, "--");
    note_passed_fences(in, inside);
    scan_inside(in, inside, STANDS_IN_COMMENT);
}

static bool take_reasoning(scan *in, const reply_tag *opening)
{
    if (!reply_take_reasoning(in->whole, &in->rest, opening)) {
        errata_note(in->met, ERRATUM_REPLY_ANSWER);
        return fault_at(in->error, line_of(in, opening->text.bytes),
                        "the reply is truncated: the reasoning that %s opens here is never closed, "
                        "so there is no answer",
                        text_show(opening->text).text);
    }
    note_passed_fences(in, span_between(opening->text.bytes, in->rest.bytes));
    return true;
}

/* A chat template may open the reasoning itself, so that the reply has only the closing tag. That
 * can happen once, and at the start. Any other such tag must not make an answer vanish. */
static bool close_unopened_reasoning(scan *in, const reply_tag *closing)
{
    const char *earlier = NULL;
    for (size_t rank = 0; rank < RANK_COUNT && !earlier; rank++)
        earlier = in->found->first[rank].start;
    if (!earlier)
        return true;
    errata_note(in->met, ERRATUM_REPLY_ANSWER);
    if (in->found->has_reasoning || closing->is_in_sentence)
        return fault_at(in->error, line_of(in, closing->text.bytes),
                        "%s closes nothing here, so the data on line %u may be reasoning or the "
                        "answer; remove the tag",
                        text_show(closing->text).text, line_of(in, earlier).line);
    *in->found = (reply_candidates){0};
    return true;
}

static bool take_tag(scan *in, const reply_tag *tag)
{
    in->rest = span_after(in->rest, tag->text.length);
    if (!tag->marks_reasoning) {
        in->lead = in->lead == LEAD_WORDS && !tag->is_closing ? LEAD_LABEL : in->lead;
        return true;
    }
    bool ok = (tag->is_closing ? close_unopened_reasoning : take_reasoning)(in, tag);
    in->found->has_reasoning = true;
    in->lead = LEAD_NOTHING;
    return ok;
}

static void take_character(scan *in)
{
    char first = in->rest.bytes[0];
    if (span_take(&in->rest, ":") || span_take(&in->rest, "\xef\xbc\x9a")) {
        in->lead = LEAD_LABEL;
        return;
    }
    in->lead = is_markup(first) ? in->lead : LEAD_WORDS;
    in->rest = span_after(in->rest, 1);
}

static bool take_next(scan *in)
{
    fence opening;
    reply_tag tag;
    if (sees_fence(in, &opening))
        return take_fence(in, opening);
    if (standing_here(in) == STANDS_IN_THE_OPEN && reply_tag_parse(in->whole, in->rest, &tag))
        return take_tag(in, &tag);
    if (!in->region && span_starts_with(in->rest, SPAN("<!--")))
        take_comment(in);
    else if (is_backtick(in->rest.bytes[0]))
        take_inline_code(in);
    else if (!take_json(in))
        take_character(in);
    return true;
}

static bool take_list_marker(span *line)
{
    span after = *line;
    const char *marks = span_take_while(&after, ascii_is_digit).length ? ".)" : "-+*";
    bool found =
        after.length > 1 && strchr(marks, after.bytes[0]) && ascii_is_space(after.bytes[1]);
    *line = found ? span_after(after, 1) : *line;
    return found;
}

static void start_line(scan *in)
{
    span line = in->line = (span){in->rest.bytes, span_line_length(in->rest)};
    in->lead = LEAD_NOTHING;
    in->is_quoted = false;
    if (!in->region && reply_json_is_fragment(line))
        add(in, RANK_SURE, (candidate){line.bytes, .stands = STANDS_AS_FRAGMENT});
    for (bool has_marker = true; has_marker;) {
        span_take_while(&line, ascii_is_space);
        bool quotes = span_take(&line, ">");
        in->is_quoted |= quotes;
        has_marker = quotes || take_list_marker(&line);
    }
    move_to(in, line.bytes);
}

/* What was taken may have ended on a later line, whose rest then stands for the line. */
static bool scan_line(scan *in)
{
    start_line(in);
    while (in->rest.length && in->rest.bytes[0] != '\n' && in->rest.bytes[0] != '\r') {
        if (!take_next(in))
            return false;
        if (in->rest.bytes > in->line.bytes + in->line.length)
            in->line = (span){in->rest.bytes, span_line_length(in->rest)};
    }
    span_take_line(&in->rest);
    return true;
}

static bool scan_region(scan *in)
{
    while (in->rest.length)
        if (!scan_line(in))
            return false;
    return true;
}

bool reply_scan(span text, errata_set *met, reply_candidates *found, fault *error)
{
    *found = (reply_candidates){0};
    scan in = {text, text, .found = found, .met = met, .error = error, .prose_until = text.bytes};
    return scan_region(&in);
}
