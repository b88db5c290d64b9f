#include "gate/policy/input_settings.h"

#include "base/suggest.h"
#include "formats/decode.h"
#include "gate/policy/expressions.h"
#include "gate/sheet/workbook.h"
#include "model/show.h"

static const char *const input_keys[] = {
    "encoding",      "project",   "rows", "sheet",   "separator", "decimal", "dates", "skip_rows",
    "subtotal_rows", "total_row", "root", "columns", "labels",    "cells",   "kind",  NULL,
};
static const char *const column_keys[] = {"header",  "column", "type",      "optional",
                                          "no_date", "blank",  "if_absent", NULL};
static const char *const label_keys[] = {"label", "type", "optional", "percent", NULL};
static const char *const total_keys[] = {"where", "into", "optional", NULL};
static const char *const type_names[] = {
    [COLUMN_TEXT] = "text",       [COLUMN_NUMBER] = "number", [COLUMN_DATE] = "date",
    [COLUMN_BOOLEAN] = "boolean", [COLUMN_LIST] = "list",     [COLUMN_LINKS] = "links",
    [COLUMN_AS_STORED] = NULL,
};

static bool read_name(settings_reader *in, const value *members, const char *key, span *name)
{
    return !value_get(members, span_of(key)) || settings_name(in, members, key, name);
}

static bool read_string(settings_reader *in, const value *members, const char *key,
                        const char **string)
{
    span name = {0};
    if (!read_name(in, members, key, &name))
        return false;
    *string = name.length ? arena_string(in->pool, name) : NULL;
    return *string || !name.length || fault_out_of_memory(in->error);
}

static bool read_encoding(settings_reader *in, const value *members, const char **encoding)
{
    return read_string(in, members, "encoding", encoding) &&
           (!*encoding || encoding_check(*encoding, in->error) ||
            settings_point_at(in, value_get(members, SPAN("encoding"))));
}

static bool read_separator(settings_reader *in, const value *members, char *separator)
{
    const value *given = value_get(members, SPAN("separator"));
    if (!given)
        return true;
    if (given->kind != VALUE_TEXT || value_length(given) != 1 || strchr("\"\r\n ", given->bytes[0]))
        return settings_wrong_type(in, "separator", given, "one character, as in \";\" or \"\\t\"");
    *separator = given->bytes[0];
    return true;
}

static bool read_convention(settings_reader *in, const value *members, const char *key,
                            const char *const choices[3], stated_reading *stated)
{
    size_t chosen = 0;
    if (!value_get(members, span_of(key)))
        return true;
    bool ok = settings_choice(in, members, key, choices, &chosen);
    *stated = chosen ? READING_SECOND : READING_FIRST;
    return ok;
}

/* Reads one heading or a list of them. With none given, the heading is the name of the field. A
 * number is accepted, since a year is a common heading. */
static bool read_headings(settings_reader *in, const char *key, const value *given,
                          column_rule *rule)
{
    rule->name_count = value_is(given, VALUE_LIST) ? value_length(given) : 1;
    span *names = arena_zeroed(in->pool, rule->name_count + 1, sizeof *names);
    if (!names)
        return fault_out_of_memory(in->error);
    rule->names = names;
    names[0] = rule->field;
    for (size_t i = 0; given && i < rule->name_count; i++) {
        const value *name = given->kind == VALUE_LIST ? value_item(given, i) : given;
        if ((name->kind != VALUE_TEXT && name->kind != VALUE_NUMBER) || value_is_empty(name))
            return settings_wrong_type(in, key, name, "text that is not blank, or a list of such");
        names[i] = value_span(name);
    }
    return rule->name_count || settings_fail(in, given, "%s must not be an empty list", key);
}

