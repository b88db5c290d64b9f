/* The report for a model that must repair its document: every fault that there is room for, by
 * rule, and then the shape that is expected if the document has another. */
#include "gate/report/feedback.h"

#include "base/hash_map.h"
#include "base/text.h"
#include "gate/brief/brief.h"
#include "gate/report/grade.h"

enum { MOST_GROUPS = 48, LINE_BYTES = 480, CLOSING_BYTES = 200, MOST_FOLDED = 64 };

/* How serious a group of findings is, in the order in which groups are listed. */
typedef enum { RANK_ERROR, RANK_FAIL, RANK_WARN, RANK_COUNT } rank;

/* All that is collected lies in the report's `held`, which moves as it grows. So the parts refer to
 * one another by their offsets there, and 0 stands for none. */
typedef size_t held_at;

/* One line of the report. Its text follows it in `held`. */
typedef struct {
    held_at next;
    size_t length;
    size_t twins; /* findings elsewhere that it stands for too */
    uint32_t message_hash;
} line;

/* The findings of one rule and rank, as a heading and a list of lines. */
typedef struct {
    shown rule_id;
    held_at heading, first, last;
    size_t count;  /* of findings, kept or not */
    size_t bytes;  /* of the lines that are kept */
    held_at limit; /* the last line that there is room for */
} group;

/* All that has been collected for one document. It lies at the start of `held`. */
typedef struct {
    const policy *rules;
    const input *document;
    size_t room;
    struct {
        held_at groups[MOST_GROUPS];
        size_t count;
    } ranks[RANK_COUNT];
    size_t left_out;
    bool has_wrong_shape;
} collection;

static collection *state_of(report *self)
{
    return self->held.failed ? NULL : (collection *)self->held.bytes;
}

static void *held(report *self, held_at offset)
{
    return self->held.bytes + offset;
}

