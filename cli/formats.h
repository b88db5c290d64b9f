/* The flags --format and --output: choosing a report's format, and writing the report to a file. */
#pragma once

#include "base/system/staged_file.h"
#include "command.h"
#include "gate/report/formats.h"

#define OUTPUT_OPTION {"--output", "FILE", .help = "write the report there, not to standard output"}

/* Sets `index` to the place, among the names that `name_at` gives, of the format that is asked for.
 * `name` is the value of --format and `json` that of --json, and either may be NULL. */
bool format_choose(const char *(*name_at)(size_t index), const char *name, const char *json,
                   size_t *index, fault *error);

/* The file that --output names. While it is open, it takes the place of standard output. A regular
 * file appears whole or not at all. */
typedef struct {
    const char *path; /* NULL if nothing is diverted */
    staged_file file;
    bool is_staged;      /* false for a device or a pipe, which is written directly */
    int standard_output; /* the descriptor to go back to */
    bool has_no_verdict; /* a terminal is told "done" in place of "pass" */
} report_file;

/* Fails if a report at `path` would replace the file `other`. Either path may be NULL. */
bool report_file_spares(const char *path, const char *other, fault *error);

/* Diverts standard output to `path`, unless that is NULL or "-". After success the caller ends with
 * report_file_close(). */
bool report_file_open(report_file *self, const char *path, console *io, fault *error);

/* Puts the report in place. Returns `code`, or EXIT_ERROR if the report could not be written. */
exit_code report_file_close(report_file *self, exit_code code, console *io);
