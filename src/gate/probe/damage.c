#include "gate/probe/damage.h"

#include "base/civil.h"
#include "base/pieces.h"
#include "formats/builder.h"
#include "model/show.h"

enum { DATE_LENGTH = sizeof "2027-03-01" - 1, UNKNOWN_ID_STEP = 1000000 };

typedef struct {
    const probe_place *place;
    const value *node;
    tree_builder out;
    damage_list *list;
} damage_maker;

/* Adds damage to the list, unless the place cannot hold it or it changes nothing, as negating a
 * zero does. */
static void offer(damage_maker *m, damage_kind kind, value replacement)
{
    bool is_same =
        kind < DAMAGE_REMOVED && replacement.kind == m->node->kind &&
        !value_is_container(m->node) &&
        (!replacement.length ? !m->node->length
                             : span_equals(value_span(&replacement), value_span(m->node)));
    if (!is_same && (m->place->kinds & damage_set_of(kind)))
        m->list->each[m->list->count++] = (damage){kind, replacement};
}

static void offer_number(damage_maker *m, damage_kind kind, decimal number)
{
    buffer_add_string(&m->out.spelling, decimal_show(number).text);
    offer(m, kind, builder_spelt(&m->out, VALUE_NUMBER));
}

static void offer_sum(damage_maker *m, damage_kind kind, decimal number, decimal step)
{
    if (decimal_add(number, step, &number))
        offer_number(m, kind, number);
}

/* Offers the damage to a number. A nudge is 1, or a tenth for a small fraction such as an index. It
 * is thus more than a tolerance for rounding, and yet small enough for a lax tolerance to hide. */
static void damage_number(damage_maker *m, id_hint hint)
{
    decimal number;
    if (!decimal_parse(value_span(m->node), &number))
        return;
    if (hint.is_id) {
        offer_sum(m, DAMAGE_UNKNOWN_ID, number, decimal_of(UNKNOWN_ID_STEP));
        return;
    }
    bool is_small = number.exponent < 0 && decimal_compare(decimal_abs(number), decimal_of(10)) < 0;
    decimal step = {1, is_small ? -1 : 0};
    offer_sum(m, DAMAGE_NUDGED, number, step);
    offer_sum(m, DAMAGE_NUDGED, number, decimal_negated(step));
    if (number.coefficient == 0)
        return;
    offer_number(m, DAMAGE_TENFOLD, (decimal){number.coefficient, number.exponent + 1});
    offer_number(m, DAMAGE_NEGATED, decimal_negated(number));
}

/* Offers the date with another day. Its time of day, if it has one, stays as it is written. */
static void offer_day(damage_maker *m, damage_kind kind, int64_t day)
{
    if (day < 0 || day > LAST_DAY)
        return;
    civil_add_date(&m->out.spelling, day);
    buffer_add(&m->out.spelling, span_after(value_span(m->node), DATE_LENGTH));
    offer(m, kind, builder_spelt(&m->out, VALUE_TEXT));
}

static void damage_date(damage_maker *m, int64_t day)
{
    for (int step = 1; step >= -1; step -= 2)
        offer_day(m, DAMAGE_DAY, day + step);
    for (int step = 1; step >= -1; step -= 2) {
        civil_date date = civil_date_of(day);
        date.year += step;
        date.day -= date.month == 2 && date.day == 29;
        if (date_exists(date.year, date.month, date.day))
            offer_day(m, DAMAGE_YEAR, civil_day_number(date));
    }
}

static void damage_text(damage_maker *m, id_hint hint)
{
    span text = value_span(m->node);
    moment day = text.length >= DATE_LENGTH && moment_parse(text).is_valid
                     ? moment_parse_plain_day((span){text.bytes, DATE_LENGTH})
                     : (moment){0};
    if (day.is_valid)
        damage_date(m, day.microseconds / MOMENT_DAY);
    offer(m, DAMAGE_BLANK, builder_text(&m->out, SPAN("")));
    if (!hint.is_id) {
        offer(m, DAMAGE_PLACEHOLDER, builder_text(&m->out, SPAN("TBD")));
        return;
    }
    buffer_add(&m->out.spelling, text);
    buffer_add(&m->out.spelling, SPAN("-x"));
    offer(m, DAMAGE_UNKNOWN_ID, builder_spelt(&m->out, VALUE_TEXT));
}