/* Adds zeroed room for a part. Returns 0 when memory runs out. */
static held_at hold(report *self, size_t size)
{
    enum { ALIGNMENT = 8 };
    held_at offset = self->held.length;
    buffer_repeat(&self->held, '\0', (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    return self->held.failed ? 0 : offset;
}

static void begin(report *self, const policy *rules, const input *document)
{
    size_t room = rules && rules->shape ? LIMIT_SHAPED_FEEDBACK_BYTES : LIMIT_FEEDBACK_BYTES;
    collection state = {rules, document, .room = room};
    buffer_add(&self->held, (span){(const char *)&state, sizeof state});
}

/* Keeps `text` as a line, escaped and cut to length, and frees it. Returns 0 when memory runs
 * out. */
static held_at keep_line(report *self, buffer *text)
{
    buffer safe = {0};
    text_add_escaped(&safe, text_prefix(buffer_span(text), LINE_BYTES));
    if (safe.length > LINE_BYTES - sizeof "...") {
        safe.length = text_valid_length((span){safe.bytes, LINE_BYTES - sizeof "..."});
        buffer_add_string(&safe, "...");
    }
    self->held.failed |= text->failed || safe.failed;
    held_at offset = hold(self, sizeof(line) + safe.length);
    if (offset && safe.length) {
        line *kept = held(self, offset);
        kept->length = safe.length;
        memcpy(kept + 1, safe.bytes, safe.length);
    }
    buffer_free(&safe);
    buffer_free(text);
    return offset;
}

static span description_of(const policy *rules, span rule_id)
{
    for (size_t i = 0; rules && i < rules->rule_count; i++)
        if (span_equals(rules->rules[i].id, rule_id))
            return rules->rules[i].description;
    return rule_id.length ? other_rule_description(rule_id, rules) : SPAN("");
}

static held_at keep_heading(report *self, rank level, const finding *item)
{
    static const char *const labels[] = {"ERROR", "FAIL", "WARN"};
    const policy *rules = state_of(self)->rules;
    span description = description_of(rules, item->rule_id);
    buffer text = {0};
    buffer_printf(&text, "%s%s%s", labels[level], item->rule_id.length ? " " : "",
                  text_show(item->rule_id).text);
    if (level == RANK_ERROR && item->rule_id.length)
        buffer_add_string(&text, " (could not be evaluated)");
    if (level == RANK_WARN && rules && rules->gate != GATE_STRICT)
        buffer_add_string(&text, " (does not block)");
    buffer_add_string(&text, description.length ? ": " : "");
    buffer_add(&text, description);
    return keep_line(self, &text);
}

/* Finds or starts the group for a finding. Returns 0 if there is no room for another. */
static held_at find_group(report *self, rank level, const finding *item)
{
    collection *state = state_of(self);
    shown rule_id = text_show(item->rule_id);
    for (size_t i = state->ranks[level].count; i-- > 0;) {
        const group *known = held(self, state->ranks[level].groups[i]);
        if (strcmp(known->rule_id.text, rule_id.text) == 0)
            return state->ranks[level].groups[i];
    }
    if (state->ranks[level].count == MOST_GROUPS) {
        state->left_out++;
        return 0;
    }
    held_at heading = keep_heading(self, level, item);
    held_at offset = hold(self, sizeof(group));
    state = state_of(self);
    if (!state)
        return 0;
    *(group *)held(self, offset) = (group){rule_id, .heading = heading};
    return state->ranks[level].groups[state->ranks[level].count++] = offset;
}

static held_at keep_finding(report *self, const finding *item)
{
    buffer text = {0};
    buffer_add_string(&text, "- ");
    if (item->changed.file.length) {
        add_changed_line(&text, item->changed);
        buffer_add_string(&text, ": ");
        buffer_add(&text, item->message);
        return keep_line(self, &text);
    }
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
    return keep_line(self, &text);
}

/* Counts a finding with an earlier line of the same message, and returns whether it did. A key that
 * is misnamed in every entry of a list is one fault, and is told once. */
static bool fold(report *self, const group *own, const finding *item)
{
    if (!state_of(self)->rules || !state_of(self)->rules->shape ||
        !span_is(item->rule_id, SHAPE_ID_PREFIX "-001"))
        return false;
    uint32_t hash = hash_map_hash(item->message);
    held_at at = own->first;
    for (size_t tried = 0; at && tried < MOST_FOLDED; tried++) {
        line *earlier = held(self, at);
        if (earlier->message_hash == hash) {
            earlier->twins++;
            return true;
        }
        at = earlier->next;
    }
    return false;
}

static void add_to_group(report *self, held_at group_at, const finding *item)
{
    group *own = held(self, group_at);
    own->count++;
    if (fold(self, own, item) || own->bytes > state_of(self)->room)
        return;
    held_at added = keep_finding(self, item);
    if (!added)
        return;
    own = held(self, group_at);
    line *kept = held(self, added);
    kept->message_hash = hash_map_hash(item->message);
    *(own->last ? &((line *)held(self, own->last))->next : &own->first) = added;
    own->last = added;
    own->bytes += kept->length;
}

/* Whether a finding calls for a reminder of the shape. The shape that a brief gives is that of
 * JSON, so it would mislead about a sheet, an export or a diff, unless the policy takes nothing
 * else. */
static bool is_about_json(const collection *state, const finding *item)
{
    const input_format *format = input_format_of(state->document);
    bool is_tree = !item->place.length && format->family == FAMILY_TREE && !format->has_own_shape;
    return state->rules && item->is_about_shape && (is_tree || state->rules->shape);
}

static void take(report *self, const finding *item)
{
    bool is_error = item->result == OUTCOME_ERROR;
    bool needs_fixing = item->result == OUTCOME_NOT_OK && item->severity != SEVERITY_INFO &&
                        item->status != STATUS_WAIVED;
    collection *state = state_of(self);
    if (!state || !(is_error || needs_fixing))
        return;
    rank level = item->severity == SEVERITY_FAIL ? RANK_FAIL : RANK_WARN;
    state->has_wrong_shape |=
        is_about_json(state, item) && grade_of(item, state->rules) <= GRADE_FAIL;
    held_at found = find_group(self, is_error ? RANK_ERROR : level, item);
    if (found)
        add_to_group(self, found, item);
}

static size_t list_groups(report *self, group **in_order)
{
    const collection *state = state_of(self);
    size_t count = 0;
    for (size_t level = 0; level < RANK_COUNT; level++)
        for (size_t i = 0; i < state->ranks[level].count; i++)
            in_order[count++] = held(self, state->ranks[level].groups[i]);
    return count;
}

/* Gives the group its next line, if there is one and it fits. */
static bool grant_line(report *self, group *each, size_t *room)
{
    held_at next = each->limit ? ((const line *)held(self, each->limit))->next : each->first;
    if (!next)
        return false;
    const line *wanted = held(self, next);
    size_t size =
        wanted->length + 1 + (wanted->twins ? sizeof " (and in 1000000000 more places)" : 0);
    if (!each->limit)
        size += ((const line *)held(self, each->heading))->length +
                sizeof "\n\n- and 1000000000000 more\n";
    if (size > *room)
        return false;
    *room -= size;
    each->limit = next;
    return true;
}

/* Each rule gets its first line before any gets a second. */
static void share_room(report *self, group **groups, size_t count, size_t room)
{
    for (bool has_granted = true; has_granted;) {
        has_granted = false;
        for (size_t i = 0; i < count; i++)
            has_granted |= grant_line(self, groups[i], &room);
    }
}

static void add_line(buffer *out, const line *kept)
{
    buffer_add(out, (span){(const char *)(kept + 1), kept->length});
    if (kept->twins)
        buffer_printf(out, " (and in %zu more place%s)", kept->twins, kept->twins == 1 ? "" : "s");
    buffer_add_byte(out, '\n');
}

static void add_group(report *self, buffer *out, const group *each)
{
    add_line(out, held(self, each->heading));
    size_t listed = 0;
    for (held_at at = each->first; at;) {
        const line *kept = held(self, at);
        add_line(out, kept);
        listed += 1 + kept->twins;
        at = at == each->limit ? 0 : kept->next;
    }
    if (each->count > listed)
        buffer_printf(out, "- and %zu more\n", each->count - listed);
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

/* Makes the reminder of the expected shape, if one is needed. It may take two thirds of the room,
 * and is cut at the end of a line. */
static buffer make_reminder(const collection *state)
{
    buffer text = {0};
    if (!state->has_wrong_shape)
        return text;
    buffer_add_string(&text,
                      "\nWrite the document in the shape below, and keep all that it says. The "
                      "findings above rest only on what had that shape. So check the rest "
                      "yourself, and where moving it changes a figure, work that out again.\n");
    size_t lead = text.length;
    brief_add_reminder(&text, state->rules);
    size_t most = state->room / 3 * 2;
    if (text.length > most) {
        for (text.length = most; text.length && text.bytes[text.length - 1] != '\n';)
            text.length--;
        buffer_add_string(&text, "`vetbox brief` gives the rest.\n");
    }
    text.length = text.length == lead ? 0 : text.length;
    return text;
}

static void end(report *self, const run_summary *summary)
{
    collection *state = state_of(self);
    if (!state)
        return;
    if (self->style.most_bytes && self->style.most_bytes < state->room)
        state->room = self->style.most_bytes;
    buffer *out = &self->out->pending;
    size_t start = out->length;
    add_headline(out, state, summary);
    buffer reminder = make_reminder(state);
    group *groups[RANK_COUNT * MOST_GROUPS];
    size_t count = list_groups(self, groups);
    size_t used = CLOSING_BYTES + out->length - start + reminder.length;
    share_room(self, groups, count, state->room > used ? state->room - used : 0);
    size_t left_out = state->left_out;
    for (size_t i = 0; i < count; i++) {
        if (groups[i]->limit)
            add_group(self, out, groups[i]);
        else
            left_out += groups[i]->count;
    }
    if (left_out)
        buffer_printf(out, "%zu more findings, of other rules, are left out.\n", left_out);
    buffer_add(out, buffer_span(&reminder));
    out->failed |= reminder.failed;
    buffer_free(&reminder);
}

const report_format feedback_report_format = {
    .needs_only_findings = true, .begin = begin, .take = take, .end = end};
