/* The view `priced`: a drafted estimate with what its quantities, rates and percentages give.
 *
 * Each sum is made of the right amounts and not of the stated ones, so one round of repairs mends
 * a wrong line and all that follows from it. A stated amount counts only where its own inputs are
 * at fault, which another finding reports. */
#include "gate/drafts/drafts.h"

#include "base/decimal.h"
#include "base/hash_map.h"
#include "gate/drafts/view.h"

#define DIRECT_COST "direct_cost"

enum { CENT_PLACES = 2 };

/* An amount of money. A zeroed one is a known zero. */
typedef struct {
    decimal number;
    bool is_unknown;
} money;

/* The lines that name one section. */
typedef struct section {
    struct section *next;
    const value *name;
    money sum;
    bool has_subtotal;
} section;

/* The state of pricing one draft. */
typedef struct {
    tree_builder out;
    arena scratch;
    buffer work;
    hash_map sections, lines; /* by name, and by the letters that put_twin() compares */
    hash_map bases;           /* from each name that a markup may be on, to its money */
    section *first_section, *last_section;
    money direct_cost, total;
    bool is_too_large; /* some figure needs more digits than a decimal holds */
} pricing;

static const char *const only_computed[] = {COMPUTED, NULL};

static money money_under(pricing *p, const value *node, span key)
{
    const value *found = value_get(node, key);
    money result = {.is_unknown = !value_is(found, VALUE_NUMBER)};
    p->is_too_large |= !result.is_unknown && !decimal_parse(value_span(found), &result.number);
    return result;
}

static void add_to(pricing *p, money *sum, money more)
{
    sum->is_unknown |= more.is_unknown;
    p->is_too_large |= !sum->is_unknown && !decimal_add(sum->number, more.number, &sum->number);
}

static money product_to_the_cent(pricing *p, money a, money b)
{
    money product = {.is_unknown = a.is_unknown || b.is_unknown};
    p->is_too_large |=
        !product.is_unknown && !decimal_multiply(a.number, b.number, &product.number);
    product.number = decimal_rounded(product.number, CENT_PLACES);
    return product;
}

static void put_money(pricing *p, span key, money amount)
{
    if (amount.is_unknown || p->is_too_large)
        return;
    buffer_add_string(&p->out.spelling,
                      decimal_show(decimal_rounded(amount.number, CENT_PLACES)).text);
    builder_put(&p->out, key, builder_spelt(&p->out, VALUE_NUMBER));
}

/* Puts the right amount if that is known. Returns what the sums take: that, or else the stated
 * one. */
static money settle_amount(pricing *p, const value *node, money right)
{
    put_money(p, SPAN("amount"), right);
    return right.is_unknown ? money_under(p, node, SPAN("amount")) : right;
}

static const void **slot_in(pricing *p, hash_map *map, span key)
{
    const void **slot = p->out.failed ? NULL : hash_map_slot(map, key);
    p->out.failed |= !slot;
    return slot;
}

/* The section that a line names, which is added if it is new. NULL if the line names none. */
static section *section_of(pricing *p, const value *item)
{
    const value *name = value_get(item, SPAN("section"));
    const void **slot =
        value_is(name, VALUE_TEXT) ? slot_in(p, &p->sections, value_span(name)) : NULL;
    if (!slot || *slot)
        return slot ? (section *)*slot : NULL;
    section *added = arena_zeroed(&p->scratch, 1, sizeof *added);
    p->out.failed |= !added;
    if (added) {
        added->name = name;
        *slot = *(p->last_section ? &p->last_section->next : &p->first_section) = added;
        p->last_section = added;
    }
    return added;
}

/* Puts `repeats`, the index of an earlier line whose section, description and unit differ from this
 * one's only in how they are typed. */
static void put_twin(pricing *p, const value *items, size_t index)
{
    const char *const keys[] = {"section", "description", "unit"};
    buffer_clear(&p->work);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const value *text = value_get(value_item(items, index), span_of(keys[i]));
        if (!value_is(text, VALUE_TEXT))
            return;
        text_add_letters(&p->work, value_span(text));
        buffer_add_byte(&p->work, '\n');
    }
    const void **slot = slot_in(p, &p->lines, buffer_span(&p->work));
    const value *first = slot ? *slot : NULL;
    if (first)
        builder_put(&p->out, SPAN("repeats"),
                    builder_count(&p->out, (size_t)(first - value_item(items, 0))));
    else if (slot)
        *slot = value_item(items, index);
}

static void price_item(pricing *p, const value *items, size_t index)
{
    const value *item = value_item(items, index);
    money amount = settle_amount(p, item,
                                 product_to_the_cent(p, money_under(p, item, SPAN("quantity")),
                                                     money_under(p, item, SPAN("rate"))));
    section *home = section_of(p, item);
    add_to(p, &p->direct_cost, amount);
    if (home)
        add_to(p, &home->sum, amount);
    put_twin(p, items, index);
}

