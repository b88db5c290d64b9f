/* The findings of an audit or a register of actions, worst first on its own scale of severities. */
#pragma once

#include "gate/policy/policy.h"
#include "gate/report/html_values.h"

/* One finding of the register. Each of its values but `row` may be NULL. */
typedef struct {
    const value *row, *severity, *status, *owner, *due;
    span label;      /* the severity, in the one spelling that "High" and "HIGH" share */
    int64_t rank;    /* higher is worse */
    int64_t due_day; /* NO_DAY if it has none. If it can be read in two ways, the later. */
    bool is_due_unsure, is_closed, is_overdue;
} register_entry;

typedef struct {
    register_entry *entries;
    size_t count;
    int64_t today;     /* the day against which an action is overdue, or NO_DAY */
    bool is_audit_day; /* that day is the audit's own, since no other was given */
    bool has_owners, has_due_dates;
} action_register;

/* Reads the register, which is empty unless the document has findings with a severity. Returns
 * false when memory runs out. */
bool register_read(action_register *self, const judged_document *judged, const policy *rules,
                   arena *pool);

/* Returns the row's first member that is not empty under the space-separated `keys`, or NULL. */
const value *register_member(const value *row, const char *keys);
