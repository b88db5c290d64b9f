/* The report for a terminal. All text in it is escaped, so a document can never forge a line. */
#include "gate/report/report.h"

#include "model/show.h"

enum { COLUMN_WIDTH = 12 };
enum { RED = 31, GREEN = 32, YELLOW = 33, CYAN = 36 };

typedef struct {
    const char *word;
    int colour;
} label;

static label label_of(const finding *item)
{
    static const label not_ok[] = {
        [SEVERITY_FAIL] = {"FAIL", RED},
        [SEVERITY_WARN] = {"WARN", YELLOW},
        [SEVERITY_INFO] = {"INFO", CYAN},
    };
    if (item->status == STATUS_WAIVED)
        return (label){"WAIVED", CYAN};
    if (item->result == OUTCOME_NOT_OK)
        return not_ok[item->severity];
    return item->result == OUTCOME_OK ? (label){"PASS", GREEN} : (label){"ERROR", RED};
}

static void add_label(report *self, label shown_label)
{
    if (self->style.colour)
        buffer_printf(&self->out->pending, "\x1b[%dm%s\x1b[0m", shown_label.colour,
                      shown_label.word);
    else
        buffer_add_string(&self->out->pending, shown_label.word);
}

static void add_column(buffer *out, span text)
{
    size_t width = text_character_count(text);
    text_add_escaped(out, text);
    buffer_repeat(out, ' ', width < COLUMN_WIDTH ? COLUMN_WIDTH - width + 1 : 1);
}

static void add_line(buffer *out, const char *heading, const char *text)
{
    buffer_add_string(out, heading);
    text_add_escaped(out, span_of(text));
    buffer_add_byte(out, '\n');
}

static void begin(report *self, const policy *rules, const input *document)
{
    (void)rules;
    if (self->style.is_batch)
        add_line(&self->out->pending, "document: ", input_label(document));
}

static void take(report *self, const finding *item)
{
    buffer *out = &self->out->pending;
    if (item->rule_id.length == 0)
        return; /* an error of a whole file, which goes to standard error */
    self->has_cut_list |= item->has_offenders && listing_was_cut(item->message);
    add_label(self, label_of(item));
    buffer_add_byte(out, ' ');
    add_column(out, item->rule_id);
    add_column(out, item->path);
    text_add_escaped(out, item->message);
    if (item->at.line || item->changed.file.length) {
        buffer_add(out, SPAN("  ("));
        add_finding_location(out, item);
        buffer_add_byte(out, ')');
    }
    buffer_add_byte(out, '\n');
}

static void end(report *self, const run_summary *summary)
{
    buffer *out = &self->out->pending;
    finding_counts counts = summary->counts;
    if (self->has_cut_list)
        buffer_add(out, SPAN("note: --format csv, json or html lists every offender\n"));
    buffer_add(out, SPAN("verdict: "));
    add_label(self, (label){verdict_name(summary->result),
                            summary->result == VERDICT_PASS ? GREEN : RED});
    buffer_printf(out, "  (%zu checks, %zu failed, %zu warnings", counts.checked, counts.failed,
                  counts.warned);
    if (counts.waived)
        buffer_printf(out, ", %zu waived", counts.waived);
    if (counts.errors)
        buffer_printf(out, ", %zu errors", counts.errors);
    buffer_add(out, SPAN(")\n"));
    if (summary->trace_path) {
        add_line(out, "trace: ", summary->trace_path);
        add_line(out, "hash: ", summary->trace_hash);
    }
}

const report_format text_report_format = {
    .needs_only_findings = true, .begin = begin, .take = take, .end = end};
