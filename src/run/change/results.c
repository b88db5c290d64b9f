#include "run/change/results.h"

#include "base/pieces.h"
#include "base/text.h"
#include "box/zones/places.h"
#include "formats/json_writer.h"
#include "run/change/scripts.h"

/* How much of the end of a command's output the agent gets. */
enum { QUOTED_BYTES = 4000 };

bool verification_names_report(const verification *self)
{
    const verify_settings *command = self->command;
    for (size_t i = 0; i < command->command.count; i++)
        if (strstr(command->command.each[i], JUNIT_VARIABLE))
            return true;
    return command->command_line && strstr(command->command_line, JUNIT_VARIABLE);
}

static bool is_hidden(const verification *self)
{
    return self->command->reveal.count > 0;
}

/* Returns true, and words `problem`, if a report is unreadable, or is absent where one is due. A
 * runner that is made to exit early leaves the status 0 and no report. */
static bool find_problem(const verification *self, fault *problem)
{
    const trial *unread = self->after.report == REPORT_UNREADABLE ? &self->after : &self->before;
    if (unread->report == REPORT_UNREADABLE) {
        fault cause = unread->cause;
        fault_drop_borrowed(&cause);
        return !fault_set(problem, "its report of tests%s cannot be read%s%s",
                          unread == &self->before ? " on the base" : "",
                          is_hidden(self) ? "" : ": ", is_hidden(self) ? "" : cause.message);
    }
    if (self->after.report == REPORT_READ || self->after.status != 0 ||
        (self->before.report == REPORT_ABSENT && !verification_names_report(self)))
        return false;
    return !fault_set(problem,
                      "it ended with status 0, but wrote no report of tests to $" JUNIT_VARIABLE);
}

static const char *status_of(const trial *run, const char *id)
{
    return run->report == REPORT_READ ? hash_map_get(&run->statuses, span_of(id)) : NULL;
}

static void add_member(buffer *out, const char *key, const char *text)
{
    buffer_printf(out, "\"%s\":", key);
    if (text)
        json_add_safe_text(out, span_of(text));
    else
        buffer_add_string(out, "null");
}

static void add_comma_in_list(buffer *out)
{
    if (out->length && out->bytes[out->length - 1] != '[')
        buffer_add_byte(out, ',');
}

static void add_test(buffer *out, const verification *self, const char *id)
{
    add_comma_in_list(out);
    buffer_add_byte(out, '{');
    add_member(out, "id", id);
    buffer_add_byte(out, ',');
    add_member(out, "before", status_of(&self->before, id));
    buffer_add_byte(out, ',');
    add_member(out, "after", status_of(&self->after, id));
    buffer_add_byte(out, '}');
}

/* With no report after the change, the status or the problem says all that is known. */
static void add_tests(buffer *out, const verification *self)
{
    if (self->after.report != REPORT_READ)
        return;
    for (size_t i = 0; i < self->after.ids.count; i++)
        add_test(out, self, self->after.ids.each[i]);
    for (size_t i = 0; self->before.report == REPORT_READ && i < self->before.ids.count; i++)
        if (!status_of(&self->after, self->before.ids.each[i]))
            add_test(out, self, self->before.ids.each[i]);
}

static void add_verification(buffer *out, const verification *self, const name_list *paths,
                             bool for_agent)
{
    fault problem;
    buffer_add_byte(out, '{');
    add_member(out, "name", self->command->name);
    buffer_printf(out, ",\"status\":%d,\"status_before\":", self->after.status);
    if (self->before.has_run && !(for_agent && is_hidden(self)))
        buffer_printf(out, "%d,", self->before.status);
    else
        buffer_add_string(out, "null,");
    add_member(out, "problem", find_problem(self, &problem) ? problem.message : NULL);
    buffer_add_string(out, ",\"scripts\":[");
    for (size_t i = 0; i < paths->count; i++) {
        if (!scripts_lead_to(&self->scripts, paths->each[i]))
            continue;
        add_comma_in_list(out);
        json_add_safe_text(out, span_of(paths->each[i]));
    }
    buffer_printf(out, "],\"hidden\":%s,\"tests\":[", is_hidden(self) ? "true" : "false");
    if (!(for_agent && is_hidden(self)))
        add_tests(out, self);
    buffer_add_string(out, "]}");
}

void results_add_document(buffer *out, const workspace *space, const gathered_change *change,
                          const verification *each, bool for_agent)
{
    buffer_printf(out, "{\"base\":\"%s\",\"tree\":\"%s\",", space->users.base, change->tree);
    add_member(out, "branch", space->users.branch);
    buffer_add_string(out, ",\"verify\":[");
    for (size_t i = 0; i < space->reach->agent->change->verify_count; i++) {
        add_comma_in_list(out);
        add_verification(out, &each[i], &change->paths, for_agent);
    }
    buffer_add_string(out, "]}\n");
    buffer_add(out, buffer_span(&change->diff));
}

/* The length of the code for a colour at the start of `text`, or 0. Some runners print those even
 * into a pipe. */
static size_t colour_length(span text)
{
    size_t length = 2;
    if (!span_starts_with(text, SPAN("\x1b[")))
        return 0;
    while (length < text.length &&
           (ascii_is_digit(text.bytes[length]) || text.bytes[length] == ';'))
        length++;
    return length < text.length && text.bytes[length] == 'm' ? length + 1 : 0;
}

static void add_plain_line(buffer *out, span line)
{
    buffer plain = {0};
    for (size_t at = 0; at < line.length;) {
        size_t colour = colour_length((span){line.bytes + at, line.length - at});
        if (!colour)
            buffer_add(&plain, line.bytes[at] == '\t' ? SPAN("    ") : (span){line.bytes + at, 1});
        at += colour ? colour : 1;
    }
    buffer_add_string(out, "    ");
    text_add_escaped(out, buffer_span(&plain));
    buffer_add_byte(out, '\n');
    out->failed |= plain.failed;
    buffer_free(&plain);
}

static void add_end_of(buffer *out, span printed)
{
    printed = text_trimmed(printed);
    if (printed.length > QUOTED_BYTES)
        printed = span_after(printed, printed.length - QUOTED_BYTES);
    while (printed.length)
        add_plain_line(out, span_take_line(&printed));
}

void results_add_feedback(buffer *out, const verification *self)
{
    const trial *run = &self->after;
    shown name = text_quote(span_of(self->command->name));
    fault problem;
    if (is_hidden(self)) {
        buffer_printf(out, "\nThe command %s runs hidden tests. It ended with status %d", name.text,
                      run->status);
        if (run->report == REPORT_READ)
            buffer_printf(out, ", and %zu of its tests failed", run->failed_count);
        buffer_add_string(out, ".\n");
    } else if ((run->status != 0 || run->failed_count || find_problem(self, &problem)) &&
               !text_is_blank(buffer_span(&run->transcript))) {
        buffer_printf(out, "\nThe end of what the command %s printed:\n\n", name.text);
        add_end_of(out, buffer_span(&run->transcript));
    }
}
