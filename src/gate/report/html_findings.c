#include "gate/report/html_findings.h"

#include "base/pieces.h"
#include "gate/report/html_parts.h"
#include "gate/report/html_prose.h"
#include "gate/report/html_rules.h"
#include "gate/report/html_values.h"
#include "gate/report/markup.h"
#include "gate/report/rows.h"

#include <assert.h>

enum { MOST_UNFOLDED = 5, MOST_UNFOLDED_OFFENDERS = 10 };

static const char *where_the_rest_is(const section_source *source)
{
    static_assert(LIMIT_KEPT_FINDINGS == 200, "the sentence names the limit");
    return source->is_brief ? "A page of several documents lists only the first 200 for each rule; "
                              "a report on this file alone lists more. " CSV_HAS_ALL
                            : CSV_HAS_ALL;
}

/* Places */

/* Adds source text with its tabs as spaces, since markup_add() would show them as escapes. */
static void add_source_text(buffer *out, const char *at, const char *end)
{
    for (const char *tab; (tab = memchr(at, '\t', (size_t)(end - at))); at = tab + 1) {
        markup_add(out, span_between(at, tab));
        buffer_add_byte(out, ' ');
    }
    markup_add(out, span_between(at, end));
}

static void add_source_line(buffer *out, const source_line *line)
{
    const char *text = line->text.bytes;
    buffer_add_string(out, line->is_cut_before ? "<pre>&hellip;" : "<pre>");
    add_source_text(out, text, text + line->start);
    buffer_add_string(out, "<mark>");
    add_source_text(out, text + line->start, text + line->end);
    buffer_add_string(out, "</mark>");
    add_source_text(out, text + line->end, text + line->text.length);
    buffer_add_string(out, line->is_cut_after ? "&hellip;</pre>" : "</pre>");
}

/* A cell of a workbook has its sheet's name before the last exclamation mark. */
static void add_cell(buffer *out, span place, bool is_whole_row)
{
    size_t start = place.length;
    while (start && place.bytes[start - 1] != '!')
        start--;
    span cell = span_after(place, start);
    if (is_whole_row)
        span_take_while(&cell, ascii_is_letter);
    markup_wrap(out, is_whole_row ? "Row " : "Cell ", cell, "");
    markup_wrap(out, " of ", (span){place.bytes, start - (start > 0)}, "");
}

void html_add_place(buffer *out, const section_source *source, const kept_finding *kept)
{
    if (kept->changed.removed_line)
        buffer_printf(out, "Removed from line %u", kept->changed.removed_line);
    else if (source->is_sheet && kept->place.length && !kept->file.length)
        add_cell(out, kept->place, kept->is_about_whole_row);
    else if (kept->at.line)
        buffer_printf(out, "%s %u", source->is_sheet && !kept->file.length ? "Row" : "Line",
                      kept->at.line);
}

/* Adds the line that says where a finding is. A path is shown only where nothing else says which
 * value is meant. */
static void add_whereabouts(buffer *out, const section_source *source, const kept_finding *kept)
{
    buffer_add_string(out, "<p class=\"where\">");
    if (kept->row_name.length) {
        buffer_add_string(out, "<span class=\"name\">");
        rows_add_link(out, kept->row, kept->row_name);
        buffer_add_string(out, "</span> ");
    }
    markup_wrap(out, "<span>", kept->file, "</span> ");
    markup_wrap(out, "<span class=\"name\">", kept->changed.file, "</span> ");
    if (kept->at.line || kept->changed.removed_line) {
        buffer_add_string(out, "<span class=\"place\">");
        html_add_place(out, source, kept);
        buffer_add_string(out, "</span>");
    }
    if (!source->is_sheet && !kept->row_name.length)
        markup_wrap(out, " <span>", kept->place, "</span>");
    if (!kept->row_name.length && !kept->place.length && !kept->changed.file.length &&
        !span_is(kept->path, "$"))
        markup_wrap(out, " <code>", kept->path, "</code>");
    buffer_add_string(out, "</p>");
}

/* Offenders */

static void add_offender(buffer *out, const section_source *source, const kept_offender *each,
                         buffer *id)
{
    buffer_clear(id);
    markup_add(id, each->id);
    if (!id->length && each->line)
        buffer_printf(id, "Line %u", each->line);
    buffer_add_string(out, "<tr><td>");
    rows_add_link(out, id->length ? each->row : NULL, buffer_span(id));
    buffer_add_string(out, "</td><td>");
    markup_add(out, each->name);
    if (source->is_sheet && each->place.length) {
        buffer_add_string(out, " <small>");
        add_cell(out, each->place, true);
        buffer_add_string(out, "</small>");
    }
    buffer_add_string(out, "</td><td>");
    html_add_prose(out, each->value, source->has_raw_amounts);
    buffer_add_string(out, "</td></tr>\n");
}

