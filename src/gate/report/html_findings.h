/* The findings on a page, as a card for each rule and grade, the worst first. */
#pragma once

#include "gate/report/html_rules.h"

void html_add_findings(buffer *out, const section_source *source);

/* Starts a link to the card of the rule's findings of that grade. */
void html_begin_card_link(buffer *out, const section_source *source, const rule_group *group,
                          grade level);

/* Adds "Cell D18" or "Line 7", or nothing if the finding has no such place. */
void html_add_place(buffer *out, const section_source *source, const kept_finding *kept);
