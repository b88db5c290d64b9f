/* The state of the reader of diffs, and the functions that its files offer one another. */
#pragma once

#include "base/pieces.h"
#include "formats/builder.h"
#include "model/reading.h"

/* Whether paths start with a folder such as a/ or b/ that is no part of them. */
typedef enum { PREFIXES_UNKNOWN, PREFIXES_PRESENT, PREFIXES_ABSENT } prefix_style;

/* Where a line that belongs to no file stands. */
typedef enum {
    PROSE_AT_START,
    PROSE_IN_MESSAGE,
    PROSE_RIGHT_AFTER_FILE,
    PROSE_BETWEEN_FILES
} prose_place;

/* What diff_prose.c remembers of the lines that belong to no file. */
typedef struct {
    prose_place place;
    bool is_mail;
    uint32_t merge_line;   /* the line of a merge that has shown no file yet, or 0 */
    uint32_t summary_line; /* the line of the last "3 files changed", or 0 */
    size_t files_owed;     /* how many of those files have not followed it */
} prose_state;

typedef struct {
    span text;
    span line; /* the current one, without its line end */
    span rest; /* what follows that line end */
    uint32_t line_number;
    bool is_at_end;   /* there is no current line */
    bool is_line_cut; /* the input ends before the current line does */
    bool is_crlf;     /* the diff itself was saved with CRLF, whatever its files have */

    prefix_style prefixes;
    prose_state prose;
    tree_builder *out;
    buffer added, removed, context, hunks; /* the values of the current file's lists */
    buffer places;                         /* see diff_places.h */
    fault *error;
} diff_parser;

typedef enum { FILE_MODIFIED, FILE_ADDED, FILE_DELETED, FILE_RENAMED, FILE_COPIED } file_status;

/* What the lines above a file's hunks say. Text that they do not give is empty. */
typedef struct {
    file_status status;
    span path, old_path;
    span mode, old_mode;
    bool is_binary;
} file_header;

/* Moves on to the next line. */
void diff_advance(diff_parser *in);

static inline bool diff_line_starts(const diff_parser *in, const char *start)
{
    return span_starts_with(in->line, span_of(start));
}

/* The offset of the values that are made of the current line. It is that of the line's second byte,
 * so that 0 is left for the values that belong to no file. */
static inline size_t diff_offset(const diff_parser *in)
{
    return (size_t)(in->line.bytes - in->text.bytes) + 1;
}

/* Sets an error at the current line, and returns false. */
bool diff_refuse(const diff_parser *in, const char *format, ...) PRINTF_LIKE(2);

/* Returns `bytes` as valid UTF-8, in which any stray byte is read as Latin-1. */
span diff_valid_text(diff_parser *in, span bytes);

/* Each reads from a file's first line up to its first hunk, or to its end if it has none. */
bool diff_read_git_header(diff_parser *in, file_header *file);
bool diff_read_plain_header(diff_parser *in, file_header *file);

/* Reads all the hunks of a file into the parser's four lists. */
bool diff_read_hunks(diff_parser *in, const file_header *file);

/* Moves past a line that belongs to no file, or refuses it if it tells of a change. */
bool diff_pass_prose(diff_parser *in);

/* Call the first after each file, and the second after the last line. */
void diff_prose_note_file(diff_parser *in);
bool diff_prose_finish(const diff_parser *in);
