/* Small pieces that every part of a page uses. */
#pragma once

#include "gate/report/grade.h"

/* The class that colours something of this grade. */
const char *grade_class(grade level);

/* "Fail", "Warning" and so on, and "3 failures" or "1 warning". */
const char *grade_label(grade level);
void html_add_grade_count(buffer *out, grade level, size_t count);

void html_add_grade_badge(buffer *out, grade level);

/* A fold is a `details` that holds only its summary, and then what it shows and hides. The style
 * sheet does the hiding, on a screen only, and never while a link leads to something inside. Were
 * the contents in the `details`, some browsers would neither print them nor follow such a link.
 * The summary's markup goes between the first two calls, and the contents before the last. */
void fold_begin(buffer *out, bool is_open);
void fold_begin_contents(buffer *out);
void fold_end(buffer *out);

/* Does fold_begin() and fold_begin_contents(), with a summary such as "12 more findings". */
void fold_begin_more(buffer *out, size_t count, const char *noun);

/* Says that so many of `noun` are not on the page, and then `advice`. Nothing if there are none. */
void html_add_left_out(buffer *out, size_t count, const char *noun, const char *advice);

#define CSV_HAS_ALL                                                                                \
    "The spreadsheet of findings (<code>--format csv</code>) has all that is at fault."

/* A key figure of the first screen. Its value goes between the two calls. `colour` is a class, or
 * empty. */
void figure_begin(buffer *out, const char *label, const char *colour);
void figure_end(buffer *out);
void figure_add_count(buffer *out, const char *label, size_t count, const char *colour);
void figure_add_slip(buffer *out, int64_t days);
