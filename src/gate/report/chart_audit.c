/* A register of safety findings on a page: counted by severity, and then each with its owner and
 * due date. */
#include "gate/report/charts.h"

#include "gate/report/html_parts.h"
#include "gate/report/markup.h"
#include "gate/report/register.h"
#include "gate/report/row_fields.h"

enum { MOST_SEVERITIES = 12, MOST_UNFOLDED = 50 };

/* Counts of a register's entries. `open` includes those that are overdue. */
typedef struct {
    size_t all, open, overdue, unowned, undated;
} entry_counts;

static entry_counts count_entries(const register_entry *first, const register_entry *end)
{
    entry_counts counts = {0};
    for (const register_entry *each = first; each < end; each++) {
        counts.all++;
        counts.open += !each->is_closed;
        counts.overdue += each->is_overdue;
        counts.unowned += !each->is_closed && !each->owner;
        counts.undated += !each->is_closed && each->due_day == NO_DAY;
    }
    return counts;
}

static bool knows_overdue(const action_register *actions)
{
    return actions->has_due_dates && actions->today != NO_DAY;
}

static void add_overdue_figure(buffer *out, const action_register *actions, entry_counts counts)
{
    figure_begin(out, "Overdue", counts.overdue ? "fail" : "");
    if (knows_overdue(actions)) {
        markup_add_number(out, counts.overdue);
        buffer_add_string(out, " <small>on ");
        html_add_day(out, actions->today);
        buffer_add_string(out, actions->is_audit_day ? ", the day of the audit" : "");
    } else {
        buffer_printf(out, "Not known <small>%s",
                      actions->has_due_dates ? "no date was given to hold them against"
                                             : "no due dates were found");
    }
    buffer_add_string(out, "</small>");
    figure_end(out);
}

static void add_figures(buffer *out, const action_register *actions, entry_counts counts)
{
    figure_begin(out, "Open", "");
    markup_add_number(out, counts.open);
    buffer_add_string(out, " <small>of ");
    markup_add_number(out, counts.all);
    buffer_add_string(out, " in the register</small>");
    figure_end(out);
    add_overdue_figure(out, actions, counts);
    if (actions->has_owners && counts.unowned)
        figure_add_count(out, "Open with no owner", counts.unowned, "warn");
    if (actions->has_due_dates && counts.undated)
        figure_add_count(out, "Open with no due date", counts.undated, "warn");
}

static void add_or_blank(buffer *out, const value *member)
{
    if (member)
        html_add_written(out, member);
    else
        buffer_add_string(out, "<em>not given</em>");
}

/* By severity */

static void add_segment(buffer *out, const char *colour, size_t count, size_t whole)
{
    if (!count)
        return;
    buffer_printf(out, "<i class=\"%s\" style=\"width:", colour);
    chart_add_percent(out, (int64_t)((uint64_t)count * WHOLE / whole));
    buffer_add_string(out, "\"></i>");
}

static void add_count_cell(buffer *out, size_t count)
{
    buffer_add_string(out, "<td class=\"figure\">");
    markup_add_number(out, count);
    buffer_add_string(out, "</td>");
}

static void add_counts(buffer *out, const action_register *actions, entry_counts counts)
{
    buffer_add_string(out, "</th><td class=\"stack\"><div>");
    add_segment(out, "fail", counts.overdue, actions->count);
    add_segment(out, "plain", counts.open - counts.overdue, actions->count);
    add_segment(out, "done", counts.all - counts.open, actions->count);
    buffer_add_string(out, "</div></td>");
    add_count_cell(out, counts.open);
    if (knows_overdue(actions))
        add_count_cell(out, counts.overdue);
    add_count_cell(out, counts.all - counts.open);
    buffer_add_string(out, "</tr>\n");
}

static void add_severities(buffer *out, const action_register *actions)
{
    bool has_overdue = knows_overdue(actions);
    buffer_printf(out,
                  "<p class=\"legend\">%s<span class=\"plain\">Open</span>"
                  "<span class=\"done\">Closed</span></p><table class=\"chart counts\"><thead><tr>"
                  "<th>Severity</th><th>Share</th><th class=\"figure\">Open</th>%s"
                  "<th class=\"figure\">Closed</th></tr></thead><tbody>\n",
                  has_overdue ? "<span class=\"fail\">Overdue</span>" : "",
                  has_overdue ? "<th class=\"figure\">Of those, overdue</th>" : "");
    const register_entry *end = actions->entries + actions->count;
    size_t listed = 0;
    for (const register_entry *first = actions->entries, *next; first < end; first = next) {
        for (next = first; next < end && span_equals(next->label, first->label);)
            next++;
        buffer_add_string(out, "<tr class=\"row\"><th scope=\"row\" class=\"key\">");
        if (++listed == MOST_SEVERITIES && next < end) {
            buffer_add_string(out, "others");
            next = end;
        } else {
            add_or_blank(out, first->severity);
        }
        add_counts(out, actions, count_entries(first, next));
    }
    buffer_add_string(out, "</tbody></table>\n");
}

