/* What a number in a workbook stands for, by its cell's format. */
#pragma once

#include "gate/sheet/workbook.h"

typedef enum { SHOWN_PLAIN, SHOWN_PERCENT, SHOWN_DATE, SHOWN_PADDED } number_style;

typedef struct {
    uint8_t style;
    uint8_t digits;        /* to pad to */
    bool has_percent_sign; /* as SHOWN_PERCENT has, or as mere text after the number */
    bool masks_positive, masks_negative, masks_text;
} number_format;

number_format number_format_of_code(span code);
number_format number_format_built_in(int64_t id);

/* Marks a cell that the format shows with a percent sign, or not at all. */
void number_format_apply(number_format format, cell *in);

/* Adds the cell's text, and gives its kind. Returns false if `stored` is no number. */
bool xlsx_add_number(buffer *out, span stored, number_format format, bool counts_from_1904,
                     cell_kind *kind);
