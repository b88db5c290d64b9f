#include "mcp/document_call.h"

#include "formats/json_member.h"
#include "run/draft.h"

#include <errno.h>
#include <unistd.h>

enum {
    POLICY,
    PATH,
    TEXT,
    FORMAT,
    AS_OF,
    PROJECT,
    BASELINE,
    BASELINE_PROJECT,
    REFS,
    SHEET,
    COLUMNS
};

const tool_param document_params[] = {
    [POLICY] = {"policy", "The policy. It may be left out for the path of a declared output.",
                .kind = TOOL_POLICY},
    [PATH] = {"path", "The file to check.", .kind = TOOL_STRING},
    [TEXT] = {"text", "In place of a path: the whole document, written out in a string.",
              .kind = TOOL_DOCUMENT},
    [FORMAT] = {"format",
                "json, toml, yaml, csv, diff and so on. By default a file's extension "
                "decides, and text is JSON.",
                .kind = TOOL_STRING},
    [AS_OF] = {"as_of", "Judge as of this date, written YYYY-MM-DD, in place of the policy's.",
               .kind = TOOL_STRING},
    [PROJECT] = {"project", "The one project to judge, of a P6 file with several.",
                 .kind = TOOL_STRING},
    [BASELINE] = {"baseline", "The path of an earlier document, which rules see as baseline.",
                  .kind = TOOL_STRING},
    [BASELINE_PROJECT] = {"baseline_project", "The baseline's project, in that file or in path.",
                          .kind = TOOL_STRING},
    [REFS] = {"refs", "The path of each further document that the policy declares, by its name.",
              .kind = TOOL_NAMED_TEXTS},
    [SHEET] = {"sheet", "The sheet of a workbook that holds the table.", .kind = TOOL_STRING},
    [COLUMNS] = {"columns", "For each field whose column is not found, its heading or its letter.",
                 .kind = TOOL_NAMED_TEXTS},
    {0},
};

/* The file is read as the gate reads an output: no link is followed, and no pipe can make it
 * wait. */
input document_call_read(input_role role, const char *written, const char *resolved)
{
    if (access(resolved, F_OK) != 0 && errno == ENOENT)
        return input_unreadable(role, span_of(written), SPAN("there is no such file"));
    input read = draft_read(&(draft){.spec = &(gated_output){.file = {written, resolved}}});
    read.role = role;
    return read;
}

bool document_call_take(mcp_scope *scope, const char *path, span text, reading_flags flags,
                        input *document, const gated_output **declared, fault *error)
{
    path_text resolved;
    if (!path == !text.bytes)
        return fault_set(error, "give either path or text");
    if (!reading_flags_check(flags, error) ||
        (path && !scope_resolve(scope, path, &resolved, error)))
        return false;
    *declared = path ? scope_find_output(scope, resolved.text) : NULL;
    *document = path ? document_call_read(ROLE_DOCUMENT, path, resolved.text)
                     : input_from_bytes(ROLE_DOCUMENT, SPAN("text"), text);
    input_apply_flags(document, flags);
    return true;
}

static bool read_references(mcp_scope *scope, const value *paths, reference_set *set, fault *error)
{
    for (size_t i = 0; paths && i < value_length(paths); i++) {
        const char *path;
        path_text resolved;
        if (!value_to_string(value_member_at(paths, i), "each of refs", &scope->pool, &path,
                             error) ||
            !scope_resolve(scope, path, &resolved, error) ||
            !references_add(set, value_span(value_key_at(paths, i)),
                            document_call_read(ROLE_REFERENCE, path, resolved.text), error))
            return false;
    }
    return true;
}

/* An output that is judged by its own policy has its own grounds too, as it will at the gate. */
static bool read_grounds(mcp_scope *scope, const tool_argument *given, reading_flags flags,
                         const gated_output *declared, grounds *against, fault *error)
{
    const char *path = given[BASELINE].text.bytes;
    const char *named = given[POLICY].text.bytes;
    path_text resolved;
    if (path && !scope_resolve(scope, path, &resolved, error))
        return false;
    if (path) {
        against->baseline = document_call_read(ROLE_BASELINE, path, resolved.text);
        input_apply_flags_to_baseline(&against->baseline, flags);
    }
    bool is_own = declared && (!named || strcmp(named, declared->policy.resolved) == 0);
    return read_references(scope, given[REFS].named, &against->references, error) &&
           (!is_own || grounds_read(against, declared, error));
}

static bool read_columns(mcp_scope *scope, const value *headings, reading_flags *flags,
                         fault *error)
{
    name_list columns = {0};
    for (size_t i = 0; headings && i < value_length(headings); i++) {
        const char *field;
        const char *heading;
        if (!value_to_string(value_key_at(headings, i), "a field of columns", &scope->pool, &field,
                             error) ||
            !value_to_string(value_member_at(headings, i), "each of columns", &scope->pool,
                             &heading, error))
            return false;
        if (!names_add(&columns, &scope->pool, arena_printf(&scope->pool, "%s=%s", field, heading)))
            return fault_out_of_memory(error);
    }
    flags->columns = columns.each;
    return true;
}

bool document_call(mcp_scope *scope, const tool_argument *given, document_handler handle,
                   tool_result *result, fault *error)
{
    reading_flags flags = {.format = given[FORMAT].text.bytes,
                           .project = given[PROJECT].text.bytes,
                           .baseline_project = given[BASELINE_PROJECT].text.bytes,
                           .sheet = given[SHEET].text.bytes};
    if (!read_columns(scope, given[COLUMNS].named, &flags, error))
        return false;
    moment as_of =
        given[AS_OF].text.bytes ? moment_parse_plain_day(given[AS_OF].text) : (moment){0};
    if (given[AS_OF].text.bytes && !as_of.is_valid)
        return fault_set(error, "as_of must be a date, written YYYY-MM-DD");
    const char *policy_path = given[POLICY].text.bytes;
    const gated_output *declared = NULL;
    input document = {0};
    grounds against = {0};
    bool ok = document_call_take(scope, given[PATH].text.bytes, given[TEXT].text, flags, &document,
                                 &declared, error) &&
              read_grounds(scope, given, flags, declared, &against, error);
    policy_path = policy_path || !declared ? policy_path : declared->policy.resolved;
    if (ok && policy_path) {
        loaded_policy loaded;
        loaded_policy_start(&loaded, policy_input(policy_path), scope->setting->known);
        submission work = {.document = &document, .as_of = as_of, .is_gated = declared != NULL};
        grounds_apply(&against, &work);
        handle(&loaded, work, result);
        loaded_policy_free(&loaded);
    }
    grounds_free(&against);
    input_free(&document);
    return ok && (policy_path || fault_set(error, "policy is missing"));
}
