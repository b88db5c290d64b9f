#include "hook/hook.h"

#include "base/system/process.h"
#include "gate/report/report.h"
#include "hook/blocks.h"
#include "hook/permission.h"
#include "hook/stop_cap.h"
#include "run/config.h"
#include "run/draft.h"

#define CUT_SHORT "(cut short)\n"

/* All that is known while one event is answered. */
typedef struct {
    const hook_setting *setting;
    const hook_event *event;
    sandbox zones;
    hook_call called; /* the tool's call; its zones and agent are set for every event */
    arena pool;
    buffer *objections; /* the event passes if there are none */
    buffer brief;
} hearing;

/* Adds as much of `text` as fits into `room` bytes. It is cut at a line's end if there is one. */
static void add_within(buffer *out, span text, size_t room)
{
    if (text.length <= room) {
        buffer_add(out, text);
        return;
    }
    span kept = {text.bytes, text_valid_length((span){text.bytes, room - sizeof CUT_SHORT})};
    size_t end = kept.length;
    while (end && kept.bytes[end - 1] != '\n')
        end--;
    buffer_add(out, (span){kept.bytes, end ? end : kept.length});
    buffer_add_string(out, end ? CUT_SHORT : " " CUT_SHORT);
}

/* Adds the feedback on each output that fails. Each gets an equal share of the room, so that none
 * hides another. */
static void add_feedback(const draft *drafts, size_t count, buffer *out)
{
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        left += drafts[i].spec && drafts[i].done.result != VERDICT_PASS;
    for (size_t i = 0; left; i++)
        if (drafts[i].spec && drafts[i].done.result != VERDICT_PASS) {
            size_t room = (LIMIT_HOOK_REASON_BYTES - out->length) / left--;
            add_within(out, buffer_span(&drafts[i].feedback), room);
            out->failed |= drafts[i].feedback.failed;
        }
}

/* Judges all outputs at a stop, and otherwise those that the call writes. Before the write it only
 * loads their policies, so that no work is spent under a broken one. */
static bool judge_outputs(hearing *self, fault *error)
{
    const agent_settings *agent = self->called.agent;
    hook_point point = self->event->point;
    draft *drafts = arena_zeroed(&self->pool, agent->output_count, sizeof *drafts);
    if (!drafts)
        return fault_out_of_memory(error);
    bool ok = true;
    for (size_t i = 0; ok && i < agent->output_count; i++) {
        if (point != AT_STOP && !hook_call_writes(&self->called, agent->outputs[i].file.resolved))
            continue;
        ok = draft_start(&drafts[i], &agent->outputs[i], self->setting->known, error);
        drafts[i].feedback_bytes = LIMIT_HOOK_REASON_BYTES;
        if (ok && point != BEFORE_TOOL)
            draft_judge(&drafts[i], NULL);
    }
    if (ok && point != BEFORE_TOOL)
        add_feedback(drafts, agent->output_count, self->objections);
    for (size_t i = 0; i < agent->output_count; i++)
        if (drafts[i].spec)
            draft_free(&drafts[i]);
    return ok;
}

/* Gathers the brief on each output. Each gets an equal share of the room. */
static bool brief_outputs(hearing *self, fault *error)
{
    const agent_settings *agent = self->called.agent;
    bool ok = true;
    for (size_t i = 0; ok && i < agent->output_count; i++) {
        draft each;
        buffer text = {0};
        ok = draft_start(&each, &agent->outputs[i], self->setting->known, error);
        if (ok)
            draft_add_brief(&text, &each);
        add_within(&self->brief, buffer_span(&text),
                   (LIMIT_HOOK_REASON_BYTES - self->brief.length) / (agent->output_count - i));
        ok = ok && (!(text.failed || self->brief.failed) || fault_out_of_memory(error));
        buffer_free(&text);
        draft_free(&each);
    }
    return ok;
}

static bool hear_event(hearing *self, fault *error)
{
    hook_point point = self->event->point;
    if (point == AT_START)
        return brief_outputs(self, error);
    if (point != AT_STOP && !hook_call_read(&self->called, self->event, &self->pool, error))
        return false;
    if (point == BEFORE_TOOL && !hook_call_check(&self->called, self->objections, error))
        return false;
    return self->objections->length || judge_outputs(self, error);
}

