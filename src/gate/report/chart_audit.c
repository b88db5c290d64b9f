/* An audit's findings by severity and status. */
#include "gate/report/charts.h"

#include "gate/report/markup.h"
#include "model/id.h"
#include "model/show.h"

enum { MOST_LABELS = 12 };

/* The spellings that an audit uses, of which "In Progress" and "in-progress" are one. The usual
 * labels have their places, so that the order means something. The last place is for all others. */
typedef struct {
    shown folded[MOST_LABELS], written[MOST_LABELS];
    size_t count;
} label_set;

typedef struct {
    label_set severities, statuses;
    size_t counts[MOST_LABELS][MOST_LABELS];
    size_t totals[MOST_LABELS], largest;
    buffer work;
} audit_table;

static const char *const usual_severities[] = {"critical", "high", "major", "medium",
                                               "minor",    "low",  NULL};
static const char *const usual_statuses[] = {"open", "inprogress", "resolved", "closed", NULL};
static const char *const status_colours[MOST_LABELS] = {"fail",  "warn", "pass", "whole",
                                                        "plain", "done", "now"};

static void start_labels(label_set *labels, const char *const *usual)
{
    for (; *usual; usual++)
        labels->folded[labels->count++] = text_show(span_of(*usual));
}

static size_t find_label(label_set *labels, const value *label, buffer *work)
{
    bool is_given = value_is_id(label) && !value_is_empty(label);
    shown folded = text_show(is_given ? label_text(label, work) : SPAN(""));
    size_t place = 0;
    while (place < labels->count && strcmp(labels->folded[place].text, folded.text) != 0)
        place++;
    if (place == MOST_LABELS - 1) {
        labels->written[place] = text_show(SPAN("others"));
        return place;
    }
    if (place == labels->count)
        labels->folded[labels->count++] = folded;
    if (!labels->written[place].text[0])
        labels->written[place] = is_given ? value_show_bare(label) : text_show(SPAN("not given"));
    return place;
}

/* Returns whether any finding has a severity. */
static bool count_findings(audit_table *counted, const value *findings)
{
    bool is_audit = false;
    start_labels(&counted->severities, usual_severities);
    start_labels(&counted->statuses, usual_statuses);
    for (size_t i = 0; i < value_length(findings); i++) {
        const value *severity = value_get(value_item(findings, i), SPAN("severity"));
        const value *status = value_get(value_item(findings, i), SPAN("status"));
        size_t row = find_label(&counted->severities, severity, &counted->work);
        counted->counts[row][find_label(&counted->statuses, status, &counted->work)]++;
        if (++counted->totals[row] > counted->largest)
            counted->largest = counted->totals[row];
        is_audit |= severity != NULL;
    }
    return is_audit;
}

static const char *colour_of(size_t status)
{
    return status_colours[status] ? status_colours[status] : "done";
}

static void add_severity(buffer *out, const audit_table *counted, size_t row)
{
    const size_t *counts = counted->counts[row];
    markup_wrap(out, "<div class=\"row\"><div><b class=\"label\">",
                span_of(counted->severities.written[row].text), "</b><small>");
    const char *before = "";
    for (size_t status = 0; status < MOST_LABELS; status++)
        if (counts[status]) {
            buffer_add_string(out, before);
            markup_add_number(out, counts[status]);
            markup_wrap(out, " ", span_of(counted->statuses.written[status].text), "");
            before = ", ";
        }
    buffer_add_string(out, "</small></div><div class=\"track stack\">");
    for (size_t status = 0; status < MOST_LABELS; status++)
        if (counts[status]) {
            buffer_printf(out, "<i class=\"%s\" style=\"width:", colour_of(status));
            chart_add_percent(out, (int64_t)(counts[status] * WHOLE / counted->largest));
            buffer_add_string(out, "\"></i>");
        }
    buffer_add_string(out, "</div><div class=\"figure\">");
    markup_add_number(out, counted->totals[row]);
    buffer_add_string(out, "</div></div>\n");
}

static void add_table(buffer *out, const audit_table *counted, size_t count)
{
    buffer_add_string(out,
                      "<h2>The audit by severity and status</h2><p class=\"lead\">It records ");
    markup_add_count(out, count, "finding");
    buffer_add_string(out, ".</p><p class=\"legend\">");
    for (size_t status = 0; status < MOST_LABELS; status++)
        if (counted->statuses.written[status].text[0]) {
            buffer_printf(out, "<span class=\"label %s\"", colour_of(status));
            markup_wrap(out, ">", span_of(counted->statuses.written[status].text), "</span>");
        }
    buffer_add_string(out, "</p><div class=\"chart shares counts\">\n");
    for (size_t row = 0; row < MOST_LABELS; row++)
        if (counted->totals[row])
            add_severity(out, counted, row);
    buffer_add_string(out, "</div>\n");
}

void chart_add_audit(buffer *out, const chart_source *source)
{
    const value *findings = value_get(source->root, SPAN("findings"));
    if (!value_is(findings, VALUE_LIST))
        return;
    audit_table *counted = arena_zeroed(source->scratch, 1, sizeof *counted);
    if (counted && count_findings(counted, findings))
        add_table(out, counted, value_length(findings));
    out->failed |= !counted || counted->work.failed;
    if (counted)
        buffer_free(&counted->work);
}
