#include "gate/report/feedback.h"

#include "base/text.h"

#include <stdio.h>

enum { MOST_GROUPS = 32, LINE_BYTES = 480, CLOSING_BYTES = 200 };

/* In the order in which they are listed. */
typedef enum { RANK_ERROR, RANK_FAIL, RANK_WARN, RANK_COUNT } rank;

typedef struct {
    char text[LINE_BYTES];
} short_line;

typedef struct {
    shown rule_id;
    short_line heading;
    short_line lines[LIMIT_SHOWN_OFFENDERS];
    size_t count;
    size_t listed; /* how many lines there is room for */
} group;

/* It lies at the start of the report's `held`, and the groups follow it. */
typedef struct {
    const policy *rules;
    const input *document;
    struct {
        size_t groups[MOST_GROUPS];
        size_t count;
    } ranks[RANK_COUNT];
    size_t left_out;
} collection;

static collection *state_of(report *self)
{
    return self->held.failed ? NULL : (collection *)self->held.bytes;
}

static group *group_at(report *self, size_t offset)
{
    return (group *)(self->held.bytes + offset);
}

static void begin(report *self, const policy *rules, const input *document)
{
    collection state = {.rules = rules, .document = document};
    buffer_add(&self->held, (span){(const char *)&state, sizeof state});
}

/* Takes `text`, and leaves it empty. */
static void keep_line(report *self, buffer *text, short_line *line)
{
    buffer safe = {0};
    text_add_escaped(&safe, text_prefix(buffer_span(text), LINE_BYTES));
    span kept = buffer_span(&safe);
    bool is_cut = kept.length > LINE_BYTES - sizeof "...";
    if (is_cut)
        kept.length = text_valid_length((span){kept.bytes, LINE_BYTES - sizeof "..."});
    snprintf(line->text, sizeof line->text, "%.*s%s", (int)kept.length, kept.bytes,
             is_cut ? "..." : "");
    self->out->pending.failed |= text->failed || safe.failed;
    buffer_free(&safe);
    buffer_free(text);
}

static span description_of(const policy *rules, span rule_id)
{
    for (size_t i = 0; rules && i < rules->rule_count; i++)
        if (span_equals(rules->rules[i].id, rule_id))
            return rules->rules[i].description;
    return SPAN("");
}

static void keep_heading(report *self, rank level, const finding *item, group *new_group)
{
    static const char *const labels[] = {"ERROR", "FAIL", "WARN"};
    const policy *rules = state_of(self)->rules;
    span description = description_of(rules, item->rule_id);
    buffer text = {0};
    buffer_printf(&text, "%s%s%s", labels[level], item->rule_id.length ? " " : "",
                  new_group->rule_id.text);
    if (level == RANK_ERROR && item->rule_id.length)
        buffer_add_string(&text, " (could not be evaluated)");
    if (level == RANK_WARN && rules && rules->gate != GATE_STRICT)
        buffer_add_string(&text, " (does not block)");
    buffer_add_string(&text, description.length ? ": " : "");
    buffer_add(&text, description);
    keep_line(self, &text, &new_group->heading);
}

/* NULL if there is no room for another. */
static group *find_group(report *self, rank level, const finding *item)
{
    collection *state = state_of(self);
    shown rule_id = text_show(item->rule_id);
    for (size_t i = state->ranks[level].count; i-- > 0;) {
        group *known = group_at(self, state->ranks[level].groups[i]);
        if (strcmp(known->rule_id.text, rule_id.text) == 0)
            return known;
    }
    if (state->ranks[level].count == MOST_GROUPS) {
        state->left_out++;
        return NULL;
    }
    size_t offset = self->held.length;
    state->ranks[level].groups[state->ranks[level].count++] = offset;
    buffer_repeat(&self->held, '\0', sizeof(group));
    if (self->held.failed)
        return NULL;
    group_at(self, offset)->rule_id = rule_id;
    keep_heading(self, level, item, group_at(self, offset));
    return group_at(self, offset);
}

