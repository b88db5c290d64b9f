#include "gate/report/rows.h"

#include "gate/report/html_parts.h"
#include "gate/report/html_rules.h"
#include "gate/report/markup.h"
#include "gate/report/row_fields.h"
#include "model/id.h"

/* A finding or an offender whose row is still to be found. */
typedef struct {
    row_mark mark;
    blamed_value blamed;
    kept_finding *to_describe; /* may be NULL */
    const page_row **found;    /* where to store the row once it is found; may be NULL */
    bool is_about_row, is_placed;
} row_note;

typedef struct note_list {
    const struct note_list *next;
    row_note *note;
} note_list;

typedef struct {
    page_row *drawn;
    row_mark *marks;
} row_record;

/* Noting */

static void file_under(row_index *rows, hash_map *map, span key, row_note *note)
{
    note_list *entry = arena_alloc(&rows->pool, sizeof *entry);
    const void **slot = entry ? hash_map_slot(map, key) : NULL;
    rows->failed |= !slot;
    if (slot) {
        *entry = (note_list){*slot, note};
        *slot = entry;
    }
}

/* A rule may judge a copy of a row, which keeps its offset and its id. */
typedef struct {
    uint32_t offset, id_hash;
} copy_key;

static copy_key copy_key_of(const value *object)
{
    return (copy_key){object->offset, hash_map_hash(id_excerpt(item_id(object)))};
}

static void file_value(row_index *rows, const value *node, bool may_be_copy, row_note *note)
{
    if (!node)
        return;
    file_under(rows, &rows->notes_by_value, hash_map_address_key(&node), note);
    if (!may_be_copy || node->kind != VALUE_OBJECT)
        return;
    copy_key key = copy_key_of(node);
    file_under(rows, &rows->notes_by_offset, (span){(const char *)&key, sizeof key}, note);
}

static row_note *start_note(row_index *rows, row_mark mark)
{
    if (!rows->is_started)
        rows->failed |= !hash_map_init(&rows->notes_by_value, &rows->pool, 0) ||
                        !hash_map_init(&rows->notes_by_offset, &rows->pool, 0) ||
                        !hash_map_init(&rows->notes_by_id, &rows->pool, 0) ||
                        !hash_map_init(&rows->by_row, &rows->pool, 0);
    rows->is_started = true;
    row_note *note = mark.group && !rows->failed ? arena_alloc(&rows->pool, sizeof *note) : NULL;
    rows->failed |= !note;
    if (note)
        *note = (row_note){mark, .is_about_row = true};
    return note;
}

static void note_offenders(row_index *rows, row_mark mark, offender_list all, kept_finding *kept)
{
    for (size_t i = 0; i < all.count; i++) {
        row_note *note = start_note(rows, mark);
        if (!note)
            return;
        note->found = kept && i < kept->kept_offender_count ? &kept->offenders[i].row : NULL;
        if (all.each[i].row)
            file_value(rows, all.each[i].row, false, note);
        else if (all.each[i].id.length)
            file_under(rows, &rows->notes_by_id, all.each[i].id, note);
    }
}

/* A warning about the whole document marks no row. It only points at its first example, which is no
 * worse than the others. */
void rows_note(row_index *rows, rule_tally *tally, const finding *item, kept_finding *kept)
{
    grade level = grade_of(item, tally->rules);
    if (level == GRADE_PASS || item->changed.file.length)
        return;
    row_mark mark = {.level = level, tally_group(tally, rule_id_of(item)), item->link};
    note_offenders(rows, mark, item->offenders, kept);
    row_note *note = item->culprit && !item->offenders.count ? start_note(rows, mark) : NULL;
    if (!note)
        return;
    bool is_whole = span_is(item->path, "$");
    note->blamed = blamed_value_of(item);
    note->to_describe = kept;
    note->found = kept ? &kept->row : NULL;
    note->is_about_row = level <= GRADE_FAIL || !is_whole;
    bool may_be_copy = mark.group->rule && mark.group->rule->sees;
    file_value(rows, item->culprit, may_be_copy && !(is_whole && item->culprit == item->node),
               note);
    file_value(rows, item->node, may_be_copy && !is_whole, note);
}

/* Settling */

static row_record *record_for(row_index *rows, rule_tally *tally, const value *row)
{
    const void **slot = hash_map_slot(&rows->by_row, hash_map_address_key(&row));
    if (slot && *slot)
        return (row_record *)*slot;
    row_record *record = slot ? arena_alloc(&rows->pool, sizeof *record) : NULL;
    page_row *drawn = record ? arena_alloc(&tally->pool, sizeof *drawn) : NULL;
    rows->failed |= !drawn;
    if (!drawn)
        return NULL;
    *drawn = (page_row){.number = ++rows->count};
    *record = (row_record){.drawn = drawn};
    *slot = record;
    return record;
}

static void place(row_index *rows, rule_tally *tally, row_note *note, const value *row)
{
    row_record *record = record_for(rows, tally, row);
    note->is_placed = true;
    if (!record)
        return;
    if (note->found)
        *note->found = record->drawn;
    note->mark.next = record->marks;
    record->marks = &note->mark;
}

typedef struct {
    row_index *rows;
    rule_tally *tally;
    const reading *document;
} row_search;

