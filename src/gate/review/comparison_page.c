#include "gate/review/comparison_page.h"

#include "base/pieces.h"
#include "base/system/file.h"
#include "gate/compare/comparison.h"
#include "gate/report/charts.h"
#include "gate/report/html_frame.h"
#include "gate/report/html_parts.h"
#include "gate/report/html_values.h"
#include "gate/report/markup.h"
#include "gate/report/row_fields.h"
#include "model/id.h"
#include "model/show.h"

#include <stdlib.h>

/* comparison_style.css, compiled in by scripts/embed_text.py. */
extern const unsigned char comparison_style[];

enum { UNFOLDED_ROWS = 10 };

/* The days of the earlier finish, of the half step and of the later finish. Each may be NO_DAY. */
typedef struct {
    int64_t from, halfway, to;
} move;

static move move_of(const value *slip)
{
    return (move){day_written(value_get(slip, SPAN("from"))),
                  day_written(value_get(slip, SPAN("half_step"))),
                  day_written(value_get(slip, SPAN("to")))};
}

static bool is_known(move finish)
{
    return finish.from != NO_DAY && finish.to != NO_DAY;
}

/* Whether a kind of change rewrites what was reported as done. That should never happen, so the
 * page makes it stand out. */
static bool alters_record(change_kind kind)
{
    return kind <= CHANGE_ACTUAL_BACKDATED;
}

static shown name_of(const compared_update *side)
{
    return frame_name(file_base_name(input_label(side->file)));
}

/* The top of the page */

static void add_headline(buffer *out, move finish)
{
    if (!is_known(finish)) {
        buffer_add_string(out, "The move of the finish is not known");
    } else if (finish.from == finish.to) {
        buffer_add_string(out, "The finish has not moved");
    } else {
        buffer_printf(out, "The finish %s ", finish.to > finish.from ? "slipped" : "came forward");
        markup_add_count(out, (size_t)llabs(finish.to - finish.from), "day");
    }
}

static void add_banner(buffer *out, const comparison_source *source)
{
    move finish = move_of(source->slip);
    bool needs_look = source->is_same_project || (is_known(finish) && finish.to > finish.from);
    /* The changes that alter the record are sorted first, so if there is any then the list starts
     * with one. */
    for (change_kind kind = 0; alters_record(kind); kind++)
        needs_look |= comparison_count_kind(source->changes, 0, kind) > 0;
    buffer headline = {0};
    add_headline(&headline, finish);
    frame_add_top(out, (page_top){
                           .colour = needs_look ? "warn" : "note",
                           .label = "Comparison of two updates",
                           .headline = buffer_string(&headline),
                           .subject = name_of(&source->later).text,
                           .reason = source->is_same_project
                                         ? SPAN("The project was compared with itself. Give an "
                                                "earlier file, or pick its earlier project.")
                                         : SPAN(""),
                           .style = comparison_style,
                       });
    out->failed |= headline.failed;
    buffer_free(&headline);
}

static void add_update(buffer *out, const char *caption, const compared_update *side)
{
    const value *project = value_get(side->root, SPAN("project"));
    int64_t data_date = day_written(value_get(side->root, SPAN("data_date")));
    buffer_printf(out, "<dt>%s</dt><dd>", caption);
    markup_add_string(out, name_of(side).text);
    if (value_is(project, VALUE_TEXT))
        markup_wrap(out, ", project ", span_of(value_show_bare(project).text), "");
    if (data_date != NO_DAY) {
        buffer_add_string(out, ", data date ");
        html_add_day(out, data_date);
    }
    buffer_add_string(out, "</dd>");
}

static void add_day_figure(buffer *out, const char *caption, int64_t day)
{
    figure_begin(out, caption, "");
    html_add_day_or(out, day, "Not known");
    figure_end(out);
}

static void add_figures(buffer *out, const comparison_source *source)
{
    move finish = move_of(source->slip);
    buffer_add_string(out, "<dl class=\"figures\">");
    add_day_figure(out, "Earlier finish", finish.from);
    add_day_figure(out, "Later finish", finish.to);
    if (is_known(finish))
        figure_add_slip(out, finish.to - finish.from);
    figure_add_count(out, "Changes", value_length(source->changes), "");
    buffer_add_string(out, "</dl>\n");
}

/* The move of the finish, split into progress and revision */

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* The bars share one axis, so each part starts where the one above it ends. */
static void add_bar(buffer *out, move finish, int64_t from, int64_t to)
{
    int64_t first = least(least(finish.from, finish.to), finish.halfway);
    int64_t length = -least(least(-finish.from, -finish.to), -finish.halfway) - first;
    buffer_add_string(out, "<td class=\"track\">");
    if (from != to && length) {
        buffer_printf(out, "<i class=\"%s\" style=\"left:", to > from ? "warn" : "plain");
        chart_add_percent(out, (least(from, to) - first) * WHOLE / length);
        buffer_add_string(out, ";width:");
        chart_add_percent(out, llabs(to - from) * WHOLE / length);
        buffer_add_string(out, "\"></i>");
    }
    buffer_add_string(out, "</td>");
}

static void add_part(buffer *out, const char *caption, move finish, int64_t from, int64_t to)
{
    buffer_printf(out, "<tr><th scope=\"row\">%s</th><td><b>%s", caption, to > from ? "+" : "");
    buffer_add_string(out, to < from ? "&minus;" : "");
    markup_add_count(out, (size_t)llabs(to - from), "day");
    buffer_add_string(out, "</b> <small>to ");
    html_add_day(out, to);
    buffer_add_string(out, "</small></td>");
    add_bar(out, finish, from, to);
    buffer_add_string(out, "</tr>\n");
}