static bool load_agent(hearing *self, fault *error)
{
    const hook_setting *setting = self->setting;
    if (config_load(&self->zones, setting->config, setting->environment, error))
        self->called.agent = sandbox_find_agent(&self->zones, setting->agent_name, error);
    return self->called.agent;
}

static void object_to_fault(const hearing *self, const char *file, const fault *error)
{
    buffer complaint = {0};
    buffer_add_string(&complaint, "vetbox cannot judge this, so it does not pass.\n");
    add_complaint(&complaint, file, error);
    buffer_clear(self->objections);
    add_within(self->objections, buffer_span(&complaint), LIMIT_HOOK_REASON_BYTES);
    self->objections->failed |= complaint.failed;
    buffer_free(&complaint);
}

/* Counts one more blocked stop. If no count can be kept, the attempts are spent once the client
 * says that it was sent back, so that the loop still ends. */
static bool are_attempts_spent(const hearing *self, const block_tally *tally)
{
    size_t blocks = blocks_add(tally);
    size_t attempts = self->called.agent ? self->called.agent->attempts : 1;
    return blocks ? blocks > attempts : self->event->was_sent_back;
}

static block_tally find_tally(const hearing *self)
{
    return blocks_find(self->setting->environment, self->setting->agent_name, self->event->session);
}

/* Counts this event towards Claude Code's cap on stops. Returns true if Claude Code would override
 * a block now, and so end the turn with no word of the outputs. It is known by two signs together:
 * it sets CLAUDE_PROJECT_DIR, and it calls the event Stop. */
static bool count_towards_cap(const hearing *self)
{
    char *const *environment = self->setting->environment;
    size_t cap = stop_cap_from_variable(environment_get(environment, STOP_CAP_VARIABLE));
    if (!self->called.agent || self->called.agent->attempts <= cap ||
        !environment_get(environment, "CLAUDE_PROJECT_DIR"))
        return false;
    block_tally all = find_tally(self);
    block_tally row = blocks_in_a_row(&all);
    if (!self->event->was_sent_back)
        blocks_clear(&row);
    return span_is(self->event->name, "Stop") && blocks_add(&row) > cap;
}

/* Returns why the agent may stop though its outputs fail, or NULL if it may not. */
static const char *find_reason_to_give_up(const hearing *self, bool passes, bool is_capped)
{
    block_tally tally = find_tally(self);
    if (passes) {
        blocks_clear(&tally);
        return NULL;
    }
    if (are_attempts_spent(self, &tally))
        return "its attempts are spent";
    return is_capped ? "Claude Code allows no more blocks in a row; install the hook again to "
                       "raise its cap"
                     : NULL;
}

static hook_outcome conclude(const hearing *self, buffer *text)
{
    bool passes = !self->objections->length && !self->objections->failed;
    hook_outcome result = passes ? HOOK_PASS : HOOK_BLOCK;
    if (passes && self->brief.length) {
        buffer_add(text, buffer_span(&self->brief));
        return text->failed ? HOOK_BLOCK : HOOK_BRIEF;
    }
    bool is_capped = count_towards_cap(self);
    const char *reason =
        self->event->point == AT_STOP ? find_reason_to_give_up(self, passes, is_capped) : NULL;
    if (reason) {
        result = HOOK_GIVE_UP;
        buffer_printf(text, "vetbox: the agent's outputs FAILED, and %s. Do not rely on them.\n",
                      reason);
    }
    buffer_add(text, buffer_span(self->objections));
    text->failed |= self->objections->failed;
    return result;
}

hook_outcome hook_answer(const hook_setting *setting, const hook_event *event, const fault *unread,
                         buffer *text)
{
    buffer objections = {0};
    hearing self = {.setting = setting, .event = event, .objections = &objections};
    self.called.zones = &self.zones;
    fault error;
    if (unread)
        object_to_fault(&self, NULL, unread);
    else if (!load_agent(&self, &error))
        object_to_fault(&self, self.zones.config_path, &error);
    else if (!hear_event(&self, &error))
        object_to_fault(&self, NULL, &error);
    hook_outcome result = conclude(&self, text);
    buffer_free(&objections);
    buffer_free(&self.brief);
    sandbox_free(&self.zones);
    arena_free(&self.pool);
    return result;
}
