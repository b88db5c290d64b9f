#include "session_reply.h"

#include "box/zones/surroundings.h"
#include "formats/json_writer.h"
#include "run/session_change.h"

static void note_event(const session *run, void *context, const box_event *event)
{
    session_reply *reply = context;
    if (event->answer.allowed)
        return;
    buffer_add_byte(&reply->denials, ',');
    run_add_event(&reply->denials, &run->next.reach, event);
    buffer_add_byte(&reply->denials, '}');
}

static void note_exit(const session *run, void *context, const command_exit *ending)
{
    (void)run;
    session_reply *reply = context;
    reply->has_judged = false;
    reply->memory_kills += ending->memory_kills;
    for (size_t i = 0; i < ending->new_files.count; i++) {
        buffer_add_byte(&reply->new_files, ',');
        json_add_safe_text(&reply->new_files, span_of(ending->new_files.each[i]));
    }
}

static void note_gate(const session *run, void *context)
{
    (void)run;
    ((session_reply *)context)->has_judged = true;
}

run_observer session_reply_observer(session_reply *reply)
{
    return (run_observer){reply, note_event, note_exit, note_gate, NULL};
}

void session_reply_begin(session_reply *reply, bool is_misuse)
{
    reply->status = STATUS_NOT_CONFINED;
    reply->is_misuse = is_misuse;
    reply->has_judged = false;
}

static void add_list(buffer *out, const char *key, buffer *members)
{
    buffer_printf(out, ",\"%s\":[%s]", key, members->length ? buffer_string(members) + 1 : "");
    out->failed |= members->failed;
    buffer_free(members);
}

static void add_text(buffer *out, const char *key, span text)
{
    buffer_printf(out, ",\"%s\":", key);
    json_add_safe_text(out, text);
}

/* Adds a member whose text may repeat a secret. With no `run`, none is known. */
static void add_without_secrets(buffer *out, const char *key, const session *run, const char *said)
{
    buffer text = {0};
    if (run)
        surroundings_add_without_secrets(&run->next.reach, &text, said);
    else
        buffer_add_string(&text, said);
    add_text(out, key, buffer_span(&text));
    out->failed |= text.failed;
    buffer_free(&text);
}

/* Adds an output's report as JSON. The gate streamed its findings into the trace and kept none, so
 * the same bytes are judged again. */
static void add_report(buffer *out, const draft *judged)
{
    validation done;
    buffer line = draft_report(judged, &json_report_format, NULL, &done);
    buffer_add_string(out, ",{\"report\":");
    buffer_add(out, (span){line.bytes, strcspn(buffer_string(&line), "\n")});
    add_text(out, "feedback", buffer_span(&judged->feedback));
    buffer_add_byte(out, '}');
    out->failed |= line.failed;
    validation_free(&done);
    buffer_free(&line);
}

static void add_state(buffer *out, const session *run, bool has_judged)
{
    buffer reports = {0};
    buffer released = {0};
    for (size_t i = 0; run->drafts && i < agent_judged_count(run->agent); i++) {
        if (has_judged)
            add_report(&reports, &run->drafts[i]);
        if (run->drafts[i].is_released) {
            buffer_add_byte(&released, ',');
            json_add_safe_text(&released, span_of(run->drafts[i].spec->release.resolved));
        }
    }
    add_list(out, "reports", &reports);
    add_list(out, "released", &released);
    add_text(out, "verdict", span_of(verdict_name(run->outcome.result)));
    add_text(out, "feedback", buffer_span(&run->feedback));
    if (has_judged && run->outcome.result != VERDICT_PASS) {
        fault refusal;
        session_word_refusal(run, &refusal);
        add_text(out, "refusal", span_of(refusal.message));
    }
    if (run->attempts_judged == 0)
        add_text(out, "brief", buffer_span(&run->brief));
    run_add_list(out, &run->next.reach, "left_behind",
                 run->commands ? NULL : run->left_behind.each);
    if (run->kept_trace)
        add_text(out, "trace", span_of(run->kept_trace));
    if (run->commit)
        add_text(out, "commit", span_of(run->commit));
    if (run->change && run->change->space.survey.has_uncommitted_work)
        add_text(out, "warning", SPAN(UNCOMMITTED_WORK));
    if (run->gave_up)
        add_without_secrets(out, "gave_up", run, run->gave_up);
    buffer_printf(out, ",\"blocked\":%d,\"can_go_on\":%d", run->was_blocked,
                  session_can_go_on(run));
}

void session_reply_add(session_reply *reply, const session *run, const fault *error, buffer *out)
{
    buffer_printf(out, "{\"status\":%d,\"is_misuse\":%d", reply->status, reply->is_misuse);
    add_list(out, "denials", &reply->denials);
    add_list(out, "new_files", &reply->new_files);
    if (run)
        add_state(out, run, reply->has_judged);
    if (run && reply->memory_kills)
        buffer_printf(out, ",\"note\":\"" MEMORY_WAS_SPENT "\"", run->agent->limits.total_memory_mb,
                      reply->memory_kills);
    reply->memory_kills = 0;
    if (error)
        add_without_secrets(out, "error", run, error->message);
    buffer_add_string(out, "}\n");
}