static void keep_finding(report *self, const finding *item, short_line *line)
{
    buffer text = {0};
    buffer_add_string(&text, "- ");
    if (item->source && item->source != state_of(self)->document)
        buffer_printf(&text, "in %s, ", input_label(item->source));
    if (item->place.length)
        buffer_printf(&text, "line %u (%s), ", item->at.line, text_show(item->place).text);
    else if (item->at.line)
        buffer_printf(&text, "line %u:%u%s", item->at.line, item->at.column,
                      item->path.length ? ", " : ": ");
    buffer_add(&text, item->path);
    buffer_add_string(&text, item->path.length ? ": " : "");
    buffer_add(&text, item->message);
    keep_line(self, &text, line);
}

static void take(report *self, const finding *item)
{
    bool is_error = item->result == OUTCOME_ERROR;
    bool needs_fixing = item->result == OUTCOME_NOT_OK && item->severity != SEVERITY_INFO &&
                        item->status != STATUS_WAIVED;
    if (!state_of(self) || !(is_error || needs_fixing))
        return;
    rank level = item->severity == SEVERITY_FAIL ? RANK_FAIL : RANK_WARN;
    group *found = find_group(self, is_error ? RANK_ERROR : level, item);
    if (found && found->count < COUNT_OF(found->lines))
        keep_finding(self, item, &found->lines[found->count]);
    if (found)
        found->count++;
}

static size_t list_groups(report *self, group **in_order)
{
    const collection *state = state_of(self);
    size_t count = 0;
    for (size_t level = 0; level < RANK_COUNT; level++)
        for (size_t i = 0; i < state->ranks[level].count; i++)
            in_order[count++] = group_at(self, state->ranks[level].groups[i]);
    return count;
}

/* Each rule gets its first line before any gets a second. */
static void share_room(group **groups, size_t count, size_t room)
{
    for (size_t round = 0; round < LIMIT_SHOWN_OFFENDERS; round++)
        for (size_t i = 0; i < count; i++) {
            group *each = groups[i];
            size_t size = strlen(each->lines[round].text) + 1;
            if (round == 0)
                size += strlen(each->heading.text) + sizeof "\n\n- and 1000000000000 more\n";
            if (each->listed == round && round < each->count && size <= room) {
                each->listed++;
                room -= size;
            }
        }
}

static void add_group(buffer *out, const group *each)
{
    buffer_printf(out, "%s\n", each->heading.text);
    for (size_t i = 0; i < each->listed; i++)
        buffer_printf(out, "%s\n", each->lines[i].text);
    if (each->count > each->listed)
        buffer_printf(out, "- and %zu more\n", each->count - each->listed);
}

static void add_headline(buffer *out, const collection *state, const run_summary *summary)
{
    static const char *const outcomes[] = {
        [VERDICT_ERROR] = "could not be judged by",
        [VERDICT_FAIL] = "does not pass",
        [VERDICT_PASS] = "passes",
    };
    finding_counts counts = summary->counts;
    buffer_printf(out, "%s %s the policy", text_show(span_of(input_label(state->document))).text,
                  outcomes[summary->result]);
    if (state->rules)
        buffer_printf(out, " %s", text_quote(state->rules->name).text);
    buffer_printf(out, " (%zu failed, %zu warnings, %zu errors).%s\n", counts.failed, counts.warned,
                  counts.errors, summary->result == VERDICT_PASS ? "" : " Fix these:");
}

static void end(report *self, const run_summary *summary)
{
    const collection *state = state_of(self);
    if (!state)
        return;
    buffer *out = &self->out->pending;
    size_t start = out->length;
    add_headline(out, state, summary);
    group *groups[RANK_COUNT * MOST_GROUPS];
    size_t count = list_groups(self, groups);
    share_room(groups, count, LIMIT_FEEDBACK_BYTES - CLOSING_BYTES - (out->length - start));
    size_t left_out = state->left_out;
    for (size_t i = 0; i < count; i++) {
        if (groups[i]->listed)
            add_group(out, groups[i]);
        else
            left_out += groups[i]->count;
    }
    if (left_out)
        buffer_printf(out, "%zu more findings, of other rules, are left out.\n", left_out);
}

const report_format feedback_report_format = {
    .needs_only_findings = true, .begin = begin, .take = take, .end = end};
