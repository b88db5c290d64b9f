#include "run_messages.h"

#include "box/zones/surroundings.h"
#include "gate/report/report.h"
#include "run/config.h"
#include "run/session_change.h"

/* Prints `text` with any secret taken out, and frees it. Every message passes through here, since
 * any of them may repeat what an agent chose. */
static void send(const session *run, console *io, buffer *text)
{
    surroundings_add_without_secrets(&run->next.reach, &io->err.pending, buffer_string(text));
    io->err.pending.failed |= text->failed;
    buffer_free(text);
    if (io->err.descriptor != OUTPUT_IN_MEMORY)
        output_flush(&io->err);
}

static void say(const session *run, console *io, const char *format, ...) PRINTF_LIKE(3);

static void say(const session *run, console *io, const char *format, ...)
{
    buffer raw = {0};
    va_list values;
    va_start(values, format);
    buffer_vprintf(&raw, format, values);
    va_end(values);
    buffer line = {.failed = raw.failed};
    text_add_escaped(&line, buffer_span(&raw));
    buffer_add_byte(&line, '\n');
    buffer_free(&raw);
    send(run, io, &line);
}

static void tell_of_event(const session *run, void *io, const box_event *event)
{
    if (event->answer.allowed)
        return;
    if (event->kind == EVENT_CONNECT)
        say(run, io, "vetbox: denied connect %s port %u: %s", event->subject, event->port,
            event->answer.reason);
    else
        say(run, io, "vetbox: denied %s %s (zone %s): %s", event_kind_name(event->kind),
            event->subject, zone_name(event->answer.where), event->answer.reason);
}

static void tell_of_exit(const session *run, void *io, const command_exit *ending)
{
    if (ending->unlisted)
        say(run, io, "vetbox: %zu more denials or connections are not listed", ending->unlisted);
    if (ending->memory_kills)
        say(run, io, "vetbox: " MEMORY_WAS_SPENT, run->agent->limits.total_memory_mb,
            ending->memory_kills);
    for (size_t i = 0; i < ending->new_files.count; i++)
        say(run, io,
            "warning: the agent wrote this, and git or a coding agent may obey it outside the box: "
            "%s",
            ending->new_files.each[i]);
    if (ending->gave_up)
        say(run, io, "vetbox: the agent gave up: %s", ending->gave_up);
    else if (ending->status && agent_judged_count(run->agent) && !ending->trouble)
        say(run, io, "vetbox: the command ended with status %d, so nothing was judged or %s",
            ending->status, run->change ? "committed" : "released");
}

static void tell_of_verifying(const session *run, void *io, const char *name, bool is_on_base)
{
    say(run, io, "vetbox: running %s on the %s", name, is_on_base ? "base" : "change");
}

static void tell_of_gate(const session *run, void *io)
{
    say(run, io, "vetbox: attempt %zu of %zu: %s", run->attempts_judged, run->agent->attempts,
        verdict_name(run->outcome.result));
    buffer text = {0};
    for (size_t i = 0; i < agent_judged_count(run->agent); i++) {
        const draft *judged = &run->drafts[i];
        if (judged->done.result != VERDICT_PASS || judged->done.counts.warned)
            buffer_add(&text, buffer_span(&judged->feedback));
        text.failed |= judged->feedback.failed;
    }
    send(run, io, &text);
}

run_observer run_messages_observer(console *io)
{
    return (run_observer){io, tell_of_event, tell_of_exit, tell_of_gate, tell_of_verifying};
}

void run_messages_warn_of_killed(const name_list *files, console *io)
{
    for (size_t i = 0; i < files->count; i++) {
        buffer_add_string(&io->err.pending,
                          "warning: this has changed since a run that was killed, "
                          "and git or a coding agent may obey it outside the box: ");
        text_add_escaped(&io->err.pending, span_of(files->each[i]));
        buffer_add_byte(&io->err.pending, '\n');
    }
}

void run_messages_sweep(console *io)
{
    sandbox zones;
    name_list files = {0};
    fault ignored;
    if (config_for_state(&zones, io->environment, &ignored))
        journal_sweep(&zones, &zones.pool, &files);
    run_messages_warn_of_killed(&files, io);
    sandbox_free(&zones);
}

void run_messages_open(const session *run, console *io)
{
    run_messages_warn_of_killed(&run->left_behind, io);
    if (!run->change)
        return;
    const workspace *space = &run->change->space;
    say(run, io, "vetbox: the base is %.12s, %s%s", space->users.base,
        space->users.continues_branch ? "the tip of " : "your HEAD",
        space->users.continues_branch ? space->users.branch : "");
    if (space->survey.has_uncommitted_work)
        say(run, io, "vetbox: " UNCOMMITTED_WORK);
}

/* A path beneath the current folder is shown as one would type it there. */
static const char *shorten(const session *run, const char *path)
{
    const char *current = run->setting.current.text;
    return strcmp(current, "/") != 0 && path_is_within(path_parent(path).text, current)
               ? path + strlen(current) + 1
               : path;
}

void run_messages_conclude(const session *run, const fault *error, console *io)
{
    for (size_t i = 0; i < run->agent->output_count; i++)
        if (run->drafts && run->drafts[i].is_released)
            say(run, io, "vetbox: released %s",
                shorten(run, run->drafts[i].spec->release.resolved));
    if (run->commit)
        say(run, io, "vetbox: committed %.12s to %s", run->commit, run->agent->change->branch);
    if (run->kept_trace && run->request.always_keeps_trace)
        say(run, io, "vetbox: trace %s", run->kept_trace);
    else if (run->kept_trace && agent_judged_count(run->agent))
        say(run, io, "vetbox: trace %s", shorten(run, run->kept_trace));
    buffer complaint = {0};
    if (error)
        add_complaint(&complaint, NULL, error);
    send(run, io, &complaint);
}
