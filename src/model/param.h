/* Parameters of checks and auditors. They are declared as data, so that validation, suggestions
 * and `vetbox domains` all come from one place. */
#pragma once

#include "base/decimal.h"
#include "base/regex.h"
#include "model/equality.h"
#include "model/selector.h"

typedef enum {
    PARAM_FIELD,
    PARAM_FIELDS,
    PARAM_FIELD_OR_FIELDS,
    PARAM_NUMBER,
    PARAM_FLAG,
    PARAM_PATTERN,
    PARAM_VALUES,
    PARAM_LABELS, /* compared by their label_text() */
    PARAM_SCOPE,
    PARAM_ITEMS, /* a scope that picks lists */
    PARAM_EXPRESSION,

    /* These are left as they were given, for the check to prepare. */
    PARAM_TEXT,
    PARAM_FILE,
    PARAM_TABLE,
    PARAM_SCHEMA,
} param_type;

/* One parameter that a check or an auditor takes. A list of them ends with {0}. */
typedef struct {
    const char *name;
    param_type type;
    bool required;
    const char *fallback; /* its default, as JSON; or NULL */
} param_spec;

typedef struct {
    const selector *each;
    size_t count;
} field_list;

/* A parameter made ready for use. A check gets one for each spec, in the same order.
 * A plugin has no specs. It gets one, whose `given` is the whole table as it was written. */
typedef struct {
    const value *given; /* NULL if it was left out and has no fallback */
    union {
        selector field;
        field_list fields;
        decimal number;
        bool flag;
        const regex *pattern;
        value_map values;
        hash_map labels;
        const struct expr *expression;
        const void *prepared;
    };
} param;
