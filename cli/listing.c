/* The commands ps and log, which show the index of runs. */
#include "command.h"

#include "base/pieces.h"
#include "base/text.h"
#include "formats/json_writer.h"
#include "run/config.h"
#include "run/journal.h"
#include "run_messages.h"

#include <stdio.h>

enum { JSON, ALL };

static const option_spec ps_options[] = {
    [JSON] = {"--json", .help = "print one JSON object for each box"},
    {0},
};

static const option_spec log_options[] = {
    [JSON] = {"--json", .help = "print one JSON object for each run"},
    [ALL] = {"--all", .help = "list the runs of every project"},
    {0},
};

enum { MOST_COLUMNS = 7, MOST_COMMAND_CHARACTERS = 60 };

typedef struct {
    const char *heading;
    const char *key;
} column;

static const column ps_columns[] = {
    {"AGENT", "agent"}, {"PID", "pid"},         {"STARTED", "time"},
    {"PORTS", "ports"}, {"PROJECT", "project"}, {0},
};

static const column log_columns[] = {
    {"TIME", "time"},       {"AGENT", "agent"}, {"COMMAND", "command"}, {"STATUS", "status"},
    {"VERDICT", "verdict"}, {"TRACE", "trace"}, {"PROJECT", "project"}, {0},
};

/* A table that is being filled from the index of runs. */
typedef struct {
    const column *columns;
    size_t column_count;
    bool as_json, wants_only_lasting;
    const char *agent;   /* the one to list, or NULL for all */
    const char *current; /* the folder whose projects to list, or NULL for every project */
    buffer *out;
    buffer cells; /* each followed by a NUL, row after row */
    size_t widths[MOST_COLUMNS];
} listing;

static path_text text_of(const value *node)
{
    path_text text = {""};
    if (value_is(node, VALUE_TEXT))
        snprintf(text.text, sizeof text.text, "%.*s", (int)value_length(node), node->bytes);
    return text;
}

/* A trace beneath the current folder is shown as one would type it there. */
static void add_text(const listing *self, buffer *cell, const char *key, span text)
{
    bool is_command = strcmp(key, "command") == 0;
    span rest = text;
    if (self->current && strcmp(key, "trace") == 0 && span_take(&rest, self->current) &&
        span_take(&rest, "/"))
        text = rest;
    span kept = is_command ? text_prefix(text, MOST_COMMAND_CHARACTERS) : text;
    text_add_escaped(cell, kept);
    buffer_add_string(cell, kept.length < text.length ? "..." : "");
}

static void add_value(const listing *self, buffer *cell, const value *entry, const char *key)
{
    const value *found = value_get(entry, span_of(key));
    size_t commands;
    if (value_is(found, VALUE_TEXT) || value_is(found, VALUE_NUMBER))
        add_text(self, cell, key, value_span(found));
    else if (value_is(found, VALUE_LIST))
        for (size_t i = 0; i < value_length(found); i++)
            buffer_printf(cell, "%s%s", i ? "," : "",
                          text_show(span_of(text_of(value_item(found, i)).text)).text);
    else if (strcmp(key, "status") == 0)
        buffer_add_string(cell, "killed");
    else if (strcmp(key, "command") == 0 &&
             value_to_count(value_get(entry, SPAN("commands")), &commands))
        buffer_printf(cell, "(a lasting box, %zu command%s)", commands, commands == 1 ? "" : "s");
    else if (strcmp(key, "command") == 0)
        buffer_add_string(cell, "(a lasting box)");
}

/* Adds the cells of one run, or if `entry` is NULL the headings. */
static void add_row(listing *self, const value *entry)
{
    for (size_t i = 0; i < self->column_count; i++) {
        size_t start = self->cells.length;
        if (entry)
            add_value(self, &self->cells, entry, self->columns[i].key);
        else
            buffer_add_string(&self->cells, self->columns[i].heading);
        buffer_add_string(&self->cells, self->cells.length == start ? "-" : "");
        size_t width = text_character_count(span_after(buffer_span(&self->cells), start));
        self->widths[i] = width > self->widths[i] ? width : self->widths[i];
        buffer_add_byte(&self->cells, '\0');
    }
}

static void take_entry(void *context, const value *entry)
{
    listing *self = context;
    if ((self->wants_only_lasting && !value_is(value_get(entry, SPAN("command")), VALUE_NULL)) ||
        (self->agent && !value_is_text(value_get(entry, SPAN("agent")), self->agent)) ||
        (self->current &&
         !paths_overlap(self->current, text_of(value_get(entry, SPAN("project"))).text)))
        return;
    if (!self->as_json) {
        add_row(self, entry);
        return;
    }
    json_add_safe_value(self->out, entry);
    buffer_add_byte(self->out, '\n');
}

static void print_table(const listing *self)
{
    span rest = buffer_span(&self->cells);
    for (size_t i = 0; rest.length; i = (i + 1) % self->column_count) {
        span cell = span_take_until(&rest, '\0');
        bool is_last = i + 1 == self->column_count;
        buffer_add(self->out, cell);
        buffer_repeat(self->out, is_last ? '\n' : ' ',
                      is_last ? 1 : self->widths[i] - text_character_count(cell) + 2);
    }
    self->out->failed |= self->cells.failed;
}

/* The last column is the project, which is left out where only one is listed. */
static exit_code list(listing *self, console *io)
{
    sandbox zones;
    fault error;
    while (self->columns[self->column_count + (self->current != NULL)].key)
        self->column_count++;
    self->out = &io->out.pending;
    run_messages_sweep(io);
    if (!self->as_json)
        add_row(self, NULL);
    bool ok = config_for_state(&zones, io->environment, &error) &&
              (self->wants_only_lasting ? journal_read_present
                                        : journal_read_past)(&zones, take_entry, self, &error);
    if (ok && !self->cells.failed)
        print_table(self);
    ok = ok && (!self->cells.failed || fault_out_of_memory(&error));
    buffer_free(&self->cells);
    sandbox_free(&zones);
    return ok ? EXIT_PASS : console_fault(io, NULL, &error);
}

static exit_code run_ps(const arguments *given, console *io)
{
    return list(
        &(listing){ps_columns, .as_json = given->options[JSON] != NULL, .wants_only_lasting = true},
        io);
}

static exit_code run_log(const arguments *given, console *io)
{
    path_text current;
    fault error;
    if (!config_current_folder(&current, &error))
        return console_fault(io, NULL, &error);
    return list(&(listing){log_columns, .as_json = given->options[JSON] != NULL,
                           .agent = given->operand_count ? given->operands[0] : NULL,
                           .current = given->options[ALL] ? NULL : current.text},
                io);
}

const command ps_command = {
    .name = "ps",
    .summary = "list your lasting boxes",
    .options = ps_options,
    .details = "Lists those of every project, with the ones that Python programs and MCP servers\n"
               "keep. Sending SIGTERM to the PID stops a box as `vetbox stop` does. Times are UTC.",
    .example = "vetbox ps",
    .run = run_ps,
};

const command log_command = {
    .name = "log",
    .summary = "list past runs, with their times, verdicts and traces",
    .operand = "AGENT",
    .may_lack_operand = true,
    .options = log_options,
    .details =
        "Lists the runs and lasting boxes of the projects at, above and beneath this folder, in\n"
        "the order in which they ended. Times are UTC. The index is in\n"
        "$XDG_STATE_HOME/vetbox/runs, and is no evidence; the traces are.",
    .example = "vetbox log --all",
    .run = run_log,
};
