#include "gate/report/row_fields.h"

#include "gate/report/html_values.h"
#include "gate/report/markup.h"
#include "model/id.h"

enum { MOST_FIELDS = 5, MOST_CELLS = 16 };

void row_add_name(buffer *out, const value *row)
{
    const value *id = item_id(row);
    const value *name = item_name(row);
    if (id) {
        buffer_add_string(out, "<b>");
        html_add_written(out, id);
        buffer_add_string(out, name ? "</b> " : "</b>");
    }
    if (name)
        html_add_written(out, name);
}

static void add_field(buffer *out, const value *key, const value *member, bool is_hit)
{
    buffer_add_string(out, is_hit ? "<div class=\"hit\"><dt>" : "<div><dt>");
    html_add_key(out, value_span(key));
    buffer_add_string(out, is_hit ? "</dt><dd><mark>" : "</dt><dd>");
    html_add_field_value(out, value_span(key), member);
    buffer_add_string(out, is_hit ? "</mark></dd></div>" : "</dd></div>");
}

static bool is_in_name(const value *row, const value *member)
{
    return member == item_id(row) || member == item_name(row);
}

static void add_fields(buffer *out, const value *row, const value *culprit)
{
    size_t count = 0;
    for (size_t i = 0; i < value_length(row); i++) {
        const value *member = value_member_at(row, i);
        if (!value_is_container(member) &&
            (member == culprit || (!is_in_name(row, member) && count++ < MOST_FIELDS)))
            add_field(out, value_key_at(row, i), member, member == culprit);
    }
}

static position locate(const reading *sheet, const value *node, buffer *name)
{
    buffer_clear(name);
    return sheet->source.places->find(sheet->source.places, node->offset, name);
}

static void add_blank(buffer *out, const kept_finding *kept)
{
    markup_wrap(out, "<div class=\"hit\"><dt>", kept->place,
                "</dt><dd><mark><em>blank</em></mark></dd></div>");
}

/* Cells are known by their places, since the rule may have seen copies of them. A row has no member
 * for a blank cell, so that is put where its column comes. */
static void add_cells(buffer *out, const reading *sheet, blamed_value blamed, const value *row,
                      kept_finding *kept)
{
    buffer name = {0};
    bool is_in_row = locate(sheet, row, &name).line == kept->at.line;
    bool is_cell = value_get(row, SPAN("ref")) && !item_name(row);
    bool has_hit = blamed.is_container && span_equals(buffer_span(&name), kept->place);
    kept->is_about_whole_row = has_hit && !is_cell;
    for (size_t i = 0, count = 0; i < value_length(row); i++) {
        const value *member = value_member_at(row, i);
        if (value_is_container(member))
            continue;
        locate(sheet, member, &name);
        bool is_hit = !has_hit && span_equals(buffer_span(&name), kept->place) &&
                      (member == blamed.address || member != item_id(row) ||
                       member->kind != VALUE_NUMBER || row->offset != member->offset);
        has_hit |= is_hit;
        if (is_hit || (!is_in_name(row, member) && count++ < MOST_CELLS))
            add_field(out, value_key_at(row, i), member, is_hit);
    }
    if (!has_hit && is_in_row)
        add_blank(out, kept);
    out->failed |= name.failed;
    buffer_free(&name);
}

static span keep_html(rule_tally *tally, buffer *html)
{
    span kept = tally_copy(tally, buffer_span(html));
    tally->failed |= html->failed;
    buffer_free(html);
    *html = (buffer){0};
    return kept;
}

void describe_row(rule_tally *tally, const reading *document, blamed_value blamed, const value *row,
                  kept_finding *kept)
{
    buffer html = {0};
    row_add_name(&html, row);
    kept->row_name = keep_html(tally, &html);
    const value *id = item_id(row);
    if (document->family == FAMILY_SHEET && document->source.places)
        add_cells(&html, document, blamed, row, kept);
    else if (document->source.places || blamed.is_container)
        add_fields(&html, row, blamed.address);
    kept->row_fields = keep_html(tally, &html);
    if (document->family == FAMILY_SCHEDULE && value_is(id, VALUE_TEXT) &&
        span_equals(value_span(id), kept->place))
        kept->place = SPAN("");
}

void describe_field(rule_tally *tally, const reading *document, const value *key,
                    const value *member, kept_finding *kept)
{
    buffer html = {0};
    buffer_add_string(&html, "<b class=\"key\">");
    html_add_key(&html, value_span(key));
    buffer_add_string(&html, "</b>");
    kept->row_name = keep_html(tally, &html);
    if (document->source.places)
        add_field(&html, key, member, true);
    kept->row_fields = keep_html(tally, &html);
}
