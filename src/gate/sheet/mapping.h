/* A policy's [input] table: how the cells of a sheet become a document. A zeroed one takes the
 * first row for the header, and every column as it is. */
#pragma once

#include "gate/expr/expr.h"

/* How the cells of a column are read. */
typedef enum {
    COLUMN_TEXT,
    COLUMN_NUMBER,
    COLUMN_DATE,
    COLUMN_BOOLEAN,
    COLUMN_LIST,
    COLUMN_LINKS,     /* a list of predecessors, as in A1020SS+2d */
    COLUMN_AS_STORED, /* whatever each cell is, for a policy that maps no column */
} column_type;

/* Stands for no column, and also for no rule or row where an index of one is wanted. */
#define NO_COLUMN SIZE_MAX

/* What stands in for an optional column that the sheet lacks. */
typedef enum {
    ABSENT_IS_NOTHING,
    ABSENT_TAKES_ROW,   /* the row's number, as in "row 12" */
    ABSENT_TAKES_WORDS, /* the column whose cells best name the rows */
} absent_column;

/* How one field is read: from a column, or from a labelled cell outside the table. */
typedef struct {
    span field;        /* its key in the document */
    const span *names; /* what it may be headed, in order of preference */
    size_t name_count;
    size_t number; /* from 1, if it is given by number and not by name */
    column_type type;
    bool is_optional;
    span no_date;       /* a word that stands for an absent date, as a dash does; may be empty */
    const span *blanks; /* further texts that stand for nothing */
    size_t blank_count;
    absent_column if_absent;
    bool is_chosen;    /* by --column, so only that heading will do */
    bool was_optional; /* until it was chosen */
    bool is_percent;   /* of a label: its value is the percentage in it or beside it */
} column_rule;

typedef struct {
    const column_rule *each;
    size_t count;
} column_rules;

/* Whether a row that has no column for this field cannot be the header. */
static inline bool rule_must_be_placed(const column_rule *rule)
{
    return !rule->is_optional || rule->if_absent == ABSENT_TAKES_WORDS;
}

static inline bool rule_holds_figures(const column_rule *rule)
{
    return rule->type == COLUMN_NUMBER || rule->type == COLUMN_DATE;
}

/* Whether it is a column of numbers or dates that must be there. */
static inline bool rule_demands_figures(const column_rule *rule)
{
    return !rule->is_optional && rule_holds_figures(rule);
}

static inline bool rules_demand_figures(column_rules rules)
{
    for (size_t i = 0; i < rules.count; i++)
        if (rule_demands_figures(&rules.each[i]))
            return true;
    return false;
}

/* The index of the rule for this field, or NO_COLUMN. */
static inline size_t rules_find_span(column_rules rules, span field)
{
    for (size_t i = 0; i < rules.count; i++)
        if (span_equals(rules.each[i].field, field))
            return i;
    return NO_COLUMN;
}

static inline size_t rules_find(column_rules rules, const char *field)
{
    return rules_find_span(rules, span_of(field));
}

/* What a table is of, which is the `kind` of [input]. Given one, the reader knows how people lay
 * such a table out. */
typedef enum { TABLE_PLAIN, TABLE_COSTS, TABLE_TASKS, TABLE_REGISTER } table_kind;

/* How a file spells its numbers, or its dates. Each has two readings: the first has a decimal point
 * or the day first, and the second a decimal comma or the month first. */
typedef enum { READING_UNSAID, READING_FIRST, READING_SECOND } stated_reading;

/* The keys of what the reader adds to a document by itself. */
#define SUBTOTALS_KEY "subtotals"
#define SUBTOTAL_SUMS_KEY "sum_above"
#define MARKUP_KEY "markup"
#define SUMMARY_KEY "summary"

/* The settings of [input], most of them under the name of their key. */
typedef struct table_mapping {
    bool has_cells; /* the document is every cell of a workbook, and nothing below applies */
    table_kind kind;
    span rows, sheet;
    char separator;
    stated_reading decimal, dates;
    column_rules columns, labels;
    const expr *skip_rows, *subtotal_rows, *total_where;
    const value *total_into; /* root fields to the columns that fill them */
    bool total_is_optional;
    const value *root;

    /* The policy, for finding out which fields it reads. It is NULL if it may read some that its
     * own text does not name, and every field is then needed. */
    const value *policy;
} table_mapping;

/* The key of the root under which the lines stand. */
static inline span mapping_rows_key(const table_mapping *mapping)
{
    return mapping->rows.length ? mapping->rows : SPAN("rows");
}

/* Whether the total's row fills a root field from this column. */
static inline bool mapping_totals(const table_mapping *mapping, span field)
{
    const value *into = mapping->total_into;
    for (size_t i = 0; into && i < value_length(into); i++)
        if (span_equals(value_span(value_member_at(into, i)), field))
            return true;
    return false;
}

/* Whether the policy may read this field. If not, a cell of it that cannot be read is no error. */
static inline bool mapping_needs(const table_mapping *mapping, span field)
{
    const value *policy = mapping->policy;
    return !policy || mapping_totals(mapping, field) ||
           value_mentions(value_get(policy, SPAN("rule")), field) ||
           value_mentions(value_get(policy, SPAN("waiver")), field) ||
           value_mentions(value_get(policy, SPAN("vars")), field);
}
