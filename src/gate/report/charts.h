/* Pictures of a document and its key figures, in HTML with no script. Each is chosen by the
 * document's shape, whatever the policy's domain, and adds nothing if that is another. */
#pragma once

#include "gate/report/rows.h"

typedef struct {
    const judged_document *judged;
    const reading *document; /* that which was judged */
    rule_tally *tally;
    row_index *rows;
    bool is_brief; /* it is one of several on the page */
    arena *scratch;

    /* For the first screen. */
    buffer *figures;
    bool has_amounts;      /* set by a document of costs */
    bool has_own_baseline; /* set by a schedule that has baseline dates, though none was given */
    bool has_overdue;      /* set by a register */
} chart_source;

/* Running out of memory marks `out` as failed. */
void chart_add_schedule(buffer *out, chart_source *source);
void chart_add_budget(buffer *out, chart_source *source);
void chart_add_audit(buffer *out, chart_source *source);

/* The totals of earned value, of a pay application and of a log of injuries. */
void figures_add_totals(chart_source *source);

/* The figure for a field of the root, which says if a rule has found that at fault. Nothing unless
 * it is a number. */
void figure_add_stated(const chart_source *source, const char *label, const value *field,
                       bool is_amount);

/* False if no line has a number in that column, or if the sum has too many digits. */
bool figure_sum(const value *lines, const char *column, decimal *sum);

/* Adds a share given in hundredths of a per cent. The C library would follow the locale. */
static inline void chart_add_percent(buffer *out, int64_t hundredths)
{
    buffer_printf(out, "%d.%02d%%", (int)(hundredths / 100), (int)(hundredths % 100));
}

enum { WHOLE = 10000 };
