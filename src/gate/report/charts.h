/* Pictures of a document and its key figures, in HTML with no script. Each function goes by the
 * document's shape, whatever the policy's domain, and adds nothing for a document of another
 * shape. */
#pragma once

#include "gate/report/rows.h"

/* What the charts are drawn from, and what they tell the page in return. */
typedef struct {
    const judged_document *judged;
    const reading *document; /* the document that was judged */
    rule_tally *tally;
    row_index *rows;
    bool is_brief; /* it is one of several on the page */
    arena *scratch;

    /* The charts fill these in for the top of the page. */
    buffer *figures;
    bool has_amounts;      /* set by a document of costs */
    bool has_own_baseline; /* set by a schedule that has baseline dates, though none was given */
    bool has_overdue;      /* set by a register */
} chart_source;

/* Each adds a chart to `out` and key figures to the source. Running out of memory fails `out`. */
void chart_add_schedule(buffer *out, chart_source *source);
void chart_add_budget(buffer *out, chart_source *source);
void chart_add_audit(buffer *out, chart_source *source);

/* Adds the key figures of earned value, of a pay application or of a log of injuries. */
void figures_add_totals(chart_source *source);

/* Adds a number of the document's root as a key figure, which says if a rule has found it at fault.
 * It adds nothing if `field` is no number. */
void figure_add_stated(const chart_source *source, const char *label, const value *field,
                       bool is_amount);

/* Adds up a column. Returns false if no line has a number there, or if the sum has too many
 * digits. */
bool figure_sum(const value *lines, const char *column, decimal *sum);

/* Adds a share that is given in hundredths of a per cent. printf's %f would follow the locale. */
static inline void chart_add_percent(buffer *out, int64_t hundredths)
{
    buffer_printf(out, "%d.%02d%%", (int)(hundredths / 100), (int)(hundredths % 100));
}

/* 100%, in hundredths of a per cent. */
enum { WHOLE = 10000 };