/* One by one */

static void add_due(buffer *out, const action_register *actions, const register_entry *entry)
{
    if (entry->due_day == NO_DAY || entry->is_due_unsure)
        add_or_blank(out, entry->due);
    else
        html_add_day(out, entry->due_day);
    if (!entry->is_overdue)
        return;
    buffer_printf(out, " <span class=\"badge fail\">%s", entry->is_due_unsure ? "At least " : "");
    markup_add_count(out, (size_t)(actions->today - entry->due_day), "day");
    buffer_add_string(out, " overdue</span>");
}

static void add_detail(buffer *out, const char *label, const value *member)
{
    if (!member)
        return;
    buffer_printf(out, " <small class=\"detail\">%s: ", label);
    html_add_written(out, member);
    buffer_add_string(out, "</small>");
}

static void add_entry(buffer *out, const chart_source *source, const action_register *actions,
                      const register_entry *entry)
{
    buffer_add_string(out, entry->is_overdue ? "<tr class=\"overdue\"" : "<tr");
    rows_add_anchor(out, source->rows, entry->row);
    buffer_add_string(out, "><td>");
    row_add_name(out, entry->row);
    add_detail(out, "Action", register_member(entry->row, "corrective_action action"));
    rows_add_marks(out, source->rows, entry->row);
    buffer_add_string(out, "</td><td class=\"key\">");
    add_or_blank(out, entry->severity);
    add_detail(out, "Risk", register_member(entry->row, "risk"));
    buffer_add_string(out, "</td><td class=\"key\">");
    add_or_blank(out, entry->status);
    if (actions->has_owners) {
        buffer_add_string(out, "</td><td class=\"owner\">");
        add_or_blank(out, entry->owner);
    }
    if (actions->has_due_dates) {
        buffer_add_string(out, "</td><td class=\"due\">");
        add_due(out, actions, entry);
    }
    buffer_add_string(out, "</td></tr>\n");
}

static void add_entries(buffer *out, const chart_source *source, const action_register *actions,
                        size_t first, size_t end)
{
    buffer_printf(out,
                  "<table class=\"register\"><thead><tr><th>Finding</th><th>Severity</th>"
                  "<th>Status</th>%s%s</tr></thead><tbody>\n",
                  actions->has_owners ? "<th class=\"owner\">Owner</th>" : "",
                  actions->has_due_dates ? "<th class=\"due\">Due</th>" : "");
    for (size_t i = first; i < end; i++)
        add_entry(out, source, actions, &actions->entries[i]);
    buffer_add_string(out, "</tbody></table>\n");
}

static void add_list(buffer *out, const chart_source *source, const action_register *actions)
{
    size_t most = source->is_brief ? LIMIT_KEPT_FINDINGS : LIMIT_REGISTER_ROWS;
    size_t count = actions->count < most ? actions->count : most;
    add_entries(out, source, actions, 0, count < MOST_UNFOLDED ? count : MOST_UNFOLDED);
    if (count > MOST_UNFOLDED) {
        fold_begin_more(out, count - MOST_UNFOLDED, "row");
        add_entries(out, source, actions, MOST_UNFOLDED, count);
        fold_end(out);
    }
    html_add_left_out(out, actions->count - count, "row",
                      "They are the least severe. " CSV_HAS_ALL);
}

void chart_add_audit(buffer *out, chart_source *source)
{
    action_register actions;
    out->failed |= !register_read(&actions, source->judged, source->tally->rules, source->scratch);
    if (out->failed || !actions.count)
        return;
    entry_counts counts = count_entries(actions.entries, actions.entries + actions.count);
    add_figures(source->figures, &actions, counts);
    source->has_overdue = counts.overdue > 0;
    buffer_add_string(out, "<h2>The register</h2><p class=\"lead\">It records ");
    markup_add_count(out, actions.count, "finding");
    buffer_add_string(out, ". The most severe come first, and within a severity the open ones, by "
                           "their due dates.</p>");
    add_severities(out, &actions);
    add_list(out, source, &actions);
}
