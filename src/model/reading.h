/* A document as a reader leaves it: the tree, where its values came from, and what to tell the
 * user about how it was read. */
#pragma once

#include "base/date.h"
#include "model/finding.h"

/* The kinds of note. Users know them by their numbers, as in INPUT-002. Those from 101 on warn, and
 * those from 201 on fail. */
typedef enum {
    NOTE_ENCODING_ASSUMED = 1,
    NOTE_LEFT_OUT,
    NOTE_COLUMN_CHOSEN,
    NOTE_COLUMN_ABSENT,
    NOTE_FORMULAS_IN_DOUBT,
    NOTE_NO_PREFIXES,
    NOTE_LOOKS_LIKE_TOTAL = 101,
    NOTE_NO_TOTAL,
    NOTE_CALENDAR_UNREADABLE,
    NOTE_NOT_IN_BASELINE,
    NOTE_OWN_BASELINE,
    NOTE_UNCHECKED_CELLS,
    NOTE_COLUMN_UNREAD,
    NOTE_ROWS_UNREAD,
    NOTE_STORED_DIFFERS = 201,
} note_kind;

#define NOTE_ID_PREFIX "INPUT"

static inline severity_level note_severity(note_kind kind)
{
    if (kind >= NOTE_STORED_DIFFERS)
        return SEVERITY_FAIL;
    return kind >= NOTE_LOOKS_LIKE_TOTAL ? SEVERITY_WARN : SEVERITY_INFO;
}

/* Something that a reader has to say about a document. It becomes a finding. */
typedef struct reading_note {
    struct reading_note *next;
    note_kind kind;
    size_t offset;
    const char *message;

    /* The rows that it sums up, as values of the document's tree, and what is wrong with each. */
    const value *const *rows;
    size_t row_count;
    const char *about_each;
} reading_note;

/* A column of a sheet that no field is read from, with the first of its cells that says something.
 * From those an auditor can tell whether it should have been read. */
typedef struct unread_column {
    const struct unread_column *next;
    value heading, sample;
} unread_column;

/* What sort of document a format holds. Rules see its name as `family`. */
typedef enum { FAMILY_TREE, FAMILY_SHEET, FAMILY_SCHEDULE } format_family;

const char *format_family_name(format_family family);

/* A document that has been read. */
typedef struct {
    value root;
    format_family family;
    value_source source;
    size_t size; /* in bytes, unpacked; a rule's allowance grows with it */
    reading_note *first_note, *last_note;
    const unread_column *unread_columns;
    const struct sheet_legend *legend; /* NULL unless it is a table from a sheet */
    struct schedule *schedule; /* what the tree was made from; NULL unless it is an export */
} reading;

/* How to read a document, as the user and the policy say. NULL is the default. */
typedef struct {
    const char *encoding;
    const char *project;
    bool may_lack_project;        /* if the file lacks `project`, all of it is read */
    const char *baseline_project; /* one of this file that is the baseline, and so is not judged */
    const struct table_mapping *mapping; /* a sheet cannot be read without one */
    errata_set *errata; /* where the reader notes those that it meets, even if it then fails */
    moment as_of;       /* the day that a formula's TODAY gives; it need not be valid */
    const char *sheet;
    const char *const *columns; /* each is FIELD=HEADING, and NULL ends them */
} read_options;

/* Adds a note about the value at `offset`. Returns false when memory runs out. */
bool reading_add_note(reading *self, arena *pool, note_kind kind, size_t offset, const char *format,
                      ...) PRINTF_LIKE(5);

/* The same for a message that was built in `text`, which this clears. */
static inline bool reading_add_built_note(reading *self, arena *pool, note_kind kind, size_t offset,
                                          buffer *text)
{
    bool ok = reading_add_note(self, pool, kind, offset, "%s", buffer_string(text));
    buffer_clear(text);
    return ok && !text->failed;
}