static bool read_place(settings_reader *in, const value *given, column_rule *rule)
{
    span letters = given->kind == VALUE_TEXT ? value_span(given) : SPAN("");
    if (column_take(&letters, &rule->number) && letters.length == 0)
        rule->number++;
    else if (!value_to_count(given, &rule->number))
        rule->number = 0;
    return (rule->number >= 1 && rule->number <= LIMIT_TABLE_COLUMNS) ||
           settings_wrong_type(in, "column", given, "a number from 1, or letters as in \"C\"");
}

static bool read_blanks(settings_reader *in, const value *written, column_rule *rule)
{
    const value *given = value_get(written, SPAN("blank"));
    column_rule listed = {0};
    if (given && !read_headings(in, "blank", given, &listed))
        return false;
    rule->blanks = listed.names;
    rule->blank_count = listed.name_count;
    return true;
}

/* Reads `if_absent`, which counts only for an optional column. A child that names its own heading
 * has dropped the inherited `optional`. */
static bool read_if_absent(settings_reader *in, const value *written, column_rule *rule)
{
    static const char *const choices[] = {"row", "words", NULL};
    size_t chosen;
    if (!value_get(written, SPAN("if_absent")))
        return true;
    if (!settings_choice(in, written, "if_absent", choices, &chosen))
        return false;
    rule->if_absent =
        rule->is_optional ? (absent_column)(ABSENT_TAKES_ROW + chosen) : ABSENT_IS_NOTHING;
    return true;
}

/* Reads the rule of one column or label. `keys` are those that it may have, and the first of them
 * gives its headings. */
static bool read_rule(settings_reader *in, const value *written, const char *const *keys,
                      column_rule *rule)
{
    size_t type = COLUMN_TEXT;
    const value *names = value_get(written, span_of(keys[0]));
    const value *place = value_get(written, SPAN("column"));
    if (!settings_check_keys(in, "it", written, keys) ||
        !settings_flag(in, written, "optional", &rule->is_optional) ||
        !settings_flag(in, written, "percent", &rule->is_percent) ||
        !read_blanks(in, written, rule) || !read_if_absent(in, written, rule) ||
        !read_name(in, written, "no_date", &rule->no_date) ||
        (value_get(written, SPAN("type")) &&
         !settings_choice(in, written, "type", type_names, &type)))
        return false;
    rule->type = (column_type)type;
    if (names && place)
        return settings_fail(in, place, "give header or column, not both");
    return place ? read_place(in, place, rule) : read_headings(in, keys[0], names, rule);
}

/* Reads [input.columns] or [input.labels]. An entry that is `false` drops an inherited rule. */
static bool read_rules(settings_reader *in, const value *members, const char *key,
                       const char *const *keys, column_rules *rules)
{
    const value *written = value_get(members, span_of(key));
    if (!value_is(written, VALUE_OBJECT))
        return !written || settings_wrong_type(in, key, written, "a table");
    if (value_length(written) > LIMIT_TABLE_COLUMNS)
        return settings_fail(in, written, "%s has more than the limit of %d entries", key,
                             LIMIT_TABLE_COLUMNS);
    column_rule *each = arena_zeroed(in->pool, value_length(written), sizeof *each);
    if (!each)
        return fault_out_of_memory(in->error);
    rules->each = each;
    for (size_t i = 0; i < value_length(written); i++) {
        if (value_member_at(written, i)->kind == VALUE_FALSE)
            continue;
        column_rule *rule = &each[rules->count++];
        rule->field = value_span(value_key_at(written, i));
        if (!read_rule(in, value_member_at(written, i), keys, rule))
            return fault_add_context(in->error, "%s.%s", key, text_show(rule->field).text);
    }
    return true;
}

/* Checks that an entry of `into` names a column. A child may have dropped that column with `false`,
 * which is no error. */
