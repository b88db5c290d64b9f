/* What a number in a workbook stands for, by its cell's format. */
#pragma once

#include "gate/sheet/workbook.h"

/* How a format shows a number. SHOWN_PADDED has leading zeros, as a code does. */
typedef enum { SHOWN_PLAIN, SHOWN_PERCENT, SHOWN_DATE, SHOWN_PADDED } number_style;

/* What matters here of a cell's format. A zeroed one is General. */
typedef struct {
    uint8_t style;
    uint8_t digits;        /* to pad to */
    bool has_percent_sign; /* as SHOWN_PERCENT has, or as mere text after the number */
    bool masks_positive, masks_negative, masks_text; /* it shows nothing of such a value */
} number_format;

/* These give the format with a code such as "0.0%", and the one that Excel knows by this id. */
number_format number_format_of_code(span code);
number_format number_format_built_in(int64_t id);

/* Marks a cell that the format shows with a percent sign, or not at all. */
void number_format_apply(number_format format, cell *in);

/* Adds the text of a cell that stores this number, and gives the cell's kind. Returns false if
 * `stored` is no number. */
bool xlsx_add_number(buffer *out, span stored, number_format format, bool counts_from_1904,
                     cell_kind *kind);
