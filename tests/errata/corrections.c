/* A later vetbox, made for the tests: today's, with a correction in each place that can note an
 * erratum. The linker puts each __wrap_ name in place of the real one, and this file's table of
 * errata in place of the library's. */
#include "gate/auditors/auditors.h"
#include "gate/checks/checks.h"
#include "gate/policy/policy.h"
#include "gate/readers/text_readers.h"
#include "gate/trace/record.h"

/* They take the last rows, which no real erratum has. */
enum { LATER = LIMIT_ERRATA - 6, DASH, UNSIGNED, CONCEALED, RETIRED, ANCIENT };

const erratum errata[LIMIT_ERRATA] = {
    [LATER] = {"later", TRACE_REVISION,
               "\"LATER\" counted as <filled in>; it now counts as empty."},
    [DASH] = {"dash", TRACE_REVISION, "A lone dash was reported as empty; it now counts as none."},
    [UNSIGNED] = {"unsigned", TRACE_REVISION, "An unsigned audit went unnoticed; it now warns."},
    [CONCEALED] = {"concealed", TRACE_REVISION,
                   "A concealed part was ignored; it is now an error."},
    [RETIRED] = {"retired", TRACE_REVISION, "A retired policy was used; it now does not load."},
    [ANCIENT] = {"ancient", 1, "This was corrected before the first trace of revision 1."},
};

/* NOLINTBEGIN: the linker chooses these names. */
extern const check_spec __real_nonempty_check;
extern const auditor_spec __real_safety_auditor;
__typeof__(json_file_read) __real_json_file_read, __wrap_json_file_read;
__typeof__(policy_compile) __real_policy_compile, __wrap_policy_compile;
check_spec __wrap_nonempty_check;
auditor_spec __wrap_safety_auditor;
/* NOLINTEND */

static outcome run_nonempty(const value *node, const param *params, check_context *context)
{
    const value *found = selector_get(&params[0].field, node);
    if (value_is_text(found, "LATER") || value_is_text(found, "ANCIENT")) {
        errata_note(&context->errata,
                    (erratum_id)(value_is_text(found, "LATER") ? LATER : ANCIENT));
        return check_not_ok(context, found, "%s is put off", params[0].field.name);
    }
    if (value_is(found, VALUE_NULL) && value_is_text(value_get(node, SPAN("note")), "-")) {
        errata_note(&context->errata, (erratum_id)DASH);
        return OUTCOME_OK;
    }
    return __real_nonempty_check.run(node, params, context);
}

static bool run_safety(const value *root, const param *params, audit *context)
{
    if (value_is(value_get(root, SPAN("signed")), VALUE_FALSE)) {
        errata_note(&context->errata, (erratum_id)UNSIGNED);
        audit_report(context, (audit_rule){99, SEVERITY_WARN}, (audit_place){root, NULL}, NULL,
                     "the audit is not signed");
    }
    return __real_safety_auditor.run(root, params, context);
}

__attribute__((constructor)) static void correct_specs(void)
{
    __wrap_nonempty_check = __real_nonempty_check;
    __wrap_nonempty_check.run = run_nonempty;
    __wrap_safety_auditor = __real_safety_auditor;
    __wrap_safety_auditor.run = run_safety;
}

bool __wrap_json_file_read(span bytes, read_options options, arena *pool, reading *result,
                           fault *error)
{
    if (!__real_json_file_read(bytes, options, pool, result, error))
        return false;
    if (!value_get(&result->root, SPAN("concealed")))
        return true;
    errata_note(options.errata, (erratum_id)CONCEALED);
    return fault_set(error, "a part of the document is concealed");
}

bool __wrap_policy_compile(const input *source, attachment_set *files, const registry *known,
                           arena *pool, policy *result, fault *error)
{
    if (!span_starts_with(input_bytes(source), SPAN("# retired")))
        return __real_policy_compile(source, files, known, pool, result, error);
    *result = (policy){0};
    errata_note(&result->errata, (erratum_id)RETIRED);
    return fault_set(error, "the policy is retired");
}
