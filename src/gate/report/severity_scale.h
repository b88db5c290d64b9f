/* The order of a register's severities: that of the policy's own scale, or else that of the usual
 * words and of numbers. */
#pragma once

#include "gate/policy/policy.h"

#define NO_RANK INT64_MIN

typedef struct {
    hash_map own_ranks; /* of the policy's scale, by label */
    bool is_scored;     /* that scale gives numbers, so any other number has its place among them */
    arena *pool;
    buffer *work;
} severity_scale;

/* The scale borrows `pool` and `work`. Returns false when memory runs out. */
bool scale_read(severity_scale *scale, const policy *rules, arena *pool, buffer *work);

/* Returns a rank that is higher the worse the severity is, or NO_RANK for NULL and for a severity
 * that is not on the scale. */
int64_t scale_rank(const severity_scale *scale, const value *severity);

/* What the spellings of one severity have in common. It may lie in `work`. */
span severity_label(const value *severity, buffer *work);
