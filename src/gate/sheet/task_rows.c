#include "gate/sheet/task_rows.h"

#include "base/pieces.h"
#include "gate/sheet/spelling.h"

#include <stdio.h>

value row_number_as_id(const sheet_row *row, tree_builder *out)
{
    buffer_add_string(&out->spelling, "row ");
    buffer_add_count(&out->spelling, row->number);
    return builder_spelt(out, VALUE_TEXT);
}

static span target_of(const value *link)
{
    const value *id = link->kind == VALUE_OBJECT ? value_get(link, SPAN("id")) : link;
    return value_is(id, VALUE_TEXT) ? value_span(id) : SPAN("");
}

static bool is_whole_number(span text)
{
    return span_take_while(&text, ascii_is_digit).length && text.length == 0;
}

/* Maps each line's text in the column of `rule`, or with NO_COLUMN its position, to its row.
 * Positions count from the header, empty rows too, as in MS Project. A text that stands twice means
 * no row. */
static bool index_rows(task_table *tasks, const uint8_t *roles, size_t rule, arena *pool)
{
    static const sheet_row no_row;
    const table_layout *layout = tasks->layout;
    const sheet_row *first = layout->body;
    while (first < layout->end && roles[first - layout->body] == ROW_REPEATED_HEADER)
        first++;
    uint32_t above = layout->header ? first[-1].number : 0;
    if (!hash_map_init(&tasks->rows_by_target, pool, 0))
        return false;
    for (const sheet_row *row = first; row < layout->end; row++) {
        char digits[16];
        const cell *own = layout_field_cell(layout, row, rule);
        if (roles[row - layout->body] != ROW_LINE || (rule != NO_COLUMN && !own))
            continue;
        span key = own ? cell_text(own)
                       : (span){digits,
                                (size_t)snprintf(digits, sizeof digits, "%u", row->number - above)};
        const void **slot = hash_map_slot(&tasks->rows_by_target, key);
        if (!slot)
            return false;
        *slot = *slot ? &no_row : row;
    }
    return true;
}

typedef struct {
    size_t links, numbers, found;
} link_count;

/* Counts the targets of all the links, and those that the index has. */
static bool count_links(const task_table *tasks, const uint8_t *roles, link_count *count)
{
    const table_layout *layout = tasks->layout;
    arena scratch = {0};
    tree_builder out = {.pool = &scratch};
    fault unused;
    *count = (link_count){0};
    for (const sheet_row *row = layout->body; row < layout->end; row++) {
        const cell *own = roles[row - layout->body] == ROW_LINE
                              ? layout_field_cell(layout, row, tasks->links)
                              : NULL;
        value list = {0};
        if (own)
            spelling_read_list(cell_text(own), true, NULL, &out, &list);
        for (size_t i = 0; list.kind == VALUE_LIST && i < value_length(&list); i++) {
            span target = target_of(value_item(&list, i));
            count->links++;
            count->numbers += is_whole_number(target);
            count->found += hash_map_get(&tasks->rows_by_target, target) != NULL;
        }
    }
    bool ok = builder_finish(&out, &unused);
    arena_free(&scratch);
    return ok;
}

static bool are_ids_whole_numbers(const task_table *tasks, const uint8_t *roles)
{
    const table_layout *layout = tasks->layout;
    for (const sheet_row *row = layout->body; row < layout->end; row++) {
        const cell *own = layout_field_cell(layout, row, tasks->id);
        if (own && roles[row - layout->body] == ROW_LINE && !is_whole_number(cell_text(own)))
            return false;
    }
    return true;
}

/* Decides what the links name. That is ids if all of them are ids. Otherwise bare numbers are
 * positions, unless the ids are bare numbers too, for then one that is no id is a fault. Links are
 * names only if none is an id. */
static bool choose_targets(task_table *tasks, const uint8_t *roles, arena *pool)
{
    bool has_ids = tasks->id != NO_COLUMN && tasks->layout->places[tasks->id] != NO_COLUMN;
    link_count count = {0};
    if (!(has_ids ? index_rows(tasks, roles, tasks->id, pool)
                  : hash_map_init(&tasks->rows_by_target, pool, 0)) ||
        !count_links(tasks, roles, &count))
        return false;
    bool are_numbers = count.numbers == count.links;
    if (count.found == count.links ||
        (are_numbers ? has_ids && are_ids_whole_numbers(tasks, roles) : count.found > 0) ||
        (!are_numbers && tasks->name == NO_COLUMN))
        return true;
    if (!index_rows(tasks, roles, are_numbers ? NO_COLUMN : tasks->name, pool) ||
        !count_links(tasks, roles, &count))
        return false;
    if (count.found)
        tasks->targets = are_numbers ? LINKS_BY_POSITION : LINKS_BY_NAME;
    return true;
}

