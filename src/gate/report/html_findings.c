#include "gate/report/html_findings.h"

#include "gate/report/charts.h"
#include "gate/report/markup.h"

enum { MOST_UNFOLDED = 5 };

static const struct {
    const char *colour, *label, *noun;
} grades[] = {
    [GRADE_ERROR] = {"error", "Error", "error"},
    [GRADE_FAIL] = {"fail", "Fail", "failure"},
    [GRADE_WARN] = {"warn", "Warning", "warning"},
    [GRADE_NOT_ASSESSED] = {"note", "Not assessed", NULL},
    [GRADE_WAIVED] = {"note", "Waived", NULL},
    [GRADE_NOTE] = {"note", "Note", "note"},
    [GRADE_PASS] = {"pass", "Pass", NULL},
};

const char *grade_class(grade level)
{
    return level == GRADE_ERROR ? "fail" : grades[level].colour;
}

void html_add_grade_badge(buffer *out, grade level)
{
    buffer_printf(out, "<span class=\"badge %s\">%s</span>", grades[level].colour,
                  grades[level].label);
}

void html_add_tiles(buffer *out, const size_t *counts)
{
    static const char *const names[][2] = {
        {"Errors", "Error"},
        {"Failures", "Failure"},
        {"Warnings", "Warning"},
        {"Not assessed", "Not assessed"},
        {"Waived", "Waived"},
        {"Notes", "Note"},
        {"Checks passed", "Check passed"},
    };
    buffer_add_string(out, "<div class=\"tiles\">");
    for (grade level = GRADE_ERROR; level < GRADE_COUNT; level++) {
        if (!counts[level] && level != GRADE_FAIL && level != GRADE_WARN && level != GRADE_PASS)
            continue;
        buffer_printf(out, "<div class=\"%s\"><b>", counts[level] ? grades[level].colour : "note");
        markup_add_number(out, counts[level]);
        buffer_printf(out, "</b>%s</div>", names[level][counts[level] == 1]);
    }
    buffer_add_string(out, "</div>\n");
}

/* A tab would be shown as an escape. */
static void add_source_text(buffer *out, const char *at, const char *end)
{
    for (const char *tab; (tab = memchr(at, '\t', (size_t)(end - at))); at = tab + 1) {
        markup_add(out, span_between(at, tab));
        buffer_add_byte(out, ' ');
    }
    markup_add(out, span_between(at, end));
}

static void add_source_line(buffer *out, const source_line *line)
{
    const char *text = line->text.bytes;
    buffer_add_string(out, line->is_cut_before ? "<pre>&hellip;" : "<pre>");
    add_source_text(out, text, text + line->start);
    buffer_add_string(out, "<mark>");
    add_source_text(out, text + line->start, text + line->end);
    buffer_add_string(out, "</mark>");
    add_source_text(out, text + line->end, text + line->text.length);
    buffer_add_string(out, line->is_cut_after ? "&hellip;</pre>" : "</pre>");
}

static void add_whereabouts(buffer *out, const kept_finding *kept)
{
    buffer_add_string(out, "<p class=\"where\">");
    if (kept->row_name.length) {
        buffer_add_string(out, "<span class=\"name\">");
        buffer_add(out, kept->row_name);
        buffer_add_string(out, "</span>");
    }
    markup_wrap(out, "<span>", kept->file, "</span>");
    markup_wrap(out, "<span class=\"name\">", kept->changed.file, "</span>");
    if (kept->changed.removed_line)
        buffer_printf(out, "<span>removed from line %u</span>", kept->changed.removed_line);
    else if (kept->at.line)
        buffer_printf(out, "<span>line %u</span>", kept->at.line);
    markup_wrap(out, "<span>", kept->place, "</span>");
    if (!kept->place.length && !kept->changed.file.length && !span_is(kept->path, "$"))
        markup_wrap(out, "<code>", kept->path, "</code>");
    buffer_add_string(out, "</p>");
}

/* A line that holds only a bracket shows nothing. */
static void add_finding(buffer *out, const kept_finding *kept)
{
    buffer_add_string(out, "<li>");
    add_whereabouts(out, kept);
    markup_wrap(out, "<p>", kept->message, "</p>");
    if (kept->line.text.length > 1) {
        add_source_line(out, &kept->line);
    } else if (kept->row_fields.length) {
        buffer_add_string(out, "<dl class=\"fields\">");
        buffer_add(out, kept->row_fields);
        buffer_add_string(out, "</dl>");
    }
    buffer_add_string(out, "</li>\n");
}

