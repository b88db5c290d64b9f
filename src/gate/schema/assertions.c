/* The keywords that judge a value by itself. */
#include "gate/schema/appliers.h"

#include "formats/json_writer.h"
#include "gate/schema/string_formats.h"
#include "gate/schema/walk.h"
#include "model/show.h"

/* Adds an allowed value to a message. Writing out a list or an object costs steps, and if that uses
 * up the allowance, the walk stops at its next step. */
static void add_choice(walk *run, buffer *out, const value *choice)
{
    buffer json = {0};
    if (value_is_container(choice))
        json_add_value(&json, choice);
    buffer_add_string(out,
                      json.length ? text_show(buffer_span(&json)).text : value_show(choice).text);
    uint64_t *steps_left = &run->allowance.steps_left;
    *steps_left -= json.length < *steps_left ? json.length : *steps_left;
    out->failed |= json.failed;
    buffer_free(&json);
}

static void add_choices(walk *run, buffer *out, const value *choices)
{
    listing shown_choices = {.out = out, .separator = ", "};
    for (size_t i = 0; i < value_length(choices) && listing_next(&shown_choices); i++)
        add_choice(run, out, value_item(choices, i));
    shown_choices.count = value_length(choices);
    listing_finish(&shown_choices);
}

bool assert_type(walk *run, const clause *self, const instance *it)
{
    const value *node = it->node;
    if (self->types >> node->kind & 1)
        return true;
    if (node->kind == VALUE_NUMBER && self->types & TYPE_INTEGER &&
        walk_scan(run, it, value_length(node)) && decimal_is_written_whole(value_span(node)))
        return true;
    if (!walk_is_telling(run))
        return false;
    buffer *out = walk_begin_violation(run, it);
    buffer_printf(out, "%s is not of type ", value_show(node).text);
    (self->given->kind == VALUE_LIST ? add_choices : add_choice)(run, out, self->given);
    return walk_end_violation(run, it);
}

bool assert_choice(walk *run, const clause *self, const instance *it)
{
    buffer *work = &run->context->work;
    bool is_text = it->node->kind == VALUE_TEXT;
    /* Looking up a list or an object means writing it out, which is wasted if all choices are
     * text. */
    bool could_match = is_text || self->values->others.count;
    bool is_listed = could_match && value_map_get(self->values, it->node, work);
    if (could_match && !walk_scan(run, it, is_text ? value_length(it->node) : work->length * 4))
        return false;
    if (is_listed || !walk_is_telling(run))
        return is_listed;
    bool is_constant = self->word->shape == SHAPE_CONSTANT;
    buffer *out = walk_begin_violation(run, it);
    buffer_printf(out, "%s is not %s", value_show(it->node).text, is_constant ? "" : "one of: ");
    (is_constant ? add_choice : add_choices)(run, out, self->given);
    return walk_end_violation(run, it);
}

/* Holds a number against a bound. `side` is 1 for a lower bound and -1 for an upper one. */
static bool assert_bound(walk *run, const clause *self, const instance *it, int side,
                         bool is_exclusive)
{
    if (!walk_scan(run, it, value_length(it->node) + value_length(self->given)))
        return false;
    int order = side * decimal_compare_written(value_span(it->node), value_span(self->given));
    static const char *const words[2][2] = {{"above the maximum of", "not below"},
                                            {"below the minimum of", "not above"}};
    return order > 0 || (order == 0 && !is_exclusive) ||
           VIOLATION(run, it, "%s is %s %s", value_show(it->node).text,
                     words[side > 0][is_exclusive], value_show(self->given).text);
}

bool assert_minimum(walk *run, const clause *self, const instance *it)
{
    return assert_bound(run, self, it, 1, false);
}

bool assert_maximum(walk *run, const clause *self, const instance *it)
{
    return assert_bound(run, self, it, -1, false);
}

bool assert_above(walk *run, const clause *self, const instance *it)
{
    return assert_bound(run, self, it, 1, true);
}

bool assert_below(walk *run, const clause *self, const instance *it)
{
    return assert_bound(run, self, it, -1, true);
}

