#include "gate/brief/outline.h"

static outline *make(outliner *self, const outline *holder)
{
    bool has_room = self->count < LIMIT_OUTLINE_PLACES && holder->depth < LIMIT_OUTLINE_DEPTH;
    self->is_cut |= !has_room && holder != &self->spare;
    if (!has_room || holder == &self->spare)
        return NULL;
    outline *made = arena_zeroed(&self->pool, 1, sizeof *made);
    self->failed |= !made;
    if (made)
        made->depth = holder->depth + 1;
    self->count++;
    return made;
}

/* A closed object gets no new member: such a key is never there, so what a rule says of it is of no
 * use. */
outline *outline_member(outliner *self, outline *holder, span key)
{
    for (outline *member = holder->first_member; member; member = member->next)
        if (span_equals(member->key, key))
            return member;
    outline *made = holder->sure.is_closed ? NULL : make(self, holder);
    if (!made)
        return &self->spare;
    made->key = key;
    *(holder->last_member ? &holder->last_member->next : &holder->first_member) = made;
    return holder->last_member = made;
}

outline *outline_items(outliner *self, outline *holder)
{
    holder->items = holder->items ? holder->items : make(self, holder);
    return holder->items ? holder->items : &self->spare;
}

outline *outline_any_member(outliner *self, outline *holder)
{
    holder->any_member = holder->any_member ? holder->any_member : make(self, holder);
    return holder->any_member ? holder->any_member : &self->spare;
}

/* Keeps the tighter of two bounds. `side` is 1 for a lower bound and -1 for an upper one. */
static void tighten(bound *own, bound other, int side)
{
    if (!other.number)
        return;
    int order = own->number ? side * decimal_compare_written(value_span(other.number),
                                                             value_span(own->number))
                            : 1;
    if (order > 0 || (order == 0 && other.is_exclusive))
        *own = other;
}

/* Adds `more` to `own`. Of two demands that cannot both be expressed, the first stays. That says
 * less, and so is still true. */
static void combine(demands *own, demands more)
{
    if (own->sorts & more.sorts)
        own->sorts &= more.sorts;
    own->sorts = own->sorts ? own->sorts : more.sorts;
    own->is_required |= more.is_required;
    own->bars_null |= more.bars_null;
    own->is_closed |= more.is_closed;
    own->is_nonempty |= more.is_nonempty;
    own->is_unique |= more.is_unique;
    own->is_filled |= more.is_filled;
    own->is_date |= more.is_date;
    tighten(&own->min, more.min, 1);
    tighten(&own->max, more.max, -1);
    if (more.allowed && (!own->allowed || value_length(more.allowed) < value_length(own->allowed)))
        own->allowed = more.allowed;
    own->pattern = own->pattern.length ? own->pattern : more.pattern;
}

void outline_demand(place where, demands more)
{
    if (!where.at)
        return;
    more.bars_null &= where.sees_null;
    combine(&where.at->likely, more);
    if (!where.is_sure)
        return;
    combine(&where.at->sure, more);
    if (where.at->sure.sorts && !(where.at->likely.sorts & where.at->sure.sorts))
        where.at->likely.sorts = where.at->sure.sorts;
}

unsigned sort_of_value(const value *given)
{
    static const unsigned sorts[] = {
        [VALUE_FALSE] = SORT_BOOLEAN, [VALUE_TRUE] = SORT_BOOLEAN, [VALUE_NUMBER] = SORT_NUMBER,
        [VALUE_TEXT] = SORT_TEXT,     [VALUE_LIST] = SORT_LIST,    [VALUE_OBJECT] = SORT_OBJECT,
    };
    return sorts[given->kind];
}

unsigned outline_sorts(const outline *node)
{
    const demands *likely = &node->likely;
    unsigned sorts = 0;
    for (size_t i = 0; likely->allowed && i < value_length(likely->allowed); i++)
        sorts |= sort_of_value(value_item(likely->allowed, i));
    if (likely->sorts)
        return sorts & likely->sorts ? sorts & likely->sorts : likely->sorts;
    if (node->first_member || node->any_member)
        return SORT_OBJECT;
    return node->items ? SORT_LIST : sorts;
}

sort outline_first_sort(const outline *node)
{
    static const sort preferred[] = {SORT_TEXT,    SORT_FRACTION, SORT_INTEGER,
                                     SORT_BOOLEAN, SORT_LIST,     SORT_OBJECT};
    unsigned sorts = outline_sorts(node);
    if (sorts & SORT_OBJECT && (node->first_member || node->any_member))
        return SORT_OBJECT;
    if (sorts & SORT_LIST && node->items)
        return SORT_LIST;
    for (size_t i = 0; i < COUNT_OF(preferred); i++)
        if (sorts & preferred[i])
            return preferred[i];
    return SORT_TEXT;
}

void outliner_free(outliner *self)
{
    expr_run_free(&self->expressions);
    arena_free(&self->pool);
}