/* A value in no row, such as a total, is known by its key and counts as a row of its own. */
static void take_notes(const row_search *search, const note_list *entry, const value *row,
                       const value *key, const value *node)
{
    for (; entry; entry = entry->next) {
        row_note *note = entry->note;
        if (note->is_placed)
            continue;
        if (row && note->is_about_row) {
            place(search->rows, search->tally, note, row);
            if (note->to_describe)
                describe_row(search->tally, search->document, note->blamed, row, note->to_describe);
        } else if (!row && key && !value_is_container(node)) {
            place(search->rows, search->tally, note, node);
            if (note->to_describe)
                describe_field(search->tally, search->document, key, node, note->to_describe);
        }
    }
}

/* Walks the tree, and gives each note its row. A row is the outermost object on the way down that
 * is an item of a list. A whole sheet of a workbook is no row, so there each cell is one. */
static void walk(const row_search *search, const value *node, const value *row, const value *key)
{
    row_index *rows = search->rows;
    take_notes(search, hash_map_get(&rows->notes_by_value, hash_map_address_key(&node)), row, key,
               node);
    if (row && node->kind == VALUE_OBJECT && rows->notes_by_offset.count) {
        copy_key copy = copy_key_of(node);
        take_notes(search,
                   hash_map_get(&rows->notes_by_offset, (span){(const char *)&copy, sizeof copy}),
                   row, key, node);
    }
    for (size_t i = 0; value_is_container(node) && i < value_length(node); i++) {
        bool is_item = node->kind == VALUE_LIST;
        const value *child = value_child_at(node, i);
        bool is_row = !row && is_item && child->kind == VALUE_OBJECT &&
                      !(search->document->family == FAMILY_SHEET &&
                        value_is(value_get(child, SPAN("cells")), VALUE_LIST));
        walk(search, child, is_row ? child : row, is_item ? NULL : value_key_at(node, i));
    }
}

void rows_settle(row_index *rows, rule_tally *tally, const reading *document)
{
    if (rows->is_started && !rows->failed)
        walk(&(row_search){rows, tally, document}, &document->root, NULL, NULL);
    tally->failed |= rows->failed;
}

void rows_settle_deleted(row_index *rows, rule_tally *tally, const value *row)
{
    const note_list *entry = rows->is_started && !rows->failed
                                 ? hash_map_get(&rows->notes_by_id, id_excerpt(item_id(row)))
                                 : NULL;
    for (; entry; entry = entry->next)
        if (!entry->note->is_placed)
            place(rows, tally, entry->note, row);
    tally->failed |= rows->failed;
}

/* Showing */

static const row_record *record_of(const row_index *rows, const value *row)
{
    return rows->is_started && !rows->failed
               ? hash_map_get(&rows->by_row, hash_map_address_key(&row))
               : NULL;
}

const row_mark *rows_marks(const row_index *rows, const value *row)
{
    const row_record *record = record_of(rows, row);
    return record ? record->marks : NULL;
}

grade rows_grade(const row_index *rows, const value *row)
{
    grade worst = GRADE_PASS;
    for (const row_mark *mark = rows_marks(rows, row); mark; mark = mark->next)
        worst = mark->level < worst ? mark->level : worst;
    return worst;
}

void rows_add_anchor(buffer *out, const row_index *rows, const value *row)
{
    const row_record *record = record_of(rows, row);
    if (!record || record->drawn->is_drawn)
        return;
    record->drawn->is_drawn = true;
    buffer_printf(out, " id=\"row-%zu\"", record->drawn->number);
}

void rows_add_link(buffer *out, const page_row *row, span html)
{
    bool is_drawn = row && row->is_drawn;
    if (is_drawn)
        buffer_printf(out, "<a href=\"#row-%zu\">", row->number);
    buffer_add(out, html);
    buffer_add_string(out, is_drawn ? "</a>" : "");
}

static bool is_listed(const rule_group *const *listed, size_t count, const rule_group *group)
{
    for (size_t i = 0; i < count; i++)
        if (listed[i] == group)
            return true;
    return false;
}

/* Names the rules that have marks of one grade: all that have short names, and the first of the
 * others. Marks on links are left out, since the chart tells of those itself. */
static void add_marks_of(buffer *out, const row_mark *marks, grade level)
{
    enum { MOST_RULES = 32 };
    const rule_group *listed[MOST_RULES];
    size_t count = 0;
    size_t long_names = 0;
    for (const row_mark *mark = marks; mark && count < MOST_RULES; mark = mark->next) {
        if (mark->level != level || mark->link || is_listed(listed, count, mark->group))
            continue;
        listed[count++] = mark->group;
        if (!group_short_name(mark->group).length && long_names++)
            continue;
        if (count == 1)
            buffer_printf(out, " <small class=\"%s\">%s: ", grade_class(level), grade_label(level));
        buffer_add_string(out, count > 1 ? "; " : "");
        html_add_short_title(out, mark->group);
    }
    if (long_names > 1) {
        buffer_add_string(out, count == MOST_RULES ? ", and at least " : ", and ");
        markup_add_count(out, long_names - 1, "other");
    }
    buffer_add_string(out, count ? "</small>" : "");
}

void rows_add_marks(buffer *out, const row_index *rows, const value *row)
{
    const row_mark *marks = rows_marks(rows, row);
    for (grade level = GRADE_ERROR; marks && level < GRADE_PASS; level++)
        add_marks_of(out, marks, level);
}

void rows_clear(row_index *rows)
{
    arena_free(&rows->pool);
    *rows = (row_index){.count = rows->count};
}
