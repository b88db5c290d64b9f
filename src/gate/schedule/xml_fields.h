/* The values in the elements of an export in XML, whether MS Project or P6 wrote it. */
#pragma once

#include "formats/xml.h"
#include "gate/schedule/export.h"

/* Each reads the text of `field`, which may be NULL. One that is absent or empty leaves the result
 * as it was. field_amount() multiplies by `unit`. */
bool field_integer(const xml_element *field, int64_t least, int64_t most, int64_t *number,
                   fault *error);
bool field_amount(const xml_element *field, int64_t unit, int64_t *amount, fault *error);
bool field_date(const xml_element *field, schedule_date *date, fault *error);
bool field_duration(const xml_element *field, int64_t *seconds, fault *error);

/* Reads the two children of `record` that have these names. */
bool field_dates(const xml_element *record, const char *start, const char *end,
                 schedule_dates *dates, fault *error);

/* Copies the text, which is empty for NULL, into `pool`. */
bool field_text(const xml_element *field, arena *pool, span *text, fault *error);

static inline bool field_flag(const xml_element *parent, const char *name)
{
    return xml_is_true(xml_child_text(parent, name));
}

/* A flag that is absent or empty is neither on nor off. */
static inline bool field_is_off(const xml_element *parent, const char *name)
{
    return xml_child_text(parent, name).length && !field_flag(parent, name);
}

/* Says "<Name> 'text' `problem`", and returns false. */
bool field_refuse(const xml_element *field, const char *problem, fault *error);

/* Refuses a record that lacks the child. */
bool field_require(const xml_element *record, const char *name, fault *error);
