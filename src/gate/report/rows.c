#include "gate/report/rows.h"

#include "gate/report/markup.h"
#include "model/show.h"

enum { MOST_FIELDS = 5 };

typedef struct {
    row_mark mark;
    const value *culprit;
    kept_finding *kept;
    bool marks_row, wants_fields, is_placed;
} row_note;

typedef struct note_list {
    const struct note_list *next;
    row_note *note;
} note_list;

static void file_under(row_index *rows, const value *node, row_note *note)
{
    if (!node)
        return;
    note_list *entry = arena_alloc(&rows->pool, sizeof *entry);
    const void **slot =
        entry ? hash_map_slot(&rows->notes_by_value, hash_map_address_key(&node)) : NULL;
    rows->failed |= !slot;
    if (slot) {
        *entry = (note_list){*slot, note};
        *slot = entry;
    }
}

/* A warning about the whole document only points at its first example, which is no worse than the
 * others. */
void rows_note(row_index *rows, rule_tally *tally, const finding *item, kept_finding *kept)
{
    grade level = grade_of(item, tally->rules);
    bool is_about_row = level <= GRADE_FAIL || !span_is(item->path, "$");
    bool marks_row = level <= GRADE_WARN;
    if (!item->culprit || item->changed.file.length || level == GRADE_PASS || !is_about_row ||
        !(kept || marks_row))
        return;
    if (!rows->is_started)
        rows->failed |= !hash_map_init(&rows->notes_by_value, &rows->pool, 0) ||
                        !hash_map_init(&rows->marks_by_row, &rows->pool, 0);
    rows->is_started = true;
    const rule_group *group = tally_group(tally, rule_id_of(item));
    row_note *note = group && !rows->failed ? arena_alloc(&rows->pool, sizeof *note) : NULL;
    rows->failed |= !note;
    if (!note)
        return;
    *note = (row_note){
        .mark = {.level = level, .rule_id = group->id, .link = item->link},
        .culprit = item->culprit,
        .kept = kept,
        .marks_row = marks_row,
        .wants_fields = item->values->places || item->culprit->kind == VALUE_OBJECT,
    };
    file_under(rows, item->culprit, note);
    file_under(rows, item->node, note);
}

static const value *name_of(const value *row)
{
    static const char *const keys[] = {"name", "title", "description"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const value *name = value_get(row, span_of(keys[i]));
        if (value_is(name, VALUE_TEXT) && !value_is_empty(name))
            return name;
    }
    return NULL;
}

void rows_add_name(buffer *out, const value *row)
{
    const value *id = source_id_of(row);
    const value *name = name_of(row);
    if (id)
        markup_wrap(out, "<b>", span_of(value_show_bare(id).text), "</b> ");
    if (name)
        markup_add_string(out, value_show_bare(name).text);
}

static void add_key(buffer *out, const value *key)
{
    shown name = value_show_bare(key);
    for (char *at = name.text; (at = strchr(at, '_'));)
        *at = ' ';
    markup_add_string(out, name.text);
}

static void add_fields(buffer *out, const value *row, const value *culprit)
{
    size_t count = 0;
    for (size_t i = 0; i < value_length(row); i++) {
        const value *member = value_member_at(row, i);
        bool is_in_name = member == source_id_of(row) || member == name_of(row);
        if (value_is_container(member) ||
            (member != culprit && (is_in_name || count++ >= MOST_FIELDS)))
            continue;
        buffer_add_string(out, member == culprit ? "<div class=\"hit\"><dt>" : "<div><dt>");
        add_key(out, value_key_at(row, i));
        buffer_add_string(out, "</dt><dd>");
        markup_add_string(out, value_show_bare(member).text);
        buffer_add_string(out, "</dd></div>");
    }
}

static void describe(rule_tally *tally, const row_note *note, const value *row)
{
    buffer html = {0};
    rows_add_name(&html, row);
    note->kept->row_name = tally_copy(tally, buffer_span(&html));
    buffer_clear(&html);
    const value *id = source_id_of(row);
    if (value_is(id, VALUE_TEXT) && span_equals(value_span(id), note->kept->place))
        note->kept->place = note->kept->path = SPAN("");
    if (note->wants_fields)
        add_fields(&html, row, note->culprit);
    note->kept->row_fields = tally_copy(tally, buffer_span(&html));
    tally->failed |= html.failed;
    buffer_free(&html);
}

static void place(row_index *rows, rule_tally *tally, row_note *note, const value *row)
{
    note->is_placed = true;
    if (note->kept)
        describe(tally, note, row);
    if (!note->marks_row)
        return;
    const void **slot = hash_map_slot(&rows->marks_by_row, hash_map_address_key(&row));
    rows->failed |= !slot;
    if (slot) {
        note->mark.next = (row_mark *)*slot;
        *slot = &note->mark;
    }
}

/* A row is the outermost object on the way that is an item of a list. */
static void walk(row_index *rows, rule_tally *tally, const value *node, const value *row)
{
    const note_list *entry =
        row ? hash_map_get(&rows->notes_by_value, hash_map_address_key(&node)) : NULL;
    for (; entry; entry = entry->next)
        if (!entry->note->is_placed)
            place(rows, tally, entry->note, row);
    for (size_t i = 0; value_is_container(node) && i < value_length(node); i++) {
        bool is_item = node->kind == VALUE_LIST;
        const value *child = value_child_at(node, i);
        walk(rows, tally, child, !row && is_item && child->kind == VALUE_OBJECT ? child : row);
    }
}

void rows_settle(row_index *rows, rule_tally *tally, const value *root)
{
    if (rows->is_started && !rows->failed)
        walk(rows, tally, root, NULL);
    tally->failed |= rows->failed;
}

const row_mark *rows_marks(const row_index *rows, const value *row)
{
    return rows->is_started && !rows->failed
               ? hash_map_get(&rows->marks_by_row, hash_map_address_key(&row))
               : NULL;
}

grade rows_grade(const row_index *rows, const value *row)
{
    grade worst = GRADE_PASS;
    for (const row_mark *mark = rows_marks(rows, row); mark; mark = mark->next)
        worst = mark->level < worst ? mark->level : worst;
    return worst;
}

void rows_clear(row_index *rows)
{
    arena_free(&rows->pool);
    *rows = (row_index){0};
}
