#include "gate/expr/datum.h"

#include "base/stack.h"
#include "gate/expr/run.h"
#include "model/show.h"

bool datum_read(expr_run *run, const value *node, bool is_in_document, datum *out)
{
    out->node = node;
    out->is_in_document = is_in_document;
    switch (node ? (value_kind)node->kind : VALUE_NULL) {
    case VALUE_FALSE:
    case VALUE_TRUE:
        out->kind = DATUM_FLAG;
        out->flag = node->kind == VALUE_TRUE;
        return true;
    case VALUE_NUMBER:
        out->kind = DATUM_NUMBER;
        return run_scan(run, value_length(node)) &&
               (decimal_parse(value_span(node), &out->number) ||
                run_fail(run, out, TOO_MANY_DIGITS("%s"), value_show(node).text));
    case VALUE_TEXT:
        out->kind = DATUM_TEXT;
        out->text = value_span(node);
        return true;
    case VALUE_LIST:
    case VALUE_OBJECT:
        out->kind = node->kind == VALUE_LIST ? DATUM_LIST : DATUM_OBJECT;
        out->count = value_length(node);
        return true;
    default:
        out->kind = DATUM_NULL;
        return true;
    }
}

bool datum_item(expr_run *run, const datum *container, size_t index, datum *out)
{
    bool is_list = container->kind == DATUM_LIST;
    if (!run_spend(run, 1))
        return false;
    if (!container->node) {
        *out = container->parts[is_list ? index : 2 * index];
        return true;
    }
    /* Keys are shared between objects, so a key has no position of its own. */
    if (!is_list)
        return datum_set_text(out, value_span(value_key_at(container->node, index)));
    return datum_read(run, value_item_in_turn(container->node, index), container->is_in_document,
                      out);
}

static bool find_in_tree(expr_run *run, const datum *object, span key, bool *is_found, datum *out)
{
    const value *member = value_get(object->node, key);
    *is_found = member != NULL;
    return run_scan(run, key.length) &&
           (!member || !out || datum_read(run, member, object->is_in_document, out));
}

bool datum_find(expr_run *run, const datum *object, const datum *key, bool *is_found, datum *out)
{
    *is_found = false;
    if (object->node)
        return key->kind != DATUM_TEXT || find_in_tree(run, object, key->text, is_found, out);
    for (size_t i = 0; i < object->count && !*is_found; i++) {
        if (!datum_equals(run, &object->parts[2 * i], key, is_found))
            return false;
        if (*is_found && out)
            *out = object->parts[2 * i + 1];
    }
    return true;
}

bool datum_to_rough_date(expr_run *run, const datum *given, instant *date)
{
    *date = given->kind == DATUM_DATE ? datum_instant(given) : (instant){0};
    if (given->kind == DATUM_TEXT) {
        if (!run_scan(run, given->text.length))
            return false;
        *date = instant_parse(given->text);
    }
    return date->when.is_valid || run_fail(run, given, NOT_A_DATE, datum_describe(given).text);
}

bool datum_to_date(expr_run *run, const datum *given, instant *date)
{
    if (!datum_to_rough_date(run, given, date))
        return false;
    if (date->nanoseconds || date->is_too_fine)
        errata_note(&run->errata, ERRATUM_NANOSECONDS);
    return !date->is_too_fine ||
           run_fail(run, given,
                    "%s is finer than a nanosecond; give at most nine digits of a second",
                    datum_show(given).text);
}

OWN_FRAME bool datum_check_zones(expr_run *run, moment a, moment b)
{
    return a.has_zone == b.has_zone ||
           run_fail(run, NULL,
                    "only one of %s and %s has a time zone; compare their days with date()",
                    moment_show(a).text, moment_show(b).text);
}

bool datum_list_reserve(expr_run *run, datum_list *list, size_t capacity)
{
    if (capacity <= list->capacity)
        return true;
    datum *larger = run_alloc(run, capacity * sizeof *larger);
    if (!larger)
        return false;
    if (list->count)
        memcpy(larger, list->items, list->count * sizeof *larger);
    *list = (datum_list){larger, list->count, capacity};
    return true;
}

bool datum_list_add(expr_run *run, datum_list *list, const datum *item)
{
    if (list->count == list->capacity && !datum_list_reserve(run, list, 2 * list->capacity + 1))
        return false;
    list->items[list->count++] = *item;
    return true;
}

bool datum_list_add_all(expr_run *run, datum_list *list, const datum *other)
{
    for (size_t i = 0; i < other->count; i++) {
        datum item;
        if (!datum_item(run, other, i, &item) || !datum_list_add(run, list, &item))
            return false;
    }
    return true;
}

bool datum_set_list(datum *out, const datum_list *list)
{
    *out = (datum){.kind = DATUM_LIST, .parts = list->items, .count = list->count};
    return true;
}

span datum_key(const datum *text_or_number, datum_key_room *room)
{
    if (text_or_number->kind == DATUM_TEXT)
        return text_or_number->text;
    decimal number = decimal_reduced(text_or_number->number);
    memcpy(room->bytes, &number.coefficient, sizeof number.coefficient);
    memcpy(room->bytes + sizeof number.coefficient, &number.exponent, sizeof number.exponent);
    return (span){room->bytes, sizeof room->bytes};
}
