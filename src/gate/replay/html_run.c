#include "gate/replay/html_run.h"

#include "gate/report/html_frame.h"
#include "gate/report/markup.h"
#include "model/show.h"

#include <stdio.h>

enum { MOST_CHARACTERS = 600, MOST_WORDS = 60 };

static void add_value(buffer *out, const value *node)
{
    if (!node || value_is_container(node) || node->kind < VALUE_NUMBER) {
        buffer_add_string(out, "?");
        return;
    }
    span kept = text_prefix(value_span(node), MOST_CHARACTERS);
    markup_add(out, kept);
    buffer_add_string(out, kept.length < value_length(node) ? "&hellip;" : "");
}

static void add_member(buffer *out, const char *before, const value *record, const char *key)
{
    buffer_add_string(out, before);
    add_value(out, value_get(record, span_of(key)));
}

static void add_words(buffer *out, const value *list, const char *separator)
{
    for (size_t i = 0; value_is(list, VALUE_LIST) && i < value_length(list); i++) {
        buffer_add_string(out, i ? separator : "");
        if (i == MOST_WORDS) {
            buffer_add_string(out, "&hellip;");
            return;
        }
        add_value(out, value_item(list, i));
    }
}

static void add_network(buffer *out, const value *network)
{
    buffer_add_string(out, "<dt>Network</dt><dd>");
    if (value_is_text(network, "none") || value_is_text(network, "host"))
        buffer_add_string(out, value_is_text(network, "none") ? "None" : "Not restricted");
    add_words(out, network, ", ");
    buffer_add_string(out, "</dd>");
}

static void add_doors(buffer *out, const value *plan)
{
    const value *secrets = value_get(plan, SPAN("secrets"));
    for (size_t i = 0; value_is(secrets, VALUE_LIST) && i < value_length(secrets); i++) {
        add_member(out, "<dt>Could use a key for</dt><dd>", value_item(secrets, i), "host");
        buffer_add_string(out, ": ");
        add_words(out, value_get(value_item(secrets, i), SPAN("allow")), ", ");
        buffer_add_string(out, "</dd>");
    }
    if (value_get(plan, SPAN("ports"))) {
        buffer_add_string(out, "<dt>Published ports</dt><dd>");
        add_words(out, value_get(plan, SPAN("ports")), ", ");
        buffer_add_string(out, "</dd>");
    }
}

static void add_writable(buffer *out, const value *paths)
{
    const char *before = "<dt>Could write in</dt><dd>";
    size_t start = out->length;
    for (size_t i = 0; value_is(paths, VALUE_LIST) && i < value_length(paths); i++)
        if (value_is_text(value_get(value_item(paths, i), SPAN("access")), "write")) {
            add_member(out, before, value_item(paths, i), "path");
            before = "<br>";
        }
    buffer_add_string(out, out->length > start ? "</dd>" : "");
}

/* A plan is recorded again when the files on disk change, and the first says enough. */
static void take_plan(run_story *story, const value *record)
{
    if (story->title.text[0])
        return;
    snprintf(story->title.text, sizeof story->title.text, "A run of the agent %.400s",
             value_show_bare(value_get(record, SPAN("agent"))).text);
    story->is_gated = !value_is_empty(value_get(record, SPAN("outputs")));
    if (value_get(record, SPAN("private_copy"))) {
        add_member(&story->setting, "<dt>Worked in</dt><dd>A private copy of ", record,
                   "private_copy");
        buffer_add_string(&story->setting, "</dd>");
    }
    add_writable(&story->setting, value_get(record, SPAN("paths")));
    add_network(&story->setting, value_get(record, SPAN("network")));
    add_doors(&story->setting, record);
    const value *gaps = value_get(record, SPAN("gaps"));
    if (!value_is_empty(gaps)) {
        buffer_add_string(&story->setting, "<dt>Gaps in the box</dt><dd>");
        add_words(&story->setting, gaps, "<br>");
        buffer_add_string(&story->setting, "</dd>");
    }
}

static void start_attempt(run_story *story)
{
    buffer_add_string(&story->steps, story->attempt++ ? "</ul></article>\n" : "");
    buffer_add_string(&story->steps, "<article class=\"note\"><header><h3>");
    if (story->is_gated)
        buffer_printf(&story->steps, "Attempt %zu", story->attempt);
    else
        buffer_add_string(&story->steps, "The run");
    buffer_add_string(&story->steps, "</h3></header><ul>");
    story->was_judged = false;
}

static void add_step(buffer *out, const char *colour, const char *label)
{
    buffer_printf(out, "<li class=\"step\"><span class=\"badge %s\">%s</span><div>", colour, label);
}

