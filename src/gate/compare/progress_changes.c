/* Changes to what was reported as done. Ordinary progress is none of them. */
#include "gate/compare/pairing.h"

#include "base/decimal.h"
#include "base/readable.h"
#include "gate/schedule/tree_figures.h"
#include "gate/schedule/words.h"

typedef struct {
    const char *key, *words;
    schedule_date old, new;
} actual_date;

static void compare_actual(pairing *in, task_pair pair, actual_date date)
{
    schedule_date data_date = pair.old->details->project->data_date;
    bool is_rewritten = date_is_given(date.old) && dates_differ(date.old, date.new);
    bool is_backdated = !date_is_given(date.old) && date_is_valid(data_date) &&
                        date_seconds(date.new) < date_seconds(data_date);
    if (!date_is_given(date.new) || !(is_rewritten || is_backdated))
        return;
    change found = {is_rewritten ? CHANGE_ACTUAL_REWRITTEN : CHANGE_ACTUAL_BACKDATED, pair.new,
                    .field = date.key, .from = pairing_date(in, pair.old, date.key),
                    .to = pairing_date(in, pair.new, date.key)};
    if (is_rewritten) {
        buffer_printf(&in->words, "its %s was reported as %s, but is now %s", date.words,
                      pairing_show(&found.from).text, pairing_show(&found.to).text);
    } else {
        buffer_printf(&in->words, "its %s is now %s, but it had none at the earlier data date, ",
                      date.words, pairing_show(&found.to).text);
        buffer_add_string(&in->words, readable_time(date_seconds(data_date)).text);
    }
    pairing_record(in, found);
}

static void record_reversal(pairing *in, task_pair pair, const char *field, value from, value to)
{
    value key = value_make(VALUE_TEXT, field, strlen(field), 0);
    buffer_printf(&in->words, "its %s went back ", pairing_show(&key).text);
    pairing_add_move(in, &from, &to);
    pairing_record(
        in, (change){CHANGE_PROGRESS_REVERSED, pair.new, .field = field, .from = from, .to = to});
}

/* Whether a person stated the task's percent complete. One that follows from durations falls
 * whenever more work turns out to be left, which is no reversal. */
static bool is_percent_stated(const update *side, const schedule_task *task)
{
    const task_record *record = task->details->record;
    return record ? record->is_percent_physical : side->model->program == PROGRAM_NONE;
}

static bool has_percent_fallen(const pairing *in, task_pair pair)
{
    const value *old = task_origin(pair.old, "percent_complete");
    const value *new = task_origin(pair.new, "percent_complete");
    return is_percent_stated(&in->old, pair.old) && is_percent_stated(&in->new, pair.new) &&
           value_is(old, VALUE_NUMBER) && value_is(new, VALUE_NUMBER) &&
           decimal_compare_written(value_span(new), value_span(old)) < 0;
}

/* Records an actual duration that has shrunk. Only MS Project states one, and only for work in
 * progress. */
static void compare_actual_duration(pairing *in, task_pair pair)
{
    int64_t old = pair.old->details->record->scheduling->actual_duration;
    int64_t new = pair.new->details->record->scheduling->actual_duration;
    if (lengths_differ(old, new) && new < old) {
        value from = length_value(&in->out, old, SECONDS_PER_HOUR);
        record_reversal(in, pair, "actual_duration_hours", from,
                        length_value(&in->out, new, SECONDS_PER_HOUR));
    }
}

/* Records the first sign, if any, that less is done than was reported before. */
static void compare_extent(pairing *in, task_pair pair, const actual_date dates[2])
{
    task_status old = pair.old->details->status;
    task_status new = pair.new->details->status;
    if (new < old) {
        record_reversal(in, pair, "status", builder_text(&in->out, span_of(task_status_words[old])),
                        builder_text(&in->out, span_of(task_status_words[new])));
        return;
    }
    for (size_t i = 0; i < 2; i++) {
        if (date_is_given(dates[i].old) && !date_is_given(dates[i].new)) {
            record_reversal(in, pair, dates[i].key, pairing_date(in, pair.old, dates[i].key),
                            builder_null(&in->out));
            return;
        }
    }
    if (has_percent_fallen(in, pair))
        record_reversal(in, pair, "percent_complete", *task_origin(pair.old, "percent_complete"),
                        *task_origin(pair.new, "percent_complete"));
    else if (in->old.is_export && in->new.is_export)
        compare_actual_duration(in, pair);
}

/* Whether the task is a milestone whose two actual dates are one, so that a change to both is
 * listed once. */
static bool moves_as_one(task_pair pair, const actual_date dates[2])
{
    return pair.new->kind == KIND_MILESTONE && !dates_differ(dates[0].old, dates[1].old) &&
           !dates_differ(dates[0].new, dates[1].new);
}

void compare_progress(pairing *in, task_pair pair)
{
    const task_details *old = pair.old->details;
    const task_details *new = pair.new->details;
    const actual_date dates[] = {
        {"actual_start", "actual start", old->actual.start, new->actual.start},
        {"actual_end", "actual finish", old->actual.end, new->actual.end},
    };
    if (task_spans_others(pair.old) && task_spans_others(pair.new) && in->new.is_export)
        return;
    if (!moves_as_one(pair, dates))
        compare_actual(in, pair, dates[0]);
    compare_actual(in, pair, dates[1]);
    compare_extent(in, pair, dates);
}
