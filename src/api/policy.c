/* Loading a policy, and telling what it holds. */
#include "api/handles.h"

#include "base/memory.h"
#include "base/suggest.h"
#include "formats/json_reader.h"
#include "formats/json_writer.h"
#include "formats/toml_writer.h"
#include "gate/brief/brief.h"

static vetbox_policy *compile(input source, const file_shelf *shelf, const vetbox_registry *known,
                              vetbox_error *error)
{
    vetbox_policy *handle = memory_alloc(sizeof *handle);
    if (!handle) {
        input_free(&source);
        return api_refuse(error, OUT_OF_MEMORY);
    }
    if (loaded_policy_start_from(&handle->loaded, source, shelf, registry_or_builtin(known)))
        return handle;
    api_fail(error, input_label(&handle->loaded.source), &handle->loaded.error);
    vetbox_policy_free(handle);
    return NULL;
}

vetbox_policy *vetbox_policy_load(const char *path, const vetbox_registry *known,
                                  vetbox_error *error)
{
    return compile(policy_input(path), NULL, known, error);
}

vetbox_policy *vetbox_policy_parse(const char *name, const char *text, size_t length,
                                   const vetbox_registry *known, vetbox_error *error)
{
    return compile(input_from_bytes(ROLE_POLICY, span_of(name), (span){text, length}), NULL, known,
                   error);
}

vetbox_policy *vetbox_policy_assemble(const vetbox_input *source, const vetbox_input *files,
                                      const vetbox_registry *known, vetbox_error *error)
{
    if (!source || !source->name)
        return api_refuse(error, "there is no policy");
    input_shelf given = api_shelf(files);
    return compile(source->bytes ? api_read_input(ROLE_POLICY, source)
                                 : shelf_take(&given.shelf, ROLE_POLICY, source->name),
                   &given.shelf, known, error);
}

static vetbox_input publish_input(const char *name, const input *file)
{
    return (vetbox_input){name, input_bytes(file).bytes, file->contents.length};
}

vetbox_input vetbox_policy_get_input(const vetbox_policy *handle, size_t index)
{
    if (handle && index == 0)
        return publish_input(handle->loaded.source.path, &handle->loaded.source);
    const attachment *file = handle ? handle->loaded.files.first : NULL;
    while (file && --index)
        file = file->next;
    return file ? publish_input(file->name, &file->source) : (vetbox_input){0};
}

static void add_member(buffer *out, const char *before, const char *key, span text)
{
    buffer_printf(out, "%s\"%s\":", before, key);
    json_add_text(out, text);
}

static void describe_rule(buffer *out, const policy_rule *rule)
{
    const value *params = value_get(rule->written, SPAN("params"));
    add_member(out, "{", "id", rule->id);
    add_member(out, ",", "description", rule->description);
    add_member(out, ",", "severity", span_of(severity_name(rule->severity)));
    add_member(out, ",", "check", span_of(rule->check->name));
    buffer_add_string(out, params ? ",\"params\":" : ",\"params\":{}");
    if (params)
        json_add_value(out, params);
    buffer_add_byte(out, '}');
}

bool vetbox_policy_brief(const vetbox_policy *handle, const char *format, vetbox_bytes *brief,
                         vetbox_error *error)
{
    *brief = (vetbox_bytes){0};
    if (!handle)
        return api_refuse(error, "there is no policy");
    size_t chosen = BRIEF_TEXT;
    buffer out = {0};
    fault cause;
    if ((!format || choice_find("format", brief_format_at, format, &chosen, &cause)) &&
        brief_add(&out, &handle->loaded.rules, (brief_format)chosen,
                  loaded_policy_settle_date(&handle->loaded, (moment){0}), &cause))
        return api_give_bytes(&out, brief, error);
    buffer_free(&out);
    return api_fail(error, NULL, &cause);
}

bool vetbox_policy_describe(const vetbox_policy *handle, vetbox_bytes *json, vetbox_error *error)
{
    *json = (vetbox_bytes){0};
    if (!handle)
        return api_refuse(error, "there is no policy");
    const policy *rules = &handle->loaded.rules;
    buffer out = {0};
    add_member(&out, "{", "name", rules->name);
    add_member(&out, ",", "domain", rules->domain);
    add_member(&out, ",", "version", rules->version);
    add_member(&out, ",", "gate", span_of(gate_name(rules->gate)));
    buffer_add_string(&out, ",\"rules\":[");
    for (size_t i = 0; i < rules->rule_count; i++) {
        buffer_add_string(&out, i ? "," : "");
        describe_rule(&out, &rules->rules[i]);
    }
    buffer_add_string(&out, "],\"tables\":");
    json_add_value(&out, rules->tree);
    buffer_add_byte(&out, '}');
    return api_give_bytes(&out, json, error);
}

bool vetbox_policy_spell(const char *json, size_t length, vetbox_bytes *toml, vetbox_error *error)
{
    *toml = (vetbox_bytes){0};
    input source = input_from_bytes(ROLE_POLICY, SPAN(""), (span){json, length});
    arena pool = {0};
    buffer out = {0};
    value root;
    fault cause;
    bool ok = (!source.unreadable || fault_set(&cause, "%s", source.unreadable)) &&
              json_read(input_bytes(&source), LIMIT_DEPTH, &pool, &root, &cause) &&
              toml_add_document(&out, &root, &cause);
    arena_free(&pool);
    input_free(&source);
    if (ok)
        return api_give_bytes(&out, toml, error);
    buffer_free(&out);
    return api_fail(error, NULL, &cause);
}

void vetbox_policy_free(vetbox_policy *handle)
{
    if (handle)
        loaded_policy_free(&handle->loaded);
    memory_free(handle);
}