static void take_command(run_story *story, const value *record)
{
    const value *verify = value_get(record, SPAN("verify"));
    if (!story->attempt || (story->was_judged && !verify))
        start_attempt(story);
    story->is_on_base = verify && value_is_text(value_get(record, SPAN("on")), "base");
    if (value_get(record, SPAN("lasting")) && value_is_empty(value_get(record, SPAN("argv")))) {
        add_step(&story->steps, "note", "Idle");
        buffer_add_string(&story->steps, "No command ran until the box was stopped</div></li>\n");
        return;
    }
    add_step(&story->steps, "note", verify ? "Verify" : "Ran");
    if (verify) {
        add_member(&story->steps, "<b>", record, "verify");
        add_member(&story->steps, "</b> on the ", record, "on");
        buffer_add_string(&story->steps, ": ");
    }
    buffer_add_string(&story->steps, "<code>");
    add_words(&story->steps, value_get(record, SPAN("argv")), " ");
    buffer_add_string(&story->steps, "</code></div></li>\n");
}

static void take_denial(run_story *story, const value *record)
{
    add_step(&story->steps, "warn", "Denied");
    add_member(&story->steps, "", record, "access");
    add_member(&story->steps, " <code>", record, "path");
    add_member(&story->steps, "</code><small>", record, "reason");
    buffer_add_string(&story->steps, "</small></div></li>\n");
}

static void take_connection(run_story *story, const value *record)
{
    bool is_allowed = value_is(value_get(record, SPAN("allowed")), VALUE_TRUE);
    add_step(&story->steps, is_allowed ? "note" : "warn", is_allowed ? "Allowed" : "Denied");
    add_member(&story->steps, "connect to <code>", record, "host");
    add_member(&story->steps, ":", record, "port");
    add_member(&story->steps, "</code><small>", record, "reason");
    buffer_add_string(&story->steps, "</small></div></li>\n");
}

static bool is_zero(const value *node)
{
    size_t count;
    return value_to_count(node, &count) && count == 0;
}

/* Adds what is notable about a command's end, which is nothing if it ended well. */
static void take_exit(run_story *story, const value *record)
{
    buffer *out = &story->steps;
    const value *new_files = value_get(record, SPAN("new_control_files"));
    if (!is_zero(value_get(record, SPAN("unlisted_events")))) {
        add_step(out, "warn", "More");
        add_member(out, "", record, "unlisted_events");
        buffer_add_string(out, " more denials or connections were only counted</div></li>\n");
    }
    if (!value_is_empty(new_files)) {
        add_step(out, "warn", "Warning");
        buffer_add_string(out,
                          "It wrote files that git or a coding agent may obey outside the box: ");
        add_words(out, new_files, ", ");
        buffer_add_string(out, "</div></li>\n");
    }
    if (value_get(record, SPAN("memory_kills"))) {
        add_step(out, "warn", "Memory");
        add_member(out, "The box reached its limit, and ", record, "memory_kills");
        buffer_add_string(out, " of its processes were killed</div></li>\n");
    }
    if (value_get(record, SPAN("gave_up"))) {
        story->has_given_up = true;
        add_step(out, "fail", "Gave up");
        add_member(out, "The agent's reason: ", record, "gave_up");
        buffer_add_string(out, "</div></li>\n");
    }
    if (!is_zero(value_get(record, SPAN("status")))) {
        add_step(out, story->is_on_base ? "note" : "fail", "Ended");
        add_member(out, "with status ", record, "status");
        if (value_get(record, SPAN("error")))
            add_member(out, ": ", record, "error");
        buffer_add_string(out, "</div></li>\n");
    }
}

void story_add_record(run_story *story, const value *record)
{
    static const struct {
        const char *type;
        void (*take)(run_story *story, const value *record);
    } kinds[] = {
        {"plan", take_plan}, {"command", take_command},       {"denial", take_denial},
        {"exit", take_exit}, {"connection", take_connection},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (value_is_text(value_get(record, SPAN("type")), kinds[i].type))
            kinds[i].take(story, record);
}

void story_add_judged(run_story *story, html_section *section)
{
    if (!story->attempt)
        start_attempt(story);
    story->was_judged = true;
    section->attempt = story->attempt;
    buffer_add_string(&story->steps, "<li class=\"step\">");
    frame_add_verdict_badge(&story->steps, section);
    buffer_add_string(&story->steps, "<div>");
    frame_add_summary(&story->steps, section);
    buffer_add_string(&story->steps, "</div></li>\n");
}

void story_add_to(buffer *out, const run_story *story)
{
    out->failed |= story->steps.failed || story->setting.failed;
    if (!story->attempt)
        return;
    buffer_add_string(out, "<h2>What happened</h2><p class=\"lead\">Commands and denials are as "
                           "they were recorded. Only the checks can be done again.</p>\n");
    buffer_add(out, buffer_span(&story->steps));
    buffer_add_string(out, "</ul></article>\n");
}

void story_free(run_story *story)
{
    buffer_free(&story->setting);
    buffer_free(&story->steps);
}
