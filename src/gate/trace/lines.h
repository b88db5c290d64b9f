/* Reads a trace a line at a time, holding no more than one line and what was read with it. In a
 * large file, a second thread reads a little ahead and checks the hash of each line there, with
 * `is_sound`. */
#pragma once

#include "base/error.h"
#include "base/system/errand.h"

typedef struct {
    buffer text;
    size_t sound_bytes; /* the lines before this passed `is_sound` */
} line_block;

/* Starts zeroed but for `descriptor`, `unread` and `is_sound`. */
typedef struct {
    int descriptor;              /* it stays the caller's */
    span unread;                 /* the bytes to read if `descriptor` is negative */
    bool (*is_sound)(span line); /* it is called on the other thread */

    line_block held;
    size_t consumed;
    uint64_t total_consumed;
    bool at_end;

    errand reading;
    bool is_reading_ahead;
    line_block ahead;  /* starts with the unfinished last line of `held` */
    int ahead_failure; /* an errno value, or 0 */
} line_reader;

typedef struct {
    span text; /* without its newline; no bytes at the end of the file */
    bool has_newline;
    bool is_known_sound; /* false tells nothing: the line may not have been tried */
} file_line;

/* Reads the next line, and fails if it is longer than `limit`. The line lasts until the next call,
 * and the caller may change it and the byte after it. */
bool lines_next(line_reader *in, uint64_t limit, file_line *line, fault *error);

void lines_free(line_reader *in);
