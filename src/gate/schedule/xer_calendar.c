/* Every node is (0||NAME(ATTRIBUTES)(CHILDREN)), and attributes are key|value|key|value. */
#include "gate/schedule/xer_calendar.h"

#include "base/pieces.h"

typedef struct {
    span rest;
    const schedule *model;
    calendar *hours;
    buffer *exceptions;
    bool has_week, is_out_of_memory;
} hours_reader;

typedef struct {
    span name, attributes;
} node;

static bool is_filler(char c)
{
    return ascii_is_space(c) || c == '\x7f';
}

static bool take(hours_reader *in, const char *bracket)
{
    span_take_while(&in->rest, is_filler);
    return span_take(&in->rest, bracket);
}

/* Stops at the node's first child. */
static bool open_node(hours_reader *in, node *opened)
{
    if (!take(in, "("))
        return false;
    opened->name = span_take_until(&in->rest, '(');
    span_take_until(&opened->name, '|');
    span_take_until(&opened->name, '|');
    opened->attributes = span_take_until(&in->rest, ')');
    return take(in, "(");
}

typedef bool (*child_reader)(hours_reader *in, node child, void *context);

/* Each child's reader ends with a call of this for its own children. */
static bool read_children(hours_reader *in, child_reader read_child, void *context)
{
    for (node child; !take(in, ")");)
        if (!open_node(in, &child) || !read_child(in, child, context))
            return false;
    return take(in, ")");
}

static bool skip_children(hours_reader *in)
{
    size_t depth = 2;
    for (; depth && in->rest.length; in->rest = span_after(in->rest, 1))
        depth = depth + (span_first(in->rest) == '(') - (span_first(in->rest) == ')');
    return depth == 0;
}

static span attribute(node owner, const char *key)
{
    while (owner.attributes.length) {
        span name = span_take_until(&owner.attributes, '|');
        span text = span_take_until(&owner.attributes, '|');
        if (span_is(name, key))
            return text;
    }
    return SPAN("");
}

static bool read_shift(hours_reader *in, node child, void *shifts)
{
    return shift_list_add(shifts, attribute(child, "s"), attribute(child, "f")) &&
           skip_children(in);
}

static bool read_day(hours_reader *in, working_day *day)
{
    shift_list shifts = {.errata = in->model->errata};
    if (!read_children(in, read_shift, &shifts))
        return false;
    in->is_out_of_memory |= !shift_list_finish(&shifts, in->model->pool, day);
    return !in->is_out_of_memory;
}

static bool read_weekday(hours_reader *in, node child, void *unused)
{
    (void)unused;
    int64_t from_sunday;
    in->has_week = true;
    return span_take_number(&child.name, &from_sunday) && from_sunday >= 1 &&
           from_sunday <= DAYS_PER_WEEK &&
           read_day(in, &in->hours->week[(from_sunday + 5) % DAYS_PER_WEEK]);
}

static bool read_exception(hours_reader *in, node child, void *unused)
{
    (void)unused;
    span written = attribute(child, "d");
    int64_t serial;
    working_day hours;
    if (!span_take_number(&written, &serial) || written.length ||
        serial > LAST_DAY - SERIAL_EPOCH_DAY || !read_day(in, &hours))
        return false;
    calendar_gather(in->exceptions, SERIAL_EPOCH_DAY + serial, hours);
    return true;
}

static bool read_section(hours_reader *in, node child, void *unused)
{
    if (span_equals_ignoring_case(child.name, SPAN("DaysOfWeek")))
        return read_children(in, read_weekday, unused);
    if (span_equals_ignoring_case(child.name, SPAN("Exceptions")))
        return read_children(in, read_exception, unused);
    return skip_children(in);
}

xer_hours_result xer_read_working_hours(span data, const schedule *model, calendar *hours,
                                        buffer *exceptions)
{
    hours_reader in = {.rest = data, .model = model, .hours = hours, .exceptions = exceptions};
    node root;
    if (data.length && !(open_node(&in, &root) && read_children(&in, read_section, NULL)))
        return in.is_out_of_memory ? XER_HOURS_OUT_OF_MEMORY : XER_HOURS_MALFORMED;
    return in.has_week ? XER_HOURS_READ : XER_HOURS_NO_WEEK;
}
