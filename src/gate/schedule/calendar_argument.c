#include "gate/schedule/calendar_argument.h"

#include "gate/expr/evaluate.h"
#include "gate/schedule/calendar_lookup.h"
#include "gate/schedule/from_tree_setting.h"
#include "gate/schedule/link_words.h"
#include "model/show.h"

enum { STEPS_PER_ENTRY = 64 };

/* A calendar that has been read. One that cannot be used is kept too, with the reason. */
typedef struct {
    calendar_argument own;
    calendar days;
    const char *problem;  /* NULL if there is none; it follows the words "the calendar" */
    const value *culprit; /* may be NULL */
} known_calendar;

static bool has_working_time(const calendar *hours)
{
    /* In a week with no work, all that is gained comes from the exceptions. */
    return calendar_week_seconds(hours) ||
           (hours->exception_count && hours->exceptions[hours->exception_count - 1].gained);
}

/* The key under which `node` seems to hold days off that are not read, or NULL. */
static const value *unread_key_of(const value *node)
{
    for (size_t i = 0; node->kind == VALUE_OBJECT && i < value_length(node); i++)
        if (hint_of_calendar_key(value_span(value_key_at(node, i))) == HINT_DAYS_OFF &&
            !value_is_empty(value_member_at(node, i)))
            return value_key_at(node, i);
    return NULL;
}

static const value *exceptions_of(const value *node)
{
    const value *list = node->kind == VALUE_LIST ? node : value_get(node, SPAN("exceptions"));
    return value_is(list, VALUE_LIST) ? list : NULL;
}

static const value *find_unread_key(const value *node)
{
    const value *exceptions = exceptions_of(node);
    const value *key = unread_key_of(node);
    for (size_t i = 0; !key && exceptions && i < value_length(exceptions); i++)
        key = unread_key_of(value_item(exceptions, i));
    return key;
}

/* Returns true, and sets `problem`, if the calendar cannot be used. */
static bool find_problem(const schedule *model, const value *node, fault *problem)
{
    const schedule_flaw *flaw = model->first_flaw;
    const value *unread = find_unread_key(node);
    if (flaw)
        fault_set(problem, "cannot be read: %s is %s; it must be %s", flaw->name,
                  value_describe(flaw->found).text, flaw->expected);
    else if (!model->first_calendar->is_readable)
        fault_set(problem, "has no week; it needs the hours of each weekday that is worked");
    else if (!has_working_time(&model->first_calendar->hours))
        fault_set(problem, "has no working time");
    else if (unread)
        fault_set(
            problem,
            "has days off under the key %s, which is not read; list each date under its exceptions",
            value_show(unread).text);
    else
        return false;
    return true;
}

/* Returns false when memory runs out. */
static bool fill_calendar(known_calendar *known, const value *node, arena *pool)
{
    schedule model = {.pool = pool};
    const schedule_calendar *read = tree_calendar_read(&model, node);
    if (!read)
        return false;
    *known = (known_calendar){
        .own = {&known->days, node->kind == VALUE_LIST ? NULL : &read->hours, read->day_seconds},
        .culprit = model.first_flaw ? model.first_flaw->found : NULL,
    };
    fault problem;
    if (!find_problem(&model, node, &problem))
        return calendar_to_whole_days(&read->hours, pool, &known->days);
    known->problem = arena_string(pool, span_of(problem.message));
    return known->problem != NULL;
}

/* Returns NULL with the error set. */
static known_calendar *read_calendar(expr_run *run, const datum *source)
{
    const value *node = datum_to_tree(run, source);
    if (!node)
        return NULL;
    const value *exceptions = exceptions_of(node);
    size_t entries = value_length(node) + (exceptions ? value_length(exceptions) : 0);
    known_calendar *known = run_alloc(run, sizeof *known);
    if (!known || !run_spend(run, entries * STEPS_PER_ENTRY))
        return NULL;
    return fill_calendar(known, node, run_pool(run)) || run_out_of_memory(run) ? known : NULL;
}

/* Reads a calendar, or recalls it. One that lies in a tree stays the same for the whole run. One
 * that was computed is kept for as long as the value of its expression stays the same. */
static const known_calendar *recall_calendar(expr_run *run, const expr *node, size_t which,
                                             const datum *source)
{
    expr_lifetime lifetime =
        source->node ? EXPR_FOR_RUN : expr_lifetime_of(node->operands[which]->uses);
    if (lifetime == EXPR_FOR_ITEM)
        return read_calendar(run, source);
    bool is_new;
    memo *kept = run_memo(run, source->node ? (const void *)source->node : node, lifetime, &is_new);
    if (kept && !kept->prepared) {
        expr_lifetime outer = run->building_for;
        run->building_for = lifetime;
        kept->prepared = read_calendar(run, source);
        run->building_for = outer;
    }
    return kept ? kept->prepared : NULL;
}

static bool refuse_calendar(expr_run *run, const datum *word, const datum *source,
                            const known_calendar *known)
{
    run_fail(run, source, "the calendar %s%s%s", word ? datum_show(word).text : "", word ? " " : "",
             known->problem);
    if (run->at && known->culprit)
        run->at = known->culprit;
    return false;
}

bool argument_to_calendar(expr_run *run, const expr *node, size_t which, const datum *given,
                          calendar_argument *result)
{
    *result = (calendar_argument){.days = &calendar_of_weekdays};
    if (which >= node->count)
        return true;
    const expr *operand = node->operands[which];
    datum source = given[which];
    const datum *word =
        source.kind == DATUM_TEXT || source.kind == DATUM_NUMBER ? &given[which] : NULL;
    if (!word && !datum_is_container(&source))
        return wrong_kind(run, operand, &source,
                          "a calendar, its id or name, or a list of holidays");
    if (word && !calendar_look_up(run, word, &source))
        return blame_source(run, operand);
    const known_calendar *known = recall_calendar(run, node, which, &source);
    if (!known || (known->problem && !refuse_calendar(run, word, &source, known)))
        return blame_source(run, operand);
    *result = known->own;
    return true;
}