/* Finds the column of durations, and whether P6 wrote the header. P6 has a row of its own names
 * such as task_code, and stars the headings of the dates that it computes. */
static void read_header(task_table *tasks)
{
    const sheet_row *header = tasks->layout->header;
    for (const cell *each = header ? header->cells : NULL;
         header && each < header->cells + header->count; each++) {
        span text = cell_text(each);
        tasks->is_of_p6 |= span_is(text, "task_code") || span_starts_with(text, SPAN("(*)"));
        if (tasks->duration_column == NO_COLUMN &&
            (spelling_has_word(text, "duration drtn dauer durata duur") ||
             span_is_among_ignoring_case(text, "days")) &&
            !spelling_has_word(text, "remaining remain actual"))
            tasks->duration_column = each->column;
    }
}

bool task_table_start(task_table *tasks, const table_layout *layout, const uint8_t *roles,
                      arena *pool, reading *result)
{
    column_rules rules = layout->mapping->kind == TABLE_TASKS ? layout->rules : (column_rules){0};
    *tasks = (task_table){layout,
                          rules_find(rules, "id"),
                          rules_find(rules, "name"),
                          rules_find(rules, "start"),
                          rules_find(rules, "end"),
                          rules_find(rules, "depends_on"),
                          .duration_column = NO_COLUMN};
    read_header(tasks);
    if (tasks->links == NO_COLUMN || layout->places[tasks->links] == NO_COLUMN)
        return true;
    if (!choose_targets(tasks, roles, pool))
        return false;
    return tasks->targets == LINKS_BY_ID ||
           reading_add_note(result, pool, NOTE_COLUMN_CHOSEN,
                            (layout->body - (layout->header != NULL))->offset,
                            "the links in column %s are no ids, and were read as %s",
                            column_name(layout->places[tasks->links]).text,
                            tasks->targets == LINKS_BY_NAME
                                ? "the names of tasks"
                                : "the numbers of rows, from 1 for the first under the header");
}

/* Whether a row is a milestone: by a duration of zero, or else by a word for one. In an export from
 * P6 that says neither, any row is one unless its type is such as "Task Dependent". */
static bool is_milestone(const task_table *tasks, const sheet_row *row)
{
    const cell *duration =
        tasks->duration_column == NO_COLUMN ? NULL : row_cell(row, tasks->duration_column).in;
    span length = duration ? cell_text(duration) : SPAN("");
    if (ascii_is_digit(span_first(length)))
        return span_is(span_take_while(&length, ascii_is_digit), "0") &&
               (!(span_take(&length, ".") || span_take(&length, ",")) ||
                span_is_among(span_take_while(&length, ascii_is_digit), "0 00"));
    bool is_task = false;
    for (const cell *each = row->cells; each < row->cells + row->count; each++) {
        if (spelling_has_word(cell_text(each), "milestone meilenstein jalon hito mijlpaal"))
            return true;
        is_task |= spelling_has_word(cell_text(each), "dependent");
    }
    return tasks->is_of_p6 && !is_task;
}

cell_place task_cell_in_place_of(const task_table *tasks, const sheet_row *row, size_t rule)
{
    size_t other = rule == tasks->start ? tasks->end
                   : rule == tasks->end ? tasks->start
                                        : NO_COLUMN;
    const cell *date = layout_field_cell(tasks->layout, row, other);
    return (cell_place){row, date && is_milestone(tasks, row) ? date : NULL};
}

static value id_of_target(const task_table *tasks, const value *link, tree_builder *out)
{
    const sheet_row *row = hash_map_get(&tasks->rows_by_target, target_of(link));
    const cell *id = row && row->count ? layout_field_cell(tasks->layout, row, tasks->id) : NULL;
    if (id)
        return builder_text(out, cell_text(id));
    if (row && row->count)
        return row_number_as_id(row, out);
    /* A position that leads nowhere gets a word before it, or it could pass for an id of an
     * outline. */
    buffer_add_string(&out->spelling, tasks->targets == LINKS_BY_POSITION ? "number " : "");
    buffer_add(&out->spelling, target_of(link));
    return builder_spelt(out, VALUE_TEXT);
}

value task_links_by_id(const task_table *tasks, value links, tree_builder *out)
{
    if (tasks->targets == LINKS_BY_ID || links.kind != VALUE_LIST)
        return links;
    size_t list = builder_open(out);
    for (size_t i = 0; i < value_length(&links); i++) {
        const value *link = value_item(&links, i);
        value id = id_of_target(tasks, link, out);
        if (link->kind == VALUE_OBJECT) {
            size_t object = builder_open(out);
            builder_put(out, SPAN("id"), id);
            builder_put_members(out, link, (const char *[]){"id", NULL});
            id = builder_close_object(out, object);
        }
        builder_add(out, id);
    }
    return builder_close_list(out, list);
}
