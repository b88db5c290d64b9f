/* --format and --output. */
#pragma once

#include "base/system/staged_file.h"
#include "command.h"
#include "gate/report/formats.h"

#define OUTPUT_OPTION {"--output", "FILE", .help = "write the report there, not to standard output"}

/* Sets `index` to the place of what --format and --json ask for among `name_at`'s names. Either
 * flag may be NULL. */
bool format_choose(const char *(*name_at)(size_t index), const char *name, const char *json,
                   size_t *index, fault *error);

/* Takes the place of standard output. A file appears whole or not at all. */
typedef struct {
    const char *path; /* NULL if nothing is diverted */
    staged_file file;
    bool is_staged; /* or else it is a device or a pipe */
    int standard_output;
    bool has_no_verdict; /* so a terminal is told only where the report is */
} report_file;

/* Refuses a report that would replace `other`. Either path may be NULL. */
bool report_file_spares(const char *path, const char *other, fault *error);

/* `path` may be NULL. After success the caller ends with report_file_close(). */
bool report_file_open(report_file *self, const char *path, console *io, fault *error);

/* Returns `code`, or EXIT_ERROR if the report could not be written. */
exit_code report_file_close(report_file *self, exit_code code, console *io);
