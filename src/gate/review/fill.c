#include "gate/review/fill.h"

#include "base/pieces.h"
#include "formats/json_writer.h"
#include "gate/drafts/drafts.h"
#include "gate/report/feedback.h"
#include "gate/report/in_memory.h"
#include "gate/validate/document.h"
#include "gate/validate/validate.h"

/* A sink that keeps as its error the first finding that puts the dates in doubt, or with
 * `takes_any` the first that is not about a missing date. */
typedef struct {
    finding_sink sink;
    bool takes_any, has_found;
    fault *error;
} doubt_finder;

static void find_doubt(finding_sink *sink, const finding *item)
{
    doubt_finder *self = (doubt_finder *)sink;
    bool is_misfit = span_is_among(item->rule_id, SHAPE_ID_PREFIX "-001 " SHAPE_ID_PREFIX "-003");
    bool is_unfilled = span_starts_with(item->path, SPAN("$.tasks[")) &&
                       (span_starts_with(item->message, SPAN("start ")) ||
                        span_starts_with(item->message, SPAN("end ")));
    if (self->has_found || item->result != OUTCOME_NOT_OK ||
        !(self->takes_any ? !is_unfilled : is_misfit))
        return;
    self->has_found = true;
    fault_set(self->error, "the dates cannot be worked out: %s: %.*s", text_show(item->path).text,
              (int)item->message.length, item->message.bytes);
}

/* Judges a draft, and sets the feedback. Returns false if a doubt was found, or memory ran out. */
static bool judge(filled_draft *self, const loaded_policy *contract, const input *draft,
                  doubt_finder doubts)
{
    memory_report told;
    memory_report_begin(&told, &feedback_report_format, &contract->rules, draft);
    finding_stream stream = {0};
    stream_add_sink(&stream, &told.shown.sink);
    stream_add_sink(&stream, &doubts.sink);
    submission work = {draft, .as_of = loaded_policy_settle_date(contract, (moment){0})};
    verdict result = validate_into(&stream, contract, work);
    self->feedback =
        memory_report_end(&told, &(run_summary){.result = result, .counts = stream.counts});
    stream_free(&stream);
    if (result == VERDICT_PASS || doubts.takes_any)
        buffer_clear(&self->feedback);
    bool is_out_of_memory =
        self->feedback.failed || span_holds(buffer_span(&self->feedback), SPAN(": " OUT_OF_MEMORY));
    return is_out_of_memory ? fault_out_of_memory(doubts.error) : !doubts.has_found;
}

static bool fill_tree(filled_draft *self, const loaded_policy *contract, const input *draft,
                      const value *root, arena *pool, fault *error)
{
    doubt_finder doubts = {{.take = find_doubt}, .error = error};
    value view;
    value filled;
    if (!draft_schedule(root, pool, &view, error))
        return false;
    if (!draft_fill(root, &view, pool, &filled, error)) {
        doubts.takes_any = true;
        if (error->kind != FAULT_OUT_OF_MEMORY)
            judge(self, contract, draft, doubts);
        return false;
    }
    json_add_readable(&self->text, &filled);
    buffer_add_byte(&self->text, '\n');
    input result =
        input_from_bytes(ROLE_DOCUMENT, SPAN("the filled draft"), buffer_span(&self->text));
    bool ok = self->text.failed || result.unreadable ? fault_out_of_memory(error)
                                                     : judge(self, contract, &result, doubts);
    input_free(&result);
    return ok;
}

bool fill_draft(filled_draft *self, const loaded_policy *contract, const input *draft, fault *error)
{
    self->at_fault = contract->is_valid ? draft : &contract->source;
    if (!contract->is_valid) {
        *error = contract->error;
        return false;
    }
    if (input_format_of(draft)->family != FAMILY_TREE)
        return fault_set(error, "only a draft can be filled in, and this is read as %s",
                         input_format_of(draft)->name);
    document_reader in = {draft, .settings = &contract->rules.input};
    reading document;
    bool ok = document_reader_only(&in, &document, error) &&
              fill_tree(self, contract, draft, &document.root, &in.pool, error);
    document_reader_free(&in);
    return ok;
}

void filled_draft_free(filled_draft *self)
{
    buffer_free(&self->text);
    buffer_free(&self->feedback);
}
