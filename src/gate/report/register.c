#include "gate/report/register.h"

#include "base/pieces.h"
#include "gate/report/severity_scale.h"
#include "gate/sheet/spelling.h"
#include "model/derived.h"
#include "model/id.h"
#include "model/legend.h"

#include <stdlib.h>

typedef struct {
    severity_scale scale;
    const value *closed_statuses;
    bool fits[READING_SECOND + 1]; /* whether each way of reading suits every due date */

    /* Of a sheet whose policy does not read them, the columns of owners and due dates; or 0. */
    const sheet_legend *legend;
    uint32_t owner_column, due_column;

    arena *pool;
    buffer work;
} register_reader;

const value *register_member(const value *row, const char *keys)
{
    for (span rest = span_of(keys); rest.length;) {
        const value *member = value_get(row, span_take_until(&rest, ' '));
        if (value_is_id(member) && !value_is_empty(member))
            return member;
    }
    return NULL;
}

/* Due dates */

static int64_t day_as_read(const value *due, stated_reading way, buffer *work)
{
    buffer_clear(work);
    if (!value_is(due, VALUE_TEXT) || !spelling_read_date(value_span(due), way, work))
        return NO_DAY;
    value spelt = value_make(VALUE_TEXT, work->bytes, work->length, 0);
    return day_written(&spelt);
}

/* Rules out a way of reading dates that `due` does not fit. One date such as 25/03/2027 settles how
 * the others are read. */
static void weigh_readings(register_reader *in, const value *due)
{
    bool fits_first = day_as_read(due, READING_FIRST, &in->work) != NO_DAY;
    bool fits_second = day_as_read(due, READING_SECOND, &in->work) != NO_DAY;
    in->fits[READING_FIRST] &= fits_first || !fits_second;
    in->fits[READING_SECOND] &= fits_second || !fits_first;
}

static void read_due_day(register_reader *in, register_entry *entry)
{
    entry->due_day = day_written(entry->due);
    if (entry->due_day != NO_DAY)
        return;
    int64_t first = day_as_read(entry->due, READING_FIRST, &in->work);
    int64_t second = day_as_read(entry->due, READING_SECOND, &in->work);
    if (in->fits[READING_FIRST] != in->fits[READING_SECOND])
        first = second = in->fits[READING_FIRST] ? first : second;
    entry->due_day = first > second ? first : second;
    entry->is_due_unsure = first != second && first != NO_DAY && second != NO_DAY;
}

/* Entries */

static bool is_closed(register_reader *in, const value *status)
{
    const value *listed = in->closed_statuses;
    if (!value_is(status, VALUE_TEXT))
        return false;
    if (!value_is(listed, VALUE_LIST))
        return span_is_among(label_text(status, &in->work),
                             "closed resolved complete completed done verified");
    for (size_t i = 0; i < value_length(listed); i++)
        if (value_is(value_item(listed, i), VALUE_TEXT) &&
            span_equals_ignoring_case(value_span(value_item(listed, i)),
                                      span_trimmed(value_span(status))))
            return true;
    return false;
}

static uint32_t find_unread_column(register_reader *in, span field, const char *headings)
{
    const sheet_legend *legend = in->legend;
    return legend && legend->find(legend, NULL, field).home == FIELD_UNMAPPED
               ? legend->column_headed(legend, headings, &in->work)
               : 0;
}

/* Reads a cell of a column that the policy does not map. It leaves `*member` as it is for a blank
 * cell, and returns false when memory runs out. */
static bool read_unread_cell(register_reader *in, const value *row, uint32_t column,
                             const value **member)
{
    span text = column ? in->legend->text_in(in->legend, row, column) : SPAN("");
    value *made = text.length ? arena_alloc(in->pool, sizeof *made) : NULL;
    if (made) {
        *made = value_make(VALUE_TEXT, text.bytes, text.length, row->offset);
        *member = made;
    }
    return made || !text.length;
}

static bool read_entry(register_reader *in, const value *row, register_entry *entry)
{
    *entry = (register_entry){
        .row = row,
        .severity = register_member(row, "severity"),
        .status = register_member(row, "status"),
        .owner = register_member(row, "owner responsible assigned_to assignee"),
        .due = register_member(row, "due due_date deadline target_date"),
    };
    if (!read_unread_cell(in, row, in->owner_column, &entry->owner) ||
        !read_unread_cell(in, row, in->due_column, &entry->due))
        return false;
    span label = entry->severity ? severity_label(entry->severity, &in->work) : SPAN("");
    entry->label = (span){arena_string(in->pool, label), label.length};
    entry->rank = scale_rank(&in->scale, entry->severity);
    entry->is_closed = is_closed(in, entry->status);
    weigh_readings(in, entry->due);
    return entry->label.bytes != NULL;
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* Labels that are on no scale follow the alphabet, which suits such as P1 and P2. */
static int worst_first(const void *left, const void *right)
{
    const register_entry *a = left;
    const register_entry *b = right;
    int orders[] = {
        compare_numbers(b->rank, a->rank),
        compare_numbers(!a->label.length, !b->label.length),
        strcmp(a->label.bytes, b->label.bytes),
        compare_numbers(a->is_closed, b->is_closed),
        compare_numbers(a->due_day == NO_DAY, b->due_day == NO_DAY),
        compare_numbers(a->due_day, b->due_day),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return (a->row > b->row) - (a->row < b->row);
}

static bool read_entries(action_register *self, register_reader *in, const value *findings)
{
    self->entries = arena_zeroed(in->pool, value_length(findings), sizeof *self->entries);
    for (size_t i = 0; i < value_length(findings); i++)
        if (!self->entries || !read_entry(in, value_item(findings, i), &self->entries[i]))
            return false;
    self->count = value_length(findings);
    for (register_entry *each = self->entries; each < self->entries + self->count; each++) {
        read_due_day(in, each);
        each->is_overdue =
            !each->is_closed && each->due_day != NO_DAY && each->due_day < self->today;
        self->has_owners |= each->owner != NULL;
        self->has_due_dates |= each->due != NULL;
    }
    qsort(self->entries, self->count, sizeof *self->entries, worst_first);
    return true;
}

static bool is_register(const value *findings)
{
    for (size_t i = 0; value_is(findings, VALUE_LIST) && i < value_length(findings); i++)
        if (value_get(value_item(findings, i), SPAN("severity")))
            return true;
    return false;
}

bool register_read(action_register *self, const judged_document *judged, const policy *rules,
                   arena *pool)
{
    const value *findings = value_get(judged->root, SPAN("findings"));
    *self = (action_register){.is_audit_day = !judged->as_of.is_valid};
    self->today = self->is_audit_day ? day_written(value_get(judged->root, SPAN("date")))
                                     : judged->as_of.microseconds / MOMENT_DAY;
    if (!is_register(findings))
        return true;
    register_reader in = {
        .closed_statuses = value_get(rules->vars, SPAN("closed_statuses")),
        .fits = {[READING_FIRST] = true, [READING_SECOND] = true},
        .legend = judged->derived->document->legend,
        .pool = pool,
    };
    in.owner_column = find_unread_column(
        &in, SPAN("owner"),
        "actionowner owner responsible responsibleperson responsibleparty assignedto riskowner");
    in.due_column = find_unread_column(&in, SPAN("due"),
                                       "duedate due actiondue targetdate deadline daterequired");
    bool ok = scale_read(&in.scale, rules, pool, &in.work) && read_entries(self, &in, findings) &&
              !in.work.failed;
    buffer_free(&in.work);
    return ok;
}
