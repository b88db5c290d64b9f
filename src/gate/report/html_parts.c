#include "gate/report/html_parts.h"

#include "gate/report/html_values.h"
#include "gate/report/markup.h"

static const struct {
    const char *colour, *label, *noun;
} grades[] = {
    [GRADE_ERROR] = {"error", "Error", "error"},
    [GRADE_FAIL] = {"fail", "Fail", "failure"},
    [GRADE_WARN] = {"warn", "Warning", "warning"},
    [GRADE_NOT_ASSESSED] = {"unknown", "Not assessed", "check"},
    [GRADE_WAIVED] = {"note", "Waived", "waived finding"},
    [GRADE_NOTE] = {"note", "Note", "note"},
    [GRADE_PASS] = {"pass", "Pass", "check"},
};

const char *grade_class(grade level)
{
    return grades[level].colour;
}

const char *grade_label(grade level)
{
    return grades[level].label;
}

void html_add_grade_count(buffer *out, grade level, size_t count)
{
    markup_add_count(out, count, grades[level].noun);
    if (level == GRADE_NOT_ASSESSED || level == GRADE_PASS)
        buffer_add_string(out, level == GRADE_PASS ? " passed" : " not assessed");
}

void html_add_grade_badge(buffer *out, grade level)
{
    buffer_printf(out, "<span class=\"badge %s\">%s</span>", grades[level].colour,
                  grades[level].label);
}

void fold_begin(buffer *out, bool is_open)
{
    buffer_printf(out, "<details%s><summary>", is_open ? " open" : "");
}

void fold_begin_contents(buffer *out)
{
    buffer_add_string(out, "</summary></details><div class=\"folded\">\n");
}

void fold_end(buffer *out)
{
    buffer_add_string(out, "</div>\n");
}

void fold_begin_more(buffer *out, size_t count, const char *noun)
{
    buffer_add_string(out, "<details class=\"more\"><summary>");
    markup_add_number(out, count);
    buffer_printf(out, " more %s%s", noun, count == 1 ? "" : "s");
    fold_begin_contents(out);
}

void html_add_left_out(buffer *out, size_t count, const char *noun, const char *advice)
{
    if (!count)
        return;
    buffer_add_string(out, "<p class=\"left-out\">Not on this page: ");
    markup_add_number(out, count);
    buffer_printf(out, " more %s%s. %s</p>\n", noun, count == 1 ? "" : "s", advice);
}

void figure_begin(buffer *out, const char *label, const char *colour)
{
    buffer_printf(out, "<div class=\"%s\"><dt>%s</dt><dd>", colour, label);
}

void figure_end(buffer *out)
{
    buffer_add_string(out, "</dd></div>");
}

void figure_add_count(buffer *out, const char *label, size_t count, const char *colour)
{
    figure_begin(out, label, count ? colour : "");
    markup_add_number(out, count);
    figure_end(out);
}

void figure_add_slip(buffer *out, int64_t days)
{
    figure_begin(out, "Slip", days > 0 ? "warn" : "");
    html_add_slip(out, days);
    buffer_add_string(out, days ? " <small>in calendar days</small>" : "");
    figure_end(out);
}