static bool check_summed_column(settings_reader *in, const value *name,
                                const value *written_columns, column_rules columns)
{
    if (name->kind != VALUE_TEXT)
        return settings_wrong_type(in, "an entry of into", name, "a key of [input.columns]");
    if (value_is(value_get(written_columns, value_span(name)), VALUE_FALSE))
        return true;
    suggestion hint = {.typed = value_span(name)};
    for (size_t i = 0; i < columns.count; i++) {
        if (span_equals(columns.each[i].field, hint.typed))
            return true;
        suggestion_offer(&hint, columns.each[i].field);
    }
    return settings_fail(in, name, "[input.columns] has no key %s%s", value_show(name).text,
                         suggestion_nearest(&hint).text);
}

static bool read_total(settings_reader *in, const value *members, table_mapping *mapping)
{
    const value *written = value_get(members, SPAN("total_row"));
    if (!written || written->kind == VALUE_FALSE)
        return true;
    const value *where = value_get(written, SPAN("where"));
    const value *into = mapping->total_into = value_get(written, SPAN("into"));
    if (!settings_check_keys(in, "it", written, total_keys))
        return false;
    if (!where)
        return settings_fail(in, written, "where is missing; add where = \"...\"");
    if (into && into->kind != VALUE_OBJECT)
        return settings_wrong_type(in, "into", into, "a table, as in { total = \"amount\" }");
    for (size_t i = 0; into && i < value_length(into); i++)
        if (!check_summed_column(in, value_member_at(into, i), value_get(members, SPAN("columns")),
                                 mapping->columns))
            return false;
    return settings_expression(in, "where", where, &mapping->total_where) &&
           settings_flag(in, written, "optional", &mapping->total_is_optional);
}

static bool read_condition(settings_reader *in, const value *members, const char *key,
                           const expr **condition)
{
    const value *written = value_get(members, span_of(key));
    return value_is(written, VALUE_FALSE) || settings_expression(in, key, written, condition);
}

/* Reads the kind of table. `false` drops a kind that is inherited. */
static bool read_kind(settings_reader *in, const value *members, table_kind *kind)
{
    static const char *const choices[] = {"costs", "tasks", "register", NULL};
    const value *written = value_get(members, SPAN("kind"));
    size_t chosen = 0;
    if (!written || written->kind == VALUE_FALSE)
        return true;
    bool ok = settings_choice(in, members, "kind", choices, &chosen);
    *kind = (table_kind)(TABLE_COSTS + chosen);
    return ok;
}

static bool read_mapping(settings_reader *in, const value *members, table_mapping *mapping)
{
    static const char *const marks[] = {".", ",", NULL};
    static const char *const orders[] = {"dmy", "mdy", NULL};
    mapping->root = value_get(members, SPAN("root"));
    if (mapping->root && mapping->root->kind != VALUE_OBJECT)
        return settings_wrong_type(in, "root", mapping->root, "a table");
    return settings_flag(in, members, "cells", &mapping->has_cells) &&
           read_kind(in, members, &mapping->kind) &&
           read_name(in, members, "rows", &mapping->rows) &&
           read_name(in, members, "sheet", &mapping->sheet) &&
           read_separator(in, members, &mapping->separator) &&
           read_convention(in, members, "decimal", marks, &mapping->decimal) &&
           read_convention(in, members, "dates", orders, &mapping->dates) &&
           read_rules(in, members, "columns", column_keys, &mapping->columns) &&
           read_rules(in, members, "labels", label_keys, &mapping->labels) &&
           read_condition(in, members, "skip_rows", &mapping->skip_rows) &&
           read_condition(in, members, "subtotal_rows", &mapping->subtotal_rows) &&
           (read_total(in, members, mapping) || fault_add_context(in->error, "total_row"));
}

bool input_settings_compile(settings_reader *in, const value *root, input_settings *result)
{
    const value *members = value_get(root, SPAN("input"));
    if (!settings_check_keys(in, "[input]", members, input_keys))
        return false;
    return (read_encoding(in, members, &result->encoding) &&
            read_string(in, members, "project", &result->project) &&
            read_mapping(in, members, &result->table)) ||
           fault_add_context(in->error, "[input]");
}
