#include "formats/reply_scan.h"

#include "base/pieces.h"
#include "base/text.h"
#include "formats/reply_json.h"
#include "formats/reply_scanner.h"
#include "formats/reply_tags.h"

static bool scan_region(scan *in);

static position line_of(const scan *in, const char *at)
{
    return (position){position_at(in->whole, (size_t)(at - in->whole.bytes)).line, 1};
}

static void move_to(scan *in, const char *at)
{
    in->rest = span_after(in->rest, (size_t)(at - in->rest.bytes));
}

/* The erratum is that a fence in reasoning or in a comment was taken for the answer's. */
static void note_passed_fences(const scan *in, span passed)
{
    if (span_holds(passed, SPAN("```")) || span_holds(passed, SPAN("~~~")))
        errata_note(in->met, ERRATUM_REPLY_ANSWER);
}

static void scan_inside(const scan *around, span inside, standing region)
{
    scan in = *around;
    in.rest = inside;
    in.region = region;
    scan_region(&in);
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
    if (!is_closed && in->found->second[RANK_SURE].start)
        errata_note(in->met, ERRATUM_REPLY_ANSWER);
    if (!is_closed)
        return fault_at(in->error, line_of(in, start),
                        "the reply is truncated: this block has no closing fence on a line of its "
                        "own, as when a model reaches its token limit");
    if (block.kind)
        scan_add(in, RANK_SURE, (candidate){start, block.contents, block.kind, .is_fenced = true});
    else
        scan_inside(in,
                    span_between(opening.label.bytes, block.contents.bytes + block.contents.length),
                    STANDS_IN_CODE);
    in->lead = LEAD_WORDS;
    return true;
}

/* Whether a fence opens here. After words, it must have the label of data. One of tildes must start
 * its line. */
static bool sees_fence(const scan *in, fence *opening)
{
    bool may_be_one = span_starts_with(in->rest, SPAN("```")) ||
                      (in->lead == LEAD_NOTHING && span_starts_with(in->rest, SPAN("~~~")));
    return may_be_one && fence_parse(scan_rest_of_line(in), opening) &&
           (in->lead == LEAD_NOTHING ||
            (opening->kind && !memchr(opening->label.bytes, ' ', opening->label.length)));
}

/* Takes a fence, which opens a block only in the open. Elsewhere, JSON below it is found as if it
 * were bare. YAML would not be, so its fence is added as a candidate. */
static bool take_fence(scan *in, fence opening)
{
    if (scan_standing(in) == STANDS_IN_THE_OPEN)
        return take_block(in, opening);
    if (opening.kind == BLOCK_YAML)
        scan_add(in, RANK_SURE, (candidate){in->rest.bytes, .stands = scan_standing(in)});
    in->rest = span_after(in->rest, opening.length);
    return true;
}

static void scan_hidden(const scan *in, span hidden)
{
    note_passed_fences(in, hidden);
    scan_inside(in, hidden, STANDS_IN_COMMENT);
}

static void take_comment(scan *in)
{
    span inside = span_after(in->rest, strlen("<!"));
    const char *end = memmem(inside.bytes, inside.length, "-->", 3);
    inside = end ? span_between(inside.bytes, end) : inside;
    move_to(in, inside.bytes + inside.length + (end ? 3 : 0));
    span_take(&inside, "--");
    scan_hidden(in, inside);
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
    span passed = span_between(opening->text.bytes + opening->text.length, in->rest.bytes);
    note_passed_fences(in, passed);
    /* After an answer, such a part may well correct it, so its data counts as a second answer. */
    if (in->found->first[RANK_SURE].start && reply_tag_may_be_prose(opening))
        scan_inside(in, passed, STANDS_IN_COMMENT);
    return true;
}

/* Tables before a lone closing tag were reasoning, unless the tag may only be spoken of. */
static void pass_over_tables(scan *in, const reply_tag *closing)
{
    reply_tables *tables = &in->found->tables;
    if (!in->found->has_reasoning && !closing->is_in_sentence)
        *tables = (reply_tables){0};
    else if (tables->first.start)
        tables->unclear_tag = closing->text.bytes;
    in->next_row = NULL;
}

/* Takes a closing tag of reasoning that nothing opened. A chat template may open the reasoning
 * itself, so that the reply has only the closing tag. That can happen once, and at the start. Any
 * other such tag must not make an answer vanish. */
static bool close_unopened_reasoning(scan *in, const reply_tag *closing)
{
    const char *earlier = NULL;
    for (size_t rank = 0; rank < RANK_COUNT && !earlier; rank++)
        earlier = in->found->first[rank].start;
    if (!earlier) {
        pass_over_tables(in, closing);
        return true;
    }
    errata_note(in->met, ERRATUM_REPLY_ANSWER);
    if (in->found->has_reasoning || closing->is_in_sentence)
        return fault_at(in->error, line_of(in, closing->text.bytes),
                        "%s closes nothing here, so the data on line %u may be reasoning or the "
                        "answer; remove the tag",
                        text_show(closing->text).text, line_of(in, earlier).line);
    *in->found = (reply_candidates){0};
    in->next_row = NULL;
    return true;
}

static bool take_tag(scan *in, const reply_tag *tag)
{
    in->rest = span_after(in->rest, tag->text.length);
    if (reply_tag_folds_reasoning(tag)) {
        note_passed_fences(in, reply_take_element(in->whole, &in->rest, tag));
        in->found->has_reasoning = true;
        return true;
    }
    if (!tag->marks_reasoning && reply_tag_hides(tag)) {
        scan_hidden(in, reply_take_element(in->whole, &in->rest, tag));
        return true;
    }
    if (!tag->marks_reasoning) {
        in->lead = in->lead == LEAD_WORDS && !tag->is_closing ? LEAD_LABEL : in->lead;
        return true;
    }
    bool ok = (tag->is_closing ? close_unopened_reasoning : take_reasoning)(in, tag);
    in->found->has_reasoning = true;
    in->lead = LEAD_NOTHING;
    return ok;
}

static bool take_next(scan *in)
{
    fence opening;
    reply_tag tag;
    if (sees_fence(in, &opening))
        return take_fence(in, opening);
    bool may_be_tag = scan_standing(in) == STANDS_IN_THE_OPEN && in->rest.bytes >= in->string_until;
    if (may_be_tag && reply_tag_parse(in->whole, in->rest, &tag))
        return take_tag(in, &tag);
    if (!in->region && span_starts_with(in->rest, SPAN("<!--")))
        take_comment(in);
    else
        scan_prose(in);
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
        scan_add(in, RANK_SURE, (candidate){line.bytes, .stands = STANDS_AS_FRAGMENT});
    for (bool has_marker = true; has_marker;) {
        span_take_while(&line, ascii_is_space);
        bool quotes = span_take(&line, ">");
        in->is_quoted |= quotes;
        has_marker = quotes || take_list_marker(&line);
    }
    move_to(in, line.bytes);
    scan_table_line(in);
}

/* Scans one line. What is taken may end on a later line, whose rest then stands for the line. */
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
    scan in = {
        text, text, .found = found, .met = met, .error = error,
    };
    in.prose_until = in.string_until = text.bytes;
    return scan_region(&in);
}
