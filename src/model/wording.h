/* How a message speaks of a document's fields, figures, dates and rows.
 *
 * Whoever repairs JSON, YAML or TOML copies from the message into the file, so there each key and
 * value is shown as it must be written. A sheet or a schedule's export is repaired in a program
 * that shows headings, separators and days, so there the message does too.
 *
 * That is done only for a policy that asks for plain words. Any other passes NULL for `document`,
 * and gets the terse messages that released traces hold, so that those still replay word for word.
 */
#pragma once

#include "base/decimal.h"
#include "model/legend.h"
#include "model/reading.h"

/* Like `shown`, with room for two texts of a document and some words. */
typedef struct {
    char text[2 * sizeof(shown)];
} phrase;

/* Words such as "; split it", which end a message only under plain words. */
static inline const char *wording_advice(const reading *document, const char *advice)
{
    return document ? advice : "";
}

/* The field's cell, if the document was read from a sheet. `holder` is as in a legend. */
sheet_field wording_find_field(const reading *document, const value *holder, span field);

/* What to call a field: its key, or in a sheet "'Forecast'" for a column or a label, and "the total
 * of 'Forecast'". */
phrase wording_field(const reading *document, const value *holder, span field);

/* Adds "the sheet has no column headed 'Owner'", or the like for a label or a total. */
void wording_add_lack(buffer *out, const sheet_field *lacking);

/* A number such as 645,089 and an amount such as 1,204.50, with the sheet's own decimal mark. An
 * amount is rounded to cents, but a small one may be a rate or a difference, so that keeps up to
 * six places and never becomes 0.00. */
shown wording_number(const reading *document, decimal number);
shown wording_amount(const reading *document, decimal amount);

/* An amount in a table of costs, and a number anywhere else. */
shown wording_figure(const reading *document, decimal figure);

/* A number of a document or a policy, worded by one of the three functions above. In JSON it stays
 * as it is written. */
shown wording_written(const reading *document, const value *number,
                      shown (*word)(const reading *document, decimal number));

/* A date such as "1 Mar 2027 08:00". Anything but a date is shown as value_show_bare() does. */
shown wording_date(const reading *document, const value *date);
shown wording_instant(const reading *document, instant date);

/* What to call an item: "'A1050' (Erect steel frame)", or whichever of the id and the name there
 * is. A row of a sheet that has no id is "'Crane hire' (row 8)". It is empty if nothing names the
 * item. */
phrase wording_row(const reading *document, const value *item);

/* The same, with `otherwise` if nothing names the item or the words are not plain. */
phrase wording_row_or(const reading *document, const value *item, const char *otherwise);

/* How to find an item of the list called `name`: "tasks[3]", "row 12", or an activity's words. */
phrase wording_item(const reading *document, const char *name, const value *list, size_t index);
