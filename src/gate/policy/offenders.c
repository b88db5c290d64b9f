#include "gate/policy/offenders.h"

#include "model/id.h"

void lister_start_rule(offender_lister *self, const policy_rule *rule, expr_inputs inputs,
                       null_free_tree *nulls_left)
{
    self->rule = rule;
    self->nulls_left = nulls_left;
    expr_run_start(&self->expressions, inputs);
}

void lister_end_rule(offender_lister *self)
{
    expr_run_free(&self->expressions);
    self->expressions = (expr_run){0};
}

void lister_free(offender_lister *self)
{
    arena_free(&self->kept);
    arena_free(&self->texts);
    buffer_free(&self->words);
}

/* Finding the document's own values */

static span offset_key(const uint32_t *offset)
{
    return (span){(const char *)offset, sizeof *offset};
}

/* Indexes by its offset each object that is an item of a list. In an export a link has the offset
 * of its task, and the task, which comes first, is kept. */
static bool index_rows(hash_map *rows, const value *holder)
{
    for (size_t i = 0; value_is_container(holder) && i < value_length(holder); i++) {
        const value *child = value_child_at(holder, i);
        if (holder->kind == VALUE_LIST && child->kind == VALUE_OBJECT) {
            const void **slot = hash_map_slot(rows, offset_key(&(uint32_t){child->offset}));
            if (!slot)
                return false;
            *slot = *slot ? *slot : child;
        }
        if (!index_rows(rows, child))
            return false;
    }
    return true;
}

/* Replaces `*row`, which may be a copy in a derived value, with the document's own. Copies keep
 * their offsets and their ids. If the document lacks the row, as it does a deleted task, `*row`
 * becomes NULL. */
static bool find_own_row(offender_lister *self, const value **row)
{
    hash_map *rows = &self->rows_by_offset;
    if (!rows->pool && !(hash_map_init(rows, &self->kept, 0) && index_rows(rows, self->document))) {
        *rows = (hash_map){0};
        return false;
    }
    const value *own = hash_map_get(rows, offset_key(&(uint32_t){(*row)->offset}));
    *row = span_equals(id_excerpt(item_id(own)), id_excerpt(item_id(*row))) ? own : NULL;
    return true;
}

static bool find_own_values(offender_lister *self, offender *entry)
{
    bool is_whole_row = entry->node == entry->row;
    if (self->nulls_left && !(null_free_find_origin(self->nulls_left, &entry->node) &&
                              null_free_find_origin(self->nulls_left, &entry->row)))
        return false;
    bool may_be_copy = self->rule->sees || self->rule->offenders;
    if (may_be_copy && entry->row->kind == VALUE_OBJECT && !find_own_row(self, &entry->row))
        return false;
    entry->node = is_whole_row || !entry->row ? entry->row : entry->node;
    return true;
}

/* Describing one offender */

static bool keep_words(offender_lister *self, span *kept)
{
    *kept = (span){arena_string(&self->texts, buffer_span(&self->words)), self->words.length};
    buffer_clear(&self->words);
    return kept->bytes && !self->words.failed;
}

/* Says why an expression has given no words. Returns false if memory ran out. */
static bool word_failure(offender_lister *self, const char *key, span *kept)
{
    const fault *error = &self->expressions.error;
    buffer_clear(&self->words);
    buffer_printf(&self->words, "the rule's `%s` could not be evaluated: %s", key, error->message);
    return error->kind != FAULT_OUT_OF_MEMORY && keep_words(self, kept);
}

static bool word_value(offender_lister *self, const blamed_item *blamed, span *kept)
{
    trail to_item = {.holder = blamed->parent};
    if (self->rule->showing &&
        !expr_fill(self->rule->showing, blamed->node, &to_item, &self->expressions, &self->words))
        return word_failure(self, "showing", kept);
    return keep_words(self, kept);
}

/* Whether the item is only a part of the row above it, as a link is of its task. Such an item has
 * no name of its own, and stands inside one that has an id. */
static bool is_part(const blamed_item *blamed)
{
    return blamed->is_nested && item_id(blamed->parent) && !item_name(blamed->node);
}

static bool describe(offender_lister *self, const blamed_item *blamed, bool is_in_document,
                     offender *entry)
{
    const value *item = blamed->node;
    const value *row = is_part(blamed) ? blamed->parent : item;
    const value *own_id = value_is_container(item) ? item_id(item) : item;
    *entry = (offender){
        .node = is_in_document ? item : NULL,
        .row = is_in_document ? row : NULL,
        .id = id_excerpt(row == item ? own_id : item_id(row)),
        .name = id_excerpt(item_name(row)),
        .part = id_excerpt(row == item ? NULL : own_id),
    };
    if (entry->node && !find_own_values(self, entry))
        return false;
    if (entry->node)
        entry->at = stream_locate(self->stream, entry->node, &self->words);
    return keep_words(self, &entry->place) && word_value(self, blamed, &entry->value);
}

/* Making the list */

static offender *start_list(offender_lister *self, size_t count, offender_list *listed)
{
    offender *each = arena_zeroed(&self->texts, count + 1, sizeof *each);
    *listed = (offender_list){each, each ? count : 0};
    return each;
}

static bool list_blamed(offender_lister *self, const blamed_item *first, offender_list *listed)
{
    size_t count = 0;
    for (const blamed_item *each = first; each; each = each->next)
        count++;
    offender *next = start_list(self, count, listed);
    for (const blamed_item *each = first; next && each; each = each->next)
        if (!describe(self, each, true, next++))
            return false;
    return next != NULL;
}

/* Makes a list whose one entry says that `offenders` could not be evaluated. An empty list would
 * claim that there are no offenders. */
static bool list_failure(offender_lister *self, offender_list *listed)
{
    offender *only = start_list(self, 1, listed);
    if (only)
        only->id = only->name = only->part = only->place = SPAN("");
    return only && word_failure(self, "offenders", &only->value);
}

static bool list_picked(offender_lister *self, const check_context *judged, offender_list *listed)
{
    const value **picked = NULL;
    size_t count = 0;
    if (!expr_entries(self->rule->offenders, judged->node, judged->where, &self->expressions,
                      &self->texts, &picked, &count))
        return list_failure(self, listed);
    bool are_in_document = self->expressions.at != NULL;
    offender *each = start_list(self, count, listed);
    for (size_t i = 0; each && i < count; i++)
        if (!describe(self, &(blamed_item){.node = picked[i], .parent = judged->node},
                      are_in_document, &each[i]))
            return false;
    return each != NULL;
}

bool lister_list(offender_lister *self, const check_context *judged, offender_list *listed)
{
    arena_reset(&self->texts);
    return self->rule->offenders ? list_picked(self, judged, listed)
                                 : list_blamed(self, judged->blamed, listed);
}

bool lister_list_note(offender_lister *self, const reading_note *note, offender_list *listed)
{
    arena_reset(&self->texts);
    offender *each = start_list(self, note->row_count, listed);
    for (size_t i = 0; each && i < note->row_count; i++) {
        const value *row = note->rows[i];
        each[i] = (offender){
            .node = row,
            .row = row,
            .id = id_excerpt(item_id(row)),
            .name = id_excerpt(item_name(row)),
            .part = SPAN(""),
            .value = span_of(note->about_each),
            .at = stream_locate(self->stream, row, &self->words),
        };
        if (!keep_words(self, &each[i].place))
            return false;
    }
    return each != NULL;
}
