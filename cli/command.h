/* What a subcommand is: a table of options and a function to run. Parsing, --help, the manual page
 * and the shells' completions all come from these tables. */
#pragma once

#include "base/names.h"
#include "base/system/output.h"
#include "model/registry.h"

/* The usual exit codes, in order of severity, so that the worst of several is the largest. */
enum { EXIT_PASS, EXIT_FAIL, EXIT_ERROR };

/* One of the codes above. `run`, `start` and `exec` give a boxed command's status or a STATUS_
 * code. */
typedef int exit_code;

/* One option of a subcommand. A list of these ends with {0}. */
typedef struct {
    const char *name;  /* "--policy" */
    const char *value; /* "POLICY", or NULL for a switch */
    const char *help;  /* if NULL, the choices are listed */
    const char *short_name;
    bool required;
    bool repeats;
    const char *(*choice)(size_t index); /* the allowed values; NULL after the last */
} option_spec;

enum { MOST_OPTIONS = 24 };

/* A parsed command line. */
typedef struct {
    const char *options[MOST_OPTIONS]; /* each value, by its place in the table; or NULL */
    name_list lists[MOST_OPTIONS];     /* every value of an option that repeats */
    const char *const *program;        /* the words after --, if the command runs a program */
    const char **operands;
    size_t operand_count;
    bool wants_help;
} arguments;

/* Where a subcommand prints, and what it gets from its process. */
typedef struct {
    output out;
    output err;
    const registry *known; /* the checks and auditors, with any plugins */
    char *const *environment;
} console;

/* One subcommand. */
typedef struct {
    const char *name;
    const char *summary;        /* one line, for the list of commands */
    const char *operand;        /* "DOC", or NULL if it takes none */
    bool takes_many, takes_two; /* operands; otherwise it takes one */
    bool may_lack_operand;
    bool runs_program;     /* the words after -- are a program and its arguments */
    exit_code misuse_code; /* for a line that cannot be parsed; 0 stands for EXIT_ERROR */
    const option_spec *options;
    const char *details;
    bool lists_readers; /* its help lists the input formats */
    const char *example;
    exit_code (*run)(const arguments *given, console *io);
} command;

extern const command validate_command;
extern const command replay_command;
extern const command explain_command;
extern const command brief_command;
extern const command test_command;
extern const command probe_command;
extern const command domains_command;
extern const command convert_command;
extern const command schedule_command;
extern const command compare_command;
extern const command check_command;
extern const command run_command;
extern const command start_command;
extern const command exec_command;
extern const command stop_command;
extern const command ps_command;
extern const command log_command;
extern const command diff_command;
extern const command doctor_command;
extern const command init_command;
extern const command hook_command;
extern const command mcp_command;
extern const command generate_command;

/* The subcommands of this build, in the order of --help. The list ends with NULL. */
extern const command *const all_commands[];

/* Handles a line that starts with --plugins or --session, and sets `code`. Returns false for any
 * other line. */
bool run_opening_flag(char **words, console *io, exit_code *code);

/* These add a line for standard error, and return EXIT_ERROR. `file` may be NULL. */
exit_code console_fault(console *io, const char *file, const fault *error);
exit_code console_error(console *io, const char *format, ...) PRINTF_LIKE(2);

/* Writes out both streams. Standard output goes first, so that on a terminal an error comes
 * last. */
void console_flush(console *io);

/* Writes what is left for standard error, and frees the console. */
void console_close(console *io);

bool console_has_colour(const console *io);
