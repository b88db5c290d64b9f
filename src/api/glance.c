/* vetbox_input_glance(): describing a file without judging it. */
#include "gate/starter/glance.h"

#include "api/handles.h"
#include "api/submission.h"

bool vetbox_input_glance(const vetbox_policy *rules, const vetbox_input *document,
                         const vetbox_option *options, vetbox_bytes *json, vetbox_error *error)
{
    *json = (vetbox_bytes){0};
    kept_submission given;
    buffer text = {0};
    fault cause;
    bool is_given = submission_start(&given, document, NULL, options, &cause);
    bool ok = is_given && glance_add(&text, &given.document, rules ? &rules->loaded.rules : NULL,
                                     registry_or_builtin(NULL), &cause);
    if (ok)
        ok = api_give_bytes(&text, json, error);
    else
        api_fail(error, is_given ? input_label(&given.document) : NULL, &cause);
    buffer_free(&text);
    submission_free(&given);
    return ok;
}