static void add_offender_table(buffer *out, const section_source *source,
                               const kept_offender *first, size_t count)
{
    buffer id = {0};
    buffer_add_string(out, "<table class=\"offenders\"><thead><tr><th>Id</th><th>Name</th>"
                           "<th>At fault</th></tr></thead><tbody>\n");
    for (size_t i = 0; i < count; i++)
        add_offender(out, source, &first[i], &id);
    buffer_add_string(out, "</tbody></table>");
    out->failed |= id.failed;
    buffer_free(&id);
}

static void add_offenders(buffer *out, const section_source *source, const kept_finding *kept)
{
    size_t count = kept->kept_offender_count;
    size_t unfolded = count < MOST_UNFOLDED_OFFENDERS ? count : MOST_UNFOLDED_OFFENDERS;
    if (count)
        add_offender_table(out, source, kept->offenders, unfolded);
    if (count > unfolded) {
        fold_begin_more(out, count - unfolded, "item");
        add_offender_table(out, source, kept->offenders + unfolded, count - unfolded);
        fold_end(out);
    }
    html_add_left_out(out, kept->offender_count - count, "item", where_the_rest_is(source));
}

/* Cards */

/* Adds the line of source or the row's fields. A line that holds only a bracket is not worth
 * showing. */
static void add_evidence(buffer *out, const kept_finding *kept)
{
    if (kept->line.text.length > 1) {
        add_source_line(out, &kept->line);
    } else if (kept->row_fields.length) {
        buffer_add_string(out, "<dl class=\"fields\">");
        buffer_add(out, kept->row_fields);
        buffer_add_string(out, "</dl>");
    }
}

static void add_finding(buffer *out, const section_source *source, const rule_group *group,
                        grade level, const kept_finding *kept)
{
    buffer_add_string(out, "<li>");
    if (!kept->offender_count)
        add_whereabouts(out, source, kept);
    buffer_add_string(out, "<p class=\"message\">");
    if (kept->naming_length)
        html_add_prose(out, span_after(kept->message, kept->naming_length),
                       source->has_raw_amounts);
    else
        html_add_message(out, source, group, level, kept);
    buffer_add_string(out, "</p>");
    if (kept->offender_count)
        add_offenders(out, source, kept);
    else
        add_evidence(out, kept);
    if (kept->for_author.length) {
        fold_begin(out, false);
        buffer_add_string(out, "For whoever keeps the policy");
        fold_begin_contents(out);
        markup_wrap(out, "<pre>", kept->for_author, "</pre>");
        fold_end(out);
    }
    buffer_add_string(out, "</li>\n");
}

static void add_list(buffer *out, const section_source *source, const rule_group *group,
                     grade level)
{
    size_t count = 0;
    buffer_add_string(out, "<ul>");
    for (const kept_finding *kept = group->first[level]; kept; kept = kept->next) {
        if (count++ == MOST_UNFOLDED) {
            buffer_add_string(out, "</ul>");
            fold_begin_more(out, group->kept_counts[level] - MOST_UNFOLDED, "finding");
            buffer_add_string(out, "<ul>");
        }
        add_finding(out, source, group, level, kept);
    }
    buffer_add_string(out, "</ul>");
    if (count > MOST_UNFOLDED)
        fold_end(out);
    html_add_left_out(out, group_left_out(group, level), "finding", where_the_rest_is(source));
}

static void add_card_name(buffer *out, const section_source *source, const rule_group *group,
                          grade level)
{
    buffer_printf(out, "rule-%zu-%zu-%d", source->number, group->index + 1, (int)level);
}

void html_begin_card_link(buffer *out, const section_source *source, const rule_group *group,
                          grade level)
{
    buffer_add_string(out, "<a href=\"#");
    add_card_name(out, source, group, level);
    buffer_add_string(out, "\">");
}

static void add_card(buffer *out, const section_source *source, const rule_group *group,
                     grade level)
{
    buffer_printf(out, "<article class=\"%s\" id=\"", grade_class(level));
    add_card_name(out, source, group, level);
    buffer_add_string(out, "\"><header>");
    html_add_grade_badge(out, level);
    bool is_rule = !span_is(group->description, READING_DESCRIPTION);
    buffer_add_string(out, is_rule ? "<h3><span>Rule:</span> " : "<h3>");
    html_add_title(out, group);
    markup_wrap(out, "</h3><span class=\"where\">", group->id, "");
    if (group->counts[level] > 1) {
        buffer_add_string(out, " &middot; ");
        markup_add_count(out, group->counts[level], "finding");
    }
    buffer_add_string(out, "</span></header>");
    add_list(out, source, group, level);
    buffer_add_string(out, "</article>\n");
}

void html_add_findings(buffer *out, const section_source *source)
{
    const char *heading = "<h2>Findings</h2>\n";
    for (grade level = GRADE_ERROR; level < GRADE_PASS; level++)
        for (const rule_group *group = source->tally->first; group; group = group->next)
            if (group->counts[level]) {
                buffer_add_string(out, heading);
                add_card(out, source, group, level);
                heading = "";
            }
}
