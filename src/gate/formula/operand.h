/* The values that a formula works with, and how Excel compares them. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

typedef enum {
    OPERAND_BLANK,
    OPERAND_NUMBER,
    OPERAND_TEXT,
    OPERAND_FLAG,  /* TRUE or FALSE, as the number 1 or 0 */
    OPERAND_ERROR, /* its text is the error's name, such as #REF! */

    /* No cell holds one of the rest. */
    OPERAND_AREA,
    OPERAND_MATRIX,
    OPERAND_DEFERRED, /* an argument that is computed only if its function gives it back */
} operand_kind;

/* A rectangle of one sheet's cells. Rows and columns count from 0, and both ends are inside. */
typedef struct area {
    const struct area *next; /* the next part of a union, or of a reference across sheets */
    uint32_t sheet, top, bottom, left, right;
} area;

/* A value of any kind. It borrows what it points to, and a zeroed one is a blank. */
typedef struct {
    union {
        double number;
        const char *bytes;
        const area *area;
        const struct matrix *matrix;
        const struct formula_node *node;
    };
    uint32_t length; /* of `bytes` */
    uint8_t kind;
} operand;

/* The size of an area or a matrix. A whole column has a million rows, nearly all blank, so only the
 * first `kept_rows` are looked at. Each row after those is the same as the last of them. */
typedef struct {
    uint32_t rows, columns, kept_rows;
} extent;

/* An array of values that are in no cells, such as {1,2;3,4} or the result of A1:A9*2. */
typedef struct matrix {
    extent size;
    operand items[]; /* the kept rows, one after another */
} matrix;

#define ERROR_OPERAND(name) ((operand){.bytes = (name), sizeof(name) - 1, OPERAND_ERROR})
#define ERROR_NULL ERROR_OPERAND("#NULL!")
#define ERROR_DIVISION ERROR_OPERAND("#DIV/0!")
#define ERROR_VALUE ERROR_OPERAND("#VALUE!")
#define ERROR_REFERENCE ERROR_OPERAND("#REF!")
#define ERROR_NAME ERROR_OPERAND("#NAME?")
#define ERROR_NUMBER ERROR_OPERAND("#NUM!")
#define ERROR_ABSENT ERROR_OPERAND("#N/A")
#define ERROR_EMPTY_ARRAY ERROR_OPERAND("#CALC!")

/* The number as Excel would hold it. Infinity and NaN become #NUM!. */
operand operand_of_number(double number);

static inline operand operand_of_flag(bool flag)
{
    return (operand){.number = flag, .kind = OPERAND_FLAG};
}

/* Borrows `text`. */
static inline operand operand_of_text(span text)
{
    return (operand){.bytes = text.bytes, (uint32_t)text.length, OPERAND_TEXT};
}

static inline span operand_text(operand text)
{
    return (span){text.bytes, text.length};
}

static inline bool operand_is_error(operand any)
{
    return any.kind == OPERAND_ERROR;
}

static inline bool operand_has_items(operand any)
{
    return any.kind == OPERAND_AREA || any.kind == OPERAND_MATRIX;
}

/* Takes the name of an error from the front of `text`. Returns its place in Excel's list of them,
 * from 1, or 0 if there is none. */
size_t operand_take_error(span *text, operand *error);

/* Adds a single value as a cell of the format General shows it. */
void operand_add_shown(buffer *out, operand single);

/* Negative, zero or positive as `a` sorts before, with or after `b`. Numbers come before text and
 * text before flags, case does not matter, and a blank counts as the other's 0, "" or FALSE.
 * Neither may be an error. */
int operand_compare(operand a, operand b);

/* Adds a key that two values share only if they compare as equal and are of one kind. */
void operand_add_key(buffer *out, operand single);

/* Takes one character from the front of `text`, in the form in which its case does not matter. */
int32_t character_take_folded(span *text);