static void add_split(buffer *out, const value *slip)
{
    move finish = move_of(slip);
    buffer_add_string(out, "<h2>What moved the finish</h2>");
    if (!is_known(finish) || finish.halfway == NO_DAY) {
        buffer_add_string(out, "<p class=\"sentence\">");
        markup_add(out, value_span(value_get(slip, SPAN("message"))));
        buffer_add_string(out, ".</p>\n");
        return;
    }
    buffer_add_string(out, "<table class=\"split\"><tbody>\n");
    add_part(out, "Progress <small>the earlier plan, with the later actual dates</small>", finish,
             finish.from, finish.halfway);
    add_part(out, "Revision <small>the changes to the plan</small>", finish, finish.halfway,
             finish.to);
    add_part(out, "<b>Together</b>", finish, finish.from, finish.to);
    buffer_add_string(out, "</tbody></table>\n");
}

/* The changes */

static void add_kinds(buffer *out, const value *changes)
{
    buffer_add_string(out, "<h2>Changes by kind</h2>");
    if (!value_length(changes)) {
        buffer_add_string(out, "<p>None. Ordinary progress is no change.</p>\n");
        return;
    }
    buffer_add_string(out, "<table class=\"kinds\"><tbody>\n");
    size_t first = 0;
    for (change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        size_t count = comparison_count_kind(changes, first, kind);
        first += count;
        if (!count)
            continue;
        buffer_printf(
            out, "<tr><th scope=\"row\"><a href=\"#%s\">%s</a>%s</th><td class=\"figure\">",
            change_kind_name(kind), change_kind_heading(kind),
            alters_record(kind) ? " <span class=\"badge warn\">alters the record</span>" : "");
        markup_add_number(out, count);
        buffer_add_string(out, "</td></tr>\n");
    }
    buffer_add_string(out, "</tbody></table>\n");
}

/* A change's message without the task's id and name, which have cells of their own here. */
static span words_of(const value *change)
{
    span whole = value_span(value_get(change, SPAN("message")));
    return span_after(whole, row_length_of_naming(NULL, change, whole));
}

static void add_cell(buffer *out, const value *text)
{
    buffer_add_string(out, "<td>");
    if (value_is_id(text))
        html_add_written(out, text);
    buffer_add_string(out, "</td>");
}

static void write_table(output *out, const value *changes, size_t first, size_t end)
{
    buffer *text = &out->pending;
    buffer_add_string(text, "<table class=\"changes\"><thead><tr><th>ID</th><th>Name</th>"
                            "<th>What changed</th></tr></thead><tbody>\n");
    for (size_t i = first; i < end; i++) {
        const value *change = value_item(changes, i);
        buffer_add_string(text, "<tr>");
        add_cell(text, value_get(change, SPAN("id")));
        add_cell(text, value_get(change, SPAN("name")));
        buffer_add_string(text, "<td class=\"sentence\">");
        markup_add(text, words_of(change));
        buffer_add_string(text, "</td></tr>\n");
        output_flush_if_full(out);
    }
    buffer_add_string(text, "</tbody></table>\n");
}

static void write_kind(output *out, const value *changes, size_t first, size_t count,
                       change_kind kind)
{
    buffer *text = &out->pending;
    size_t unfolded = count > (size_t)2 * UNFOLDED_ROWS ? UNFOLDED_ROWS : count;
    buffer_printf(text, "<article id=\"%s\" class=\"%s\"><header><h2>%s (", change_kind_name(kind),
                  alters_record(kind) ? "warn" : "note", change_kind_heading(kind));
    markup_add_number(text, count);
    buffer_add_string(text, ")</h2></header>");
    write_table(out, changes, first, first + unfolded);
    if (unfolded < count) {
        fold_begin_more(text, count - unfolded, "change");
        write_table(out, changes, first + unfolded, first + count);
        fold_end(text);
    }
    buffer_add_string(text, "</article>\n");
}

/* The whole page */

static void add_closing(buffer *out)
{
    buffer_add_string(out, "</main><footer>Made by vetbox " VETBOX_VERSION ". A comparison judges "
                           "nothing; <code>builtin:schedule_review</code> gives a verdict and a "
                           "trace.</footer></body></html>\n");
}

void comparison_write_page(output *out, const comparison_source *source)
{
    buffer *text = &out->pending;
    add_banner(text, source);
    add_update(text, "Earlier", &source->earlier);
    add_update(text, "Later", &source->later);
    frame_add_facts_end(text);
    buffer_add_string(text, "<div class=\"summary\">");
    add_figures(text, source);
    buffer_add_string(text, "<div>");
    add_split(text, source->slip);
    add_kinds(text, source->changes);
    buffer_add_string(text, "</div></div>\n");
    size_t first = 0;
    for (change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        size_t count = comparison_count_kind(source->changes, first, kind);
        if (count)
            write_kind(out, source->changes, first, count, kind);
        first += count;
    }
    buffer_add_string(text, "<dl class=\"hashes\">");
    frame_add_hash(text, "Earlier SHA-256", digest_of(input_bytes(source->earlier.file)).hex);
    frame_add_hash(text, "Later SHA-256", digest_of(input_bytes(source->later.file)).hex);
    buffer_add_string(text, "</dl>\n");
    add_closing(text);
}

void comparison_add_error_page(buffer *out, const char *name, const fault *error)
{
    frame_add_top(out, (page_top){.colour = "error",
                                  .label = "Comparison of two updates",
                                  .headline = "Could not be compared",
                                  .subject = frame_name(name).text});
    frame_add_fact(out, "Why", span_of(error->message));
    frame_add_facts_end(out);
    add_closing(out);
}