static void price_subtotal(pricing *p, const value *subtotals, size_t index)
{
    const value *name = value_get(value_item(subtotals, index), SPAN("section"));
    if (!value_is(name, VALUE_TEXT) || !p->first_section)
        return;
    section *summed = (section *)hash_map_get(&p->sections, value_span(name));
    builder_put(&p->out, SPAN("has_lines"), builder_flag(&p->out, summed != NULL));
    if (summed) {
        summed->has_subtotal = true;
        put_money(p, SPAN("amount"), summed->sum);
    }
}

/* Lets later markups be on `name`. Of two amounts with one name, the first stays. */
static void name_base(pricing *p, span name, money amount)
{
    const void **slot = slot_in(p, &p->bases, name);
    money *kept = slot && !*slot ? arena_alloc(&p->scratch, sizeof *kept) : NULL;
    if (kept) {
        *kept = amount;
        *slot = kept;
    }
    p->out.failed |= slot && !*slot;
}

/* Returns the sum of what a markup's `on` names, and puts `unknown`, the names that lead to nothing
 * earlier. */
static money sum_bases(pricing *p, const value *markup)
{
    const value *names = view_list(markup, SPAN("on"));
    money base = {.is_unknown = value_length(names) == 0};
    size_t unknown = builder_open(&p->out);
    for (size_t i = 0; i < value_length(names); i++) {
        const value *name = value_item(names, i);
        bool is_text = name->kind == VALUE_TEXT;
        const money *found = is_text ? hash_map_get(&p->bases, value_span(name)) : NULL;
        add_to(p, &base, found ? *found : (money){.is_unknown = true});
        if (is_text && !found)
            builder_add(&p->out, *name);
    }
    builder_put(&p->out, SPAN("unknown"), builder_close_list(&p->out, unknown));
    return base;
}

static void price_markup(pricing *p, const value *markups, size_t index)
{
    const value *markup = value_item(markups, index);
    const value *name = value_get(markup, SPAN("name"));
    money base = sum_bases(p, markup);
    money share = money_under(p, markup, SPAN("percent"));
    share.number.exponent -= 2;
    put_money(p, SPAN("base"), base);
    money amount = settle_amount(p, markup, product_to_the_cent(p, base, share));
    add_to(p, &p->total, amount);
    if (value_is(name, VALUE_TEXT))
        name_base(p, value_span(name), amount);
}

/* Puts a copy of the list under `key`, with what `price` computes for each entry. */
static void put_priced(pricing *p, const value *draft, span key,
                       void (*price)(pricing *p, const value *list, size_t index))
{
    const value *list = view_list(draft, key);
    size_t entries = builder_open(&p->out);
    for (size_t i = 0; i < value_length(list); i++) {
        size_t mark = view_open_copy(&p->out, value_item(list, i), only_computed);
        size_t computed = builder_open(&p->out);
        price(p, list, i);
        builder_add(&p->out, view_close_copy(&p->out, value_item(list, i), mark, computed));
    }
    p->out.offset = draft->offset;
    builder_put(&p->out, key, builder_close_list(&p->out, entries));
}

/* Lists the sections that have lines and no subtotal. */
static value list_unsummed(pricing *p)
{
    size_t list = builder_open(&p->out);
    for (const section *each = p->first_section; each; each = each->next) {
        if (each->has_subtotal)
            continue;
        size_t mark = builder_open(&p->out);
        builder_put(&p->out, SPAN("section"), *each->name);
        put_money(p, SPAN("amount"), each->sum);
        builder_add(&p->out, builder_close_object(&p->out, mark));
    }
    return builder_close_list(&p->out, list);
}

/* Where `items` or `markups` is missing, its money is under some other key, so no total is given. A
 * writer who took a total without that money for the right one would drop it. */
static value view_draft(pricing *p, const value *draft)
{
    size_t mark = view_open_copy(&p->out, draft,
                                 (const char *[]){"items", "subtotals", "markups", COMPUTED, NULL});
    p->direct_cost.is_unknown = value_length(view_list(draft, SPAN("items"))) == 0;
    put_priced(p, draft, SPAN("items"), price_item);
    put_priced(p, draft, SPAN("subtotals"), price_subtotal);
    name_base(p, SPAN(DIRECT_COST), p->direct_cost);
    p->total = p->direct_cost;
    p->total.is_unknown |= !value_is(value_get(draft, SPAN("markups")), VALUE_LIST);
    put_priced(p, draft, SPAN("markups"), price_markup);
    size_t computed = builder_open(&p->out);
    builder_put(&p->out, SPAN("unsummed"), list_unsummed(p));
    put_money(p, SPAN(DIRECT_COST), p->direct_cost);
    put_money(p, SPAN("total"), p->total);
    return view_close_copy(&p->out, draft, mark, computed);
}

bool draft_price(const value *draft, arena *pool, value *view, fault *error)
{
    pricing p = {.out.pool = pool};
    if (hash_map_init(&p.sections, &p.scratch, 0) && hash_map_init(&p.lines, &p.scratch, 0) &&
        hash_map_init(&p.bases, &p.scratch, 0))
        *view = view_draft(&p, draft);
    else
        p.out.failed = true;
    p.out.failed |= p.work.failed;
    arena_free(&p.scratch);
    buffer_free(&p.work);
    return builder_finish(&p.out, error) &&
           (!p.is_too_large || fault_set(error, TOO_MANY_DIGITS("a figure of the estimate")));
}
