/* vetbox_input_probe(): the damage to a document that a policy still passes. */
#include "api/handles.h"

#include "api/submission.h"
#include "gate/probe/probe.h"

static bool give_reports(const probe_result *found, vetbox_probe *result, vetbox_error *error)
{
    buffer text = {0};
    buffer json = {0};
    probe_add_text(&text, found, SIZE_MAX);
    probe_add_json(&json, found, SIZE_MAX);
    if (!api_give_both(&text, &result->text, &json, &result->json, error))
        return false;
    result->is_clean = found->survivor_count == 0;
    return true;
}

bool vetbox_input_probe(const vetbox_policy *rules, const vetbox_input *document,
                        const vetbox_input *baseline, const vetbox_option *options,
                        vetbox_probe *result, vetbox_error *error)
{
    return vetbox_input_probe_with(rules, document, baseline, NULL, options, result, error);
}

bool vetbox_input_probe_with(const vetbox_policy *rules, const vetbox_input *document,
                             const vetbox_input *baseline, const vetbox_reference *references,
                             const vetbox_option *options, vetbox_probe *result,
                             vetbox_error *error)
{
    *result = (vetbox_probe){0};
    if (!rules)
        return api_refuse(error, "there is no policy");
    kept_submission given;
    probe_result found = {0};
    fault cause;
    bool ok = submission_start(&given, document, baseline, options, &cause) &&
              submission_add_references(&given, references, &cause) &&
              probe_document(&rules->loaded, given.work, given.tries_free, &found, &cause);
    if (ok)
        ok = give_reports(&found, result, error);
    else
        api_fail(error, found.at_fault ? input_label(found.at_fault) : NULL, &cause);
    probe_result_free(&found);
    submission_free(&given);
    return ok;
}