/* The value in a wrong type, as a model might slip: a number in quotes, a lone item for a list, a
 * list for an object. */
static value of_another_type(damage_maker *m)
{
    const value *node = m->node;
    if (node->kind == VALUE_NUMBER)
        return builder_text(&m->out, value_span(node));
    if (node->kind == VALUE_TEXT)
        return builder_flag(&m->out, true);
    if (node->kind == VALUE_OBJECT)
        return value_make(VALUE_LIST, node, 1, node->offset);
    bool has_item =
        node->kind == VALUE_LIST && value_length(node) && value_item(node, 0)->kind != VALUE_LIST;
    return has_item ? *value_item(node, 0) : builder_text(&m->out, SPAN("none"));
}

/* Offers a key or a heading with its first character typed twice, or more often if the object has
 * that key too. */
static void misspell(damage_maker *m)
{
    const trail *where = m->place->where;
    span name = m->place->cell.in ? value_span(m->node) : where->key;
    span first = name.length ? text_prefix(name, 1) : SPAN("_");
    value wrong = builder_text(&m->out, name);
    do {
        buffer_add(&m->out.spelling, first);
        buffer_add(&m->out.spelling, value_span(&wrong));
        wrong = builder_spelt(&m->out, VALUE_TEXT);
    } while (!m->out.failed && value_get(where->holder, value_span(&wrong)));
    offer(m, DAMAGE_MISSPELT, wrong);
}

bool damage_list_for(const probe_place *place, id_hint hint, arena *pool, damage_list *list)
{
    const value *node = place->node;
    const value nothing = value_make(VALUE_NULL, NULL, 0, node->offset);
    damage_maker m = {place, node, {.pool = pool, .offset = node->offset}, list};
    list->count = 0;
    if (node->kind == VALUE_NUMBER)
        damage_number(&m, hint);
    else if (node->kind == VALUE_TEXT)
        damage_text(&m, hint);
    else if (node->kind == VALUE_TRUE || node->kind == VALUE_FALSE)
        offer(&m, DAMAGE_FLIPPED, builder_flag(&m.out, node->kind == VALUE_FALSE));
    if (hint.is_id && hint.other_id)
        offer(&m, DAMAGE_OTHER_ID, *hint.other_id);
    offer(&m, DAMAGE_TYPE, of_another_type(&m));
    offer(&m, DAMAGE_NULL, nothing);
    offer(&m, DAMAGE_REMOVED, nothing);
    if (place->kinds & damage_set_of(DAMAGE_MISSPELT))
        misspell(&m);
    offer(&m, DAMAGE_DROPPED, nothing);
    offer(&m, DAMAGE_DOUBLED, nothing);
    if (node->kind == VALUE_LIST && value_length(node))
        offer(&m, DAMAGE_EMPTIED, value_make(VALUE_LIST, NULL, 0, node->offset));
    fault unused;
    return builder_finish(&m.out, &unused);
}

void damage_describe(buffer *out, const probe_place *place, const damage *done)
{
    bool is_in_sheet = place->cell.row != NULL;
    const char *item = is_in_sheet ? "row" : "item";
    shown before = value_show(place->node);
    shown after = value_show(&done->replacement);
    if (done->kind == DAMAGE_REMOVED && is_in_sheet)
        buffer_printf(out, "the cell with %s is cleared", before.text);
    else if (done->kind == DAMAGE_REMOVED)
        buffer_printf(out, "the key %s is removed", text_quote(place->where->key).text);
    else if (done->kind == DAMAGE_MISSPELT)
        buffer_printf(out, "the %s is misspelt as %s", is_in_sheet ? "heading" : "key", after.text);
    else if (done->kind == DAMAGE_DROPPED || done->kind == DAMAGE_DOUBLED)
        buffer_printf(out, "the %s is %s", item, damage_names[done->kind]);
    else if (done->kind == DAMAGE_EMPTIED)
        buffer_add_string(out, "the list is emptied");
    else if (done->kind == DAMAGE_TYPE)
        buffer_printf(out, "%s becomes %s", value_describe(place->node).text,
                      value_describe(&done->replacement).text);
    else
        buffer_printf(out, "%s becomes %s", before.text, after.text);
}
