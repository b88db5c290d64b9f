/* The report for a spreadsheet: a row for each finding that is not ok, one for each of its
 * offenders, and one for each document's verdict. Every row says what it is and whose it is, so
 * that it still makes sense once the table has been sorted or filtered. */
#include "gate/report/formats.h"

#include "gate/report/measure.h"
#include "gate/report/spreadsheet.h"
#include "gate/report/tally.h"
#include "model/id.h"
#include "model/show.h"

static const char *const headings[] = {
    "Document", "Row",     "Rule", "What the rule asks",
    "Result",   "ID",      "Name", "Value at fault",
    "Place",    "Line",    "Path", "Measure",
    "Limit",    "Message",
};

enum { CELLS_FROM_ID_TO_LIMIT = 8 };

typedef struct {
    rule_tally rules; /* for their descriptions */
    const input *document;
    buffer work;
} csv_table;

static void begin(report *self, const policy *rules, const input *document)
{
    bool is_first = !self->state;
    csv_table *table = report_lasting_state(self, sizeof *table);
    if (!table)
        return;
    table->document = document;
    if (!is_first)
        return;
    tally_start(&table->rules, rules);
    sheet_add_start(&self->out->pending);
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        sheet_add_string(&self->out->pending, headings[i]);
    sheet_end_row(&self->out->pending);
}

static void start_row(buffer *out, csv_table *table, const char *kind, const finding *item)
{
    const rule_group *group = tally_group(&table->rules, rule_id_of(item));
    sheet_add_string(out, input_label(table->document));
    sheet_add_string(out, kind);
    sheet_add_text(out, rule_id_of(item));
    sheet_add_text(out, group ? group->description : SPAN(""));
    sheet_add_string(out, grade_name(grade_of(item, table->rules.rules)));
}

static void add_value(buffer *out, const value *node)
{
    sheet_add_string(out, value_is_id(node) ? value_show_bare(node).text : "");
}

static void add_line(buffer *out, position at)
{
    if (at.line)
        sheet_add_count(out, at.line);
    else
        sheet_add_blanks(out, 1);
}

static void add_place(buffer *out, const finding *item)
{
    if (item->source && item->source->role != ROLE_DOCUMENT)
        sheet_add_string(out, input_label(item->source));
    else
        sheet_add_text(out, item->changed.file.length ? item->changed.file : item->place);
    add_line(out, item->at);
    sheet_add_text(out, item->path);
}

static void add_measure(buffer *out, csv_table *table, const finding_measure *measure)
{
    if (measure)
        measure_add_figure(&table->work, measure);
    sheet_add_built(out, &table->work);
    if (measure)
        measure_add_limit(&table->work, measure);
    sheet_add_built(out, &table->work);
}

/* Adds a finding's row. The value at fault is left blank for a finding that sums up many items, and
 * for a line of a diff, which may hold a secret that the message takes care not to repeat. */
static void add_finding(buffer *out, csv_table *table, const finding *item)
{
    const value *id = item_id(item->node);
    bool is_about_item = id || !span_is(item->path, "$");
    bool has_one_value = item->result != OUTCOME_OK && !item->has_offenders &&
                         !input_format_of(table->document)->holds_diff;
    start_row(out, table, "finding", item);
    add_value(out, id);
    add_value(out, is_about_item ? item_name(item->node) : NULL);
    add_value(out, has_one_value ? item->culprit : NULL);
    add_place(out, item);
    add_measure(out, table, item->measure);
    sheet_add_text(out, item->message);
    sheet_end_row(out);
}

/* Adds an offender's row. If the rule has no words for what is at fault, the id of a link at least
 * tells which of its task's links is meant. */
static void add_offender(buffer *out, csv_table *table, const finding *item, const offender *each)
{
    start_row(out, table, "offender", item);
    sheet_add_text(out, each->id);
    sheet_add_text(out, each->name);
    sheet_add_text(out, each->value.length ? each->value : each->part);
    sheet_add_text(out, each->place);
    add_line(out, each->at);
    sheet_add_blanks(out, 4);
    sheet_end_row(out);
}

static void take(report *self, const finding *item)
{
    csv_table *table = self->state;
    if (!table)
        return;
    add_finding(&self->out->pending, table, item);
    for (size_t i = 0; i < item->offenders.count; i++) {
        add_offender(&self->out->pending, table, item, &item->offenders.each[i]);
        output_flush_if_full(self->out);
    }
}

static void add_summary_row(buffer *out, const char *document, const char *kind, const char *result,
                            buffer *message)
{
    sheet_add_string(out, document);
    sheet_add_string(out, kind);
    sheet_add_blanks(out, 2);
    sheet_add_string(out, result);
    sheet_add_blanks(out, CELLS_FROM_ID_TO_LIMIT);
    sheet_add_built(out, message);
    sheet_end_row(out);
}

static void end(report *self, const run_summary *summary)
{
    csv_table *table = self->state;
    if (!table)
        return;
    finding_counts counts = summary->counts;
    buffer_printf(&table->work, "%zu checks, %zu failed, %zu warnings, %zu waived, %zu errors",
                  counts.checked, counts.failed, counts.warned, counts.waived, counts.errors);
    if (summary->trace_hash)
        buffer_printf(&table->work, ", trace %s", summary->trace_hash);
    self->out->pending.failed |= table->rules.failed;
    add_summary_row(&self->out->pending, input_label(table->document), "verdict",
                    verdict_name(summary->result), &table->work);
}

static void finish(report *self)
{
    csv_table *table = self->state;
    buffer_add(&table->work, self->style.left_out);
    if (self->style.left_out.length)
        add_summary_row(&self->out->pending, "", "left out", "", &table->work);
    tally_free(&table->rules);
    buffer_free(&table->work);
}

const report_format csv_report_format = {
    .wants_offenders = true, .begin = begin, .take = take, .end = end, .finish = finish};
