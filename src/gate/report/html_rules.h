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

/* Its description. A rule that has none, and is only code, is known by its id. */
bool group_has_title(const rule_group *group);
void html_add_title(buffer *out, const rule_group *group);

/* "Logic", of "Logic: at most 5% ...". It is empty if the description has no such start. */
span group_short_name(const rule_group *group);

/* For a row of a chart: that name, or else the start of its title. */
void html_add_short_title(buffer *out, const rule_group *group);

/* A parameter of the rule as it was written, or NULL. The group may have no rule. */
const value *group_param(const rule_group *group, const char *name);

/* "7 of 120", or "38 / 42". */
void html_add_terms(buffer *out, const finding_measure *measure);

/* What a finding says. One that lists its offenders does not name the first few again. */
void html_add_message(buffer *out, const section_source *source, const rule_group *group,
                      grade level, const kept_finding *kept);

/* Every rule with its result. */
void html_add_every_rule(buffer *out, const section_source *source);
