/* The workflow commands of GitHub Actions, which become annotations. GitHub shows only the first
 * few of each kind, so those wait until the worst are known, and the others are plain lines. */
#include "gate/report/formats.h"

#include "base/pieces.h"
#include "base/text.h"
#include "gate/report/shortlist.h"
#include "gate/report/source.h"

enum { ERRORS, WARNINGS, NOTICES, KINDS };

static const char *const kind_names[KINDS] = {"error", "warning", "notice"};

typedef struct {
    const policy *rules;
    const input *document;
    shortlist waiting[KINDS]; /* each text is a command, a NUL, and the same as a plain line */
    buffer order;             /* the kind of each of those, as they came */
    buffer raw, safe;
} annotator;

/* Breaks up each ##[ from `from` on. GitHub's runner obeys that older form of command anywhere in a
 * line of either stream. */
static void disarm(buffer *lines, size_t from)
{
    for (size_t i = from + 2; i < lines->length; i++)
        if (memcmp(lines->bytes + i - 2, "##[", 3) == 0)
            lines->bytes[i] = '(';
}

/* Adds `raw` with the bytes in `special` percent-encoded, and empties it. No line break is left. */
static void add_encoded(buffer *out, annotator *state, const char *special)
{
    buffer_clear(&state->safe);
    text_add_escaped(&state->safe, buffer_span(&state->raw));
    for (const char *at = buffer_string(&state->safe); *at; at++) {
        if (strchr(special, *at))
            buffer_printf(out, "%%%02X", (unsigned)*at);
        else
            buffer_add_byte(out, *at);
    }
    out->failed |= state->raw.failed || state->safe.failed;
    buffer_clear(&state->raw);
}

static void add_properties(buffer *out, annotator *state, const finding *item)
{
    if (item->source) {
        buffer_add_string(out, "file=");
        source_add_path_of(&state->raw, item, item->source);
        add_encoded(out, state, "%:,");
        buffer_add_byte(out, ',');
    }
    if (item->source && item->at.line)
        buffer_printf(out, "line=%u,col=%u,", item->at.line, item->at.column);
    buffer_add_string(out, "title=");
    buffer_add(&state->raw, rule_id_of(item));
    add_encoded(out, state, "%:,");
}

/* Adds a finding's message with its place, since the step's log shows nothing but the message. */
static void add_message(buffer *out, annotator *state, const finding *item, const char *special)
{
    if (item->rule_id.length)
        buffer_printf(&state->raw, "%s%s: ", text_show(item->rule_id).text,
                      item->result == OUTCOME_ERROR ? " could not be evaluated" : "");
    buffer_add(&state->raw, item->message);
    if (item->source) {
        buffer_add_string(&state->raw, "  (");
        add_finding_location(&state->raw, item);
        buffer_add_byte(&state->raw, ')');
    }
    add_encoded(out, state, special);
}

static void begin(report *self, const policy *rules, const input *document)
{
    annotator *state = report_lasting_state(self, sizeof *state);
    if (state) {
        state->rules = rules;
        state->document = document;
        for (size_t kind = 0; kind < KINDS; kind++)
            state->waiting[kind].room = LIMIT_ANNOTATIONS;
    }
}

static void add_plain_line(buffer *out, annotator *state, const finding *item, size_t kind)
{
    size_t start = out->length;
    buffer_printf(out, "not annotated: %s ", kind_names[kind]);
    add_message(out, state, item, "");
    buffer_add_byte(out, '\n');
    disarm(out, start);
}

static void take(report *self, const finding *item)
{
    annotator *state = self->state;
    if (!state || item->result == OUTCOME_OK)
        return;
    grade level = grade_of(item, state->rules);
    size_t milder = level == GRADE_WARN ? WARNINGS : NOTICES;
    size_t kind = level <= GRADE_FAIL ? ERRORS : milder;
    if (!shortlist_offer(&state->waiting[kind], level)) {
        add_plain_line(&self->out->pending, state, item, kind);
        return;
    }
    buffer *out = &state->waiting[kind].texts;
    size_t start = out->length;
    buffer_printf(out, "::%s ", kind_names[kind]);
    add_properties(out, state, item);
    buffer_add_string(out, "::");
    add_message(out, state, item, "%");
    buffer_add(out, SPAN("\n\0"));
    disarm(out, start);
    add_plain_line(out, state, item, kind);
    shortlist_keep(&state->waiting[kind], level, start);
    buffer_add_byte(&state->order, (char)kind);
}

static void add_count_left_out(buffer *out, const shortlist *waiting, const char *kind)
{
    if (shortlist_all_left_out(waiting))
        buffer_printf(out,
                      "::%s title=vetbox::%zu more %ss are only in this step's log, since GitHub "
                      "shows %d of a kind\n",
                      kind, shortlist_all_left_out(waiting), kind, LIMIT_ANNOTATIONS);
}

/* Writes the findings that waited. Where a kind has too many, its last annotation is kept free to
 * say so. */
static void add_waiting(buffer *out, annotator *state)
{
    shortlist_cursor cursors[KINDS] = {0};
    for (size_t kind = 0; kind < KINDS; kind++)
        state->waiting[kind].room -= shortlist_all_left_out(&state->waiting[kind]) > 0;
    for (size_t i = 0; i < state->order.length; i++) {
        size_t kind = (size_t)state->order.bytes[i];
        shortlist_cursor *each = &cursors[kind];
        if (!shortlist_next(&state->waiting[kind], each))
            continue;
        span command = span_of(each->text.bytes);
        buffer_add(out, each->is_chosen ? command : span_after(each->text, command.length + 1));
    }
    for (size_t kind = 0; kind < KINDS; kind++) {
        add_count_left_out(out, &state->waiting[kind], kind_names[kind]);
        out->failed |= !shortlist_free(&state->waiting[kind]) || state->order.failed;
        state->waiting[kind] = (shortlist){0};
    }
    buffer_free(&state->order);
}

static void end(report *self, const run_summary *summary)
{
    annotator *state = self->state;
    buffer *out = &self->out->pending;
    if (state && !self->style.is_batch)
        add_waiting(out, state);
    size_t start = out->length;
    buffer_printf(out, "verdict: %s  (%zu checks, %zu failed, %zu warnings, %zu errors)  ",
                  verdict_name(summary->result), summary->counts.checked, summary->counts.failed,
                  summary->counts.warned, summary->counts.errors);
    text_add_escaped(out, span_of(state ? input_label(state->document) : ""));
    if (summary->trace_hash)
        buffer_printf(out, "\nhash: %s", summary->trace_hash);
    buffer_add_byte(out, '\n');
    disarm(out, start);
    disarm(self->complaints, 0);
}

static void finish(report *self)
{
    annotator *state = self->state;
    add_waiting(&self->out->pending, state);
    buffer_free(&state->raw);
    buffer_free(&state->safe);
}

const report_format github_report_format = {
    .begin = begin, .take = take, .end = end, .finish = finish};
