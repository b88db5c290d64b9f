/* Dates, amounts and names as people write them, in HTML. Nothing here asks the locale, so a page
 * is the same everywhere. */
#pragma once

#include "model/reading.h"

/* "1 Mar 2027", for a day as civil.h counts them. */
void html_add_day(buffer *out, int64_t day);

/* "7 days late", "1 day early" or "None". */
void html_add_slip(buffer *out, int64_t days);

#define NO_DAY INT64_MIN

/* Adds the day, or for NO_DAY the HTML in `otherwise`. */
void html_add_day_or(buffer *out, int64_t day, const char *otherwise);

/* The day that is written in an ISO 8601 date, whatever its time and zone; or NO_DAY. */
int64_t day_written(const value *date);

/* Adds a number with separators and the digits that it has, as in 645,089 or 0.125. Here and below,
 * a sheet that has a decimal comma keeps it, as in its messages. `document` may be NULL. */
void html_add_decimal(buffer *out, const reading *document, decimal number);

/* Adds an amount with separators, rounded to cents, as in 1,204.50. */
void html_add_amount(buffer *out, const reading *document, decimal amount);

/* Adds an amount with every digit that it has, as in 1,204.505. */
void html_add_exact_amount(buffer *out, const reading *document, decimal amount);

/* Takes a date such as 2027-03-01 or 2027-03-01T08:00:00 from the start of `text`, and adds it.
 * Any fraction or zone is left in `text`. */
bool html_take_date(buffer *out, span *text);

/* A document's text or number as it is written, on one line and cut if it is very long. */
void html_add_text(buffer *out, span text);
void html_add_written(buffer *out, const value *node);

/* A key in words: "total float days" for `total_float_days`. */
void html_add_key(buffer *out, span key);

/* The value of a field, whose key tells whether a number is an amount. No digit is dropped, since
 * it may be the one at fault. */
void html_add_field_value(buffer *out, const reading *document, span key, const value *node);