bool assert_multiple(walk *run, const clause *self, const instance *it)
{
    decimal number;
    decimal unit;
    if (!walk_scan(run, it, value_length(it->node) + value_length(self->given)))
        return false;
    if (!decimal_parse(value_span(it->node), &number) ||
        !decimal_parse(value_span(self->given), &unit))
        return walk_fail(run, it, TOO_MANY_DIGITS("multipleOf"));
    return decimal_remainder(number, unit).coefficient == 0 ||
           VIOLATION(run, it, "%s is not a multiple of %s", value_show(it->node).text,
                     value_show(self->given).text);
}

static bool assert_size(walk *run, const clause *self, const instance *it, bool is_least)
{
    const value *node = it->node;
    bool is_text = node->kind == VALUE_TEXT;
    if (is_text && !walk_scan(run, it, value_length(node)))
        return false;
    size_t size = is_text ? text_character_count(value_span(node)) : value_length(node);
    const char *unit = node->kind == VALUE_LIST ? "item" : "key";
    return (is_least ? size >= self->bound : size <= self->bound) ||
           VIOLATION(run, it, "%s has %zu %s%s, but must have at %s %s", value_show(node).text,
                     size, is_text ? "character" : unit, size == 1 ? "" : "s",
                     is_least ? "least" : "most", value_show(self->given).text);
}

bool assert_least_size(walk *run, const clause *self, const instance *it)
{
    return assert_size(run, self, it, true);
}

bool assert_most_size(walk *run, const clause *self, const instance *it)
{
    return assert_size(run, self, it, false);
}

bool assert_pattern(walk *run, const clause *self, const instance *it)
{
    return walk_matches(run, it, self->patterns[0], value_span(it->node)) ||
           VIOLATION(run, it, "%s does not match /%s/", value_show(it->node).text,
                     value_show_bare(self->given).text);
}

bool assert_format(walk *run, const clause *self, const instance *it)
{
    if (!self->format)
        return true;
    return (walk_scan(run, it, value_length(it->node)) &&
            self->format->holds(value_span(it->node))) ||
           VIOLATION(run, it, "%s is not %s", value_show(it->node).text, self->format->description);
}

static bool assert_first_of_its_value(walk *run, const instance *list, size_t index,
                                      value_map *seen)
{
    buffer *work = &run->context->work;
    instance item = {value_item(list->node, index), &(trail){.parent = list->where, .index = index},
                     NULL};
    const void **slot = value_map_slot(seen, item.node, work);
    if (!slot)
        return walk_out_of_memory(run, list);
    if (!walk_scan(run, list,
                   item.node->kind == VALUE_TEXT ? value_length(item.node) : work->length * 4))
        return false;
    const value *first = *slot;
    *slot = first ? first : item.node;
    return !first || VIOLATION(run, &item, "%s repeats item %td, and items must be unique",
                               value_show(item.node).text, first - value_item(list->node, 0));
}

bool assert_unique(walk *run, const clause *self, const instance *it)
{
    if (self->given->kind == VALUE_FALSE || value_length(it->node) < 2)
        return true;
    arena *scratch = &run->context->scratch;
    value_map seen;
    if (!value_map_init(&seen, scratch, 0))
        return walk_out_of_memory(run, it);
    bool ok = true;
    for (size_t i = 0; i < value_length(it->node); i++)
        if (!walk_goes_on(run, &ok, assert_first_of_its_value(run, it, i, &seen)))
            break;
    arena_reset(scratch);
    return ok;
}

bool assert_present(walk *run, const value *names, const instance *it, const value *cause)
{
    bool ok = true;
    for (size_t i = 0; i < value_length(names); i++) {
        const value *name = value_item(names, i);
        bool holds =
            (walk_scan(run, it, value_length(name)) && value_get(it->node, value_span(name))) ||
            VIOLATION(run, it, "%s is missing%s%s", value_show(name).text,
                      cause ? ", and must come with " : "", cause ? value_show(cause).text : "");
        if (!walk_goes_on(run, &ok, holds))
            break;
    }
    return ok;
}

bool assert_required(walk *run, const clause *self, const instance *it)
{
    return assert_present(run, self->given, it, NULL);
}

bool assert_dependents(walk *run, const clause *self, const instance *it)
{
    bool ok = walk_spend(run, it, value_length(self->given));
    for (size_t i = 0; i < value_length(self->given); i++) {
        const value *key = value_key_at(self->given, i);
        if (value_get(it->node, value_span(key)) &&
            !walk_goes_on(run, &ok, assert_present(run, value_member_at(self->given, i), it, key)))
            break;
    }
    return ok;
}