static void add_list(buffer *out, const rule_group *group, grade level)
{
    size_t left_out = group_left_out(group, level);
    size_t count = 0;
    buffer_add_string(out, "<ul>");
    for (const kept_finding *kept = group->first[level]; kept; kept = kept->next) {
        if (count++ == MOST_UNFOLDED) {
            buffer_add_string(out, "</ul><details><summary>");
            markup_add_number(out, group->counts[level] - MOST_UNFOLDED);
            buffer_add_string(out, " more</summary><ul>");
        }
        add_finding(out, kept);
    }
    if (left_out) {
        buffer_add_string(out, "<li class=\"where\">Another ");
        markup_add_number(out, left_out);
        buffer_add_string(out, " are not on this page. The text and JSON reports list all.</li>");
    }
    buffer_add_string(out, count > MOST_UNFOLDED ? "</ul></details>" : "</ul>");
}

static void add_group(buffer *out, const rule_group *group, grade level)
{
    buffer_printf(out, "<article class=\"%s\"><header>", grades[level].colour);
    html_add_grade_badge(out, level);
    bool is_unmet = level <= GRADE_WARN && !span_starts_with(group->id, SPAN("INPUT-"));
    buffer_add_string(out, is_unmet ? "<h3><span>Rule:</span> " : "<h3>");
    markup_add(out, group->description.length ? group->description : group->id);
    markup_wrap(out, "</h3><span class=\"where\">", group->id, " &middot; ");
    markup_add_count(out, group->counts[level],
                     grades[level].noun ? grades[level].noun : "finding");
    buffer_add_string(out, "</span></header>");
    add_list(out, group, level);
    buffer_add_string(out, "</article>\n");
}

void html_add_findings(buffer *out, const rule_tally *tally)
{
    const char *heading = "<h2>Findings</h2>\n";
    for (grade level = GRADE_ERROR; level < GRADE_PASS; level++)
        for (const rule_group *group = tally->first; group; group = group->next)
            if (group->counts[level]) {
                buffer_add_string(out, heading);
                add_group(out, group, level);
                heading = "";
            }
}

/* A rule with one finding, such as a share, has its measure in the message. */
static void add_result(buffer *out, const rule_group *group, grade level)
{
    size_t total = group_total(group);
    const kept_finding *only = total == 1 ? group->first[level] : NULL;
    if (only && !span_equals(only->message, group->description) &&
        !(group->rule && span_equals(only->message, group->rule->when_ok))) {
        markup_wrap(out, "<small>", only->message, "</small>");
    } else if (total > 1 && group->rule) {
        buffer_add_string(out, "<small>");
        markup_add_number(out, group->counts[GRADE_PASS]);
        buffer_add_string(out, " of ");
        markup_add_count(out, total, "check");
        buffer_add_string(out, " passed</small>");
    }
}

static void add_score(buffer *out, const rule_group *group, grade level)
{
    markup_wrap(out, "<tr><th scope=\"row\">", group->id, "</th><td>");
    markup_add(out, group->description);
    add_result(out, group, level);
    buffer_add_string(out, "</td><td>");
    html_add_grade_badge(out, level);
    buffer_add_string(out, "</td></tr>\n");
}

static void add_idle_rules(buffer *out, const rule_tally *tally)
{
    size_t start = out->length;
    for (const rule_group *group = tally->first; group; group = group->next)
        if (group_grade(group) == GRADE_COUNT)
            markup_wrap(out,
                        out->length > start ? ", "
                                            : "<p class=\"lead\">Did not apply to this document: ",
                        group->id, "");
    buffer_add_string(out, out->length > start ? ".</p>\n" : "");
}

void html_add_scorecard(buffer *out, const rule_tally *tally)
{
    if (!tally->was_evaluated) {
        buffer_add_string(out, "<p class=\"lead\">No rule was checked.</p>\n");
        return;
    }
    buffer_add_string(out, "<h2>Every rule</h2><table class=\"scores\">\n");
    for (const rule_group *group = tally->first; group; group = group->next) {
        grade level = group_grade(group);
        if (level != GRADE_COUNT && (group->rule || level != GRADE_NOTE))
            add_score(out, group, level);
    }
    buffer_add_string(out, "</table>\n");
    add_idle_rules(out, tally);
}
