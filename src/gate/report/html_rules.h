/* Rules in a reader's words, never by their expressions or patterns. */
#pragma once

#include "gate/report/tally.h"

/* What the parts of one document's section are written from. */
typedef struct {
    const rule_tally *tally;
    size_t number; /* of the section, which keeps its anchors apart from those of the others */
    bool is_sheet, is_export;
    bool has_raw_amounts; /* its messages spell amounts as JSON does */
    bool is_brief;        /* it is one of several on its page, and lists less */
} section_source;

/* A group's title is its description. A rule that has none, and is only code, is known by its
 * id. */
bool group_has_title(const rule_group *group);
void html_add_title(buffer *out, const rule_group *group);

/* Returns "Logic" for the description "Logic: at most 5% ...", or nothing if it has no such
 * start. */
span group_short_name(const rule_group *group);

/* Adds that short name, or else the start of the title, for a row of a chart. */
void html_add_short_title(buffer *out, const rule_group *group);

/* A parameter of the rule as it was written, or NULL. The group may have no rule. */
const value *group_param(const rule_group *group, const char *name);

/* Adds the two terms of a measure: "7 of 120", or "38 / 42". */
void html_add_terms(buffer *out, const finding_measure *measure);

/* Adds what a finding says. One whose offenders are listed does not name the first few again. */
void html_add_message(buffer *out, const section_source *source, const rule_group *group,
                      grade level, const kept_finding *kept);

/* Adds the table of every rule with its result. */
void html_add_every_rule(buffer *out, const section_source *source);
