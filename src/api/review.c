/* Recomputing a schedule, comparing two, and filling in a draft. */
#include "api/handles.h"

#include "api/submission.h"
#include "base/suggest.h"
#include "gate/review/fill.h"
#include "gate/review/review.h"

static bool give_reports(review *done, vetbox_review *result, vetbox_error *error)
{
    buffer text = {0};
    buffer json = {0};
    review_add_text(&text, done, SIZE_MAX);
    review_add_json(&json, done, SIZE_MAX);
    if (!api_give_both(&text, &result->text, &json, &result->json, error))
        return false;
    result->agrees = review_agrees(done);
    return true;
}

/* Hands over the review's reports, or `cause` unless that is NULL. It frees `given` and `done`. */
static bool finish(kept_submission *given, review *done, const fault *cause, vetbox_review *result,
                   vetbox_error *error)
{
    *result = (vetbox_review){0};
    if (cause)
        api_fail(error, done->at_fault ? input_label(done->at_fault) : NULL, cause);
    bool ok = !cause && give_reports(done, result, error);
    review_free(done);
    submission_free(given);
    return ok;
}

bool vetbox_input_schedule(const vetbox_input *document, const vetbox_option *options,
                           vetbox_review *result, vetbox_error *error)
{
    kept_submission given;
    review done = {0};
    fault cause;
    bool ok = submission_start(&given, document, NULL, options, &cause) &&
              review_schedule(&done, &given.document, &cause);
    return finish(&given, &done, ok ? NULL : &cause, result, error);
}

bool vetbox_input_compare(const vetbox_policy *rules, const vetbox_input *earlier,
                          const vetbox_input *later, const vetbox_option *options,
                          vetbox_review *result, vetbox_error *error)
{
    kept_submission given;
    review done = {0};
    fault cause;
    bool ok = submission_start(&given, later, earlier, options, &cause) &&
              review_changes(&done, given.work.baseline, &given.document,
                             rules ? &rules->loaded.rules.input : NULL, &cause);
    return finish(&given, &done, ok ? NULL : &cause, result, error);
}

bool vetbox_input_render_comparison(const vetbox_policy *rules, const vetbox_input *earlier,
                                    const vetbox_input *later, const vetbox_option *options,
                                    const char *name, vetbox_bytes *rendered, vetbox_error *error)
{
    kept_submission given;
    review done = {0};
    fault cause;
    size_t format;
    *rendered = (vetbox_bytes){0};
    bool ok = submission_start(&given, later, earlier, options, &cause) &&
              choice_find("format", comparison_format_at, name ? name : "", &format, &cause) &&
              review_changes(&done, given.work.baseline, &given.document,
                             rules ? &rules->loaded.rules.input : NULL, &cause);
    if (ok) {
        output text = {.descriptor = OUTPUT_IN_MEMORY};
        review_write(&text, &done, (comparison_format)format, SIZE_MAX);
        ok = api_give_bytes(&text.pending, rendered, error);
    } else {
        api_fail(error, done.at_fault ? input_label(done.at_fault) : NULL, &cause);
    }
    review_free(&done);
    submission_free(&given);
    return ok;
}

static bool fill(const loaded_policy *contract, const vetbox_input *draft,
                 const vetbox_option *options, vetbox_bytes *filled, vetbox_error *error)
{
    kept_submission given;
    filled_draft done = {0};
    fault cause;
    bool ok = submission_start(&given, draft, NULL, options, &cause) &&
              fill_draft(&done, contract, &given.document, &cause);
    if (ok)
        ok = api_give_bytes(&done.text, filled, error);
    else
        api_fail(error, done.at_fault ? input_label(done.at_fault) : NULL, &cause);
    filled_draft_free(&done);
    submission_free(&given);
    return ok;
}

bool vetbox_input_fill(const vetbox_policy *contract, const vetbox_input *draft,
                       const vetbox_option *options, vetbox_bytes *filled, vetbox_error *error)
{
    *filled = (vetbox_bytes){0};
    vetbox_policy *bundled = contract ? NULL : vetbox_policy_load(FILL_POLICY, NULL, error);
    contract = contract ? contract : bundled;
    bool ok = contract && fill(&contract->loaded, draft, options, filled, error);
    vetbox_policy_free(bundled);
    return ok;
}
