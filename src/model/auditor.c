#include "model/auditor.h"

#include "model/path.h"
#include "model/show.h"

#include <stdio.h>

static const audit_rule all_clear = {0, SEVERITY_INFO};
static const audit_rule cannot_audit = {900, SEVERITY_FAIL};

static void emit(audit *context, audit_rule rule, audit_place place, const value *at,
                 const sheet_field *blank, outcome result)
{
    char id[64];
    const auditor_spec *spec = context->spec;
    snprintf(id, sizeof id, "%s-%03d", spec->id_prefix ? spec->id_prefix : "AUD", rule.number);
    finding_subject subject = {
        .rule_id = span_of(id),
        .severity = rule.severity,
        .where = place.where,
        .at = at ? at : place.node,
        .blank = blank,
        .is_about_shape = rule.number == cannot_audit.number,
        .node = place.node,
    };
    stream_emit(context->stream, &subject, result);
}

static bool is_text(span bytes)
{
    return text_valid_length(bytes) == bytes.length;
}

/* What is wrong with a plugin's finding, or NULL if it can be reported as it is. */
static const char *flaw_of(const finding *item)
{
    if ((unsigned)item->result > OUTCOME_OK)
        return "an unknown outcome";
    if ((unsigned)item->severity > SEVERITY_INFO)
        return "an unknown severity";
    if (!is_text(item->rule_id) || !is_text(item->path))
        return "an id or a path that is not UTF-8";
    return text_is_blank(item->rule_id) ? "no rule id" : NULL;
}

void audit_fail(audit *context, const char *format, ...)
{
    fault cause;
    va_list arguments;
    va_start(arguments, format);
    fault_vat(&cause, (position){0}, format, arguments);
    va_end(arguments);
    text_add_valid(&context->stream->message, span_of(cause.message));
    stream_emit(context->stream, &(finding_subject){.rule_id = span_of(context->spec->name)},
                OUTCOME_ERROR);
}

void audit_emit(audit *context, const finding *item)
{
    if (flaw_of(item)) {
        audit_fail(context, "it gave a finding with %s", flaw_of(item));
        return;
    }
    const value *node = path_find(context->root, item->path);
    finding_subject subject = {
        .rule_id = item->rule_id,
        .severity = item->severity,
        .path = item->path.bytes ? item->path : SPAN("$"),
        .at = node,
        .node = node,
    };
    text_add_valid(&context->stream->message, item->message);
    stream_emit(context->stream, &subject, item->result);
}

void audit_report(audit *context, audit_rule rule, audit_place place, const value *at,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&context->stream->message, format, arguments);
    va_end(arguments);
    emit(context, rule, place, at, NULL, OUTCOME_NOT_OK);
}

void audit_report_field(audit *context, audit_rule rule, audit_place place, const char *key,
                        const char *format, ...)
{
    buffer *message = &context->stream->message;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(message, format, arguments);
    va_end(arguments);
    const value *at = value_get(place.node, span_of(key));
    sheet_field field = wording_find_field(context->document, place.node, span_of(key));
    if (context->plain && !at && field.home != FIELD_UNMAPPED && !field.has_cell) {
        buffer_add_string(message, "; ");
        wording_add_lack(message, &field);
    }
    emit(context, rule, place, at, at ? NULL : &field, OUTCOME_NOT_OK);
}

phrase audit_name(const audit *context, const value *item, const value *id)
{
    return wording_row_or(context->plain, item, value_show(id).text);
}

void audit_error(audit *context, audit_rule rule, audit_place place, const value *at,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&context->stream->message, format, arguments);
    va_end(arguments);
    emit(context, rule, place, at, NULL, OUTCOME_ERROR);
}

void audit_wrong_type(audit *context, audit_place place, const char *name, const value *found,
                      const char *expected)
{
    audit_report(context, cannot_audit, place, found, "cannot audit: %s is %s; it must be %s", name,
                 value_describe(found).text, expected);
}

const value *audit_list(audit *context, const value *root, const char *key)
{
    const value *list = value_get(root, span_of(key));
    if (value_is(list, VALUE_LIST))
        return list;
    audit_wrong_type(context, (audit_place){root, NULL}, key, list, "a list");
    return NULL;
}

void auditor_run(const auditor_spec *auditor, const reading *document, const param *params,
                 bool has_plain_words, finding_stream *stream)
{
    const value *root = &document->root;
    audit context = {.spec = auditor, .document = document, .root = root, .stream = stream};
    context.plain = has_plain_words ? document : NULL;
    audit_place whole = {root, NULL};
    size_t before = stream->counts.checked + stream->counts.errors;
    if (!auditor->run(root, params, &context) || context.work.failed) {
        audit_error(&context, cannot_audit, whole, NULL, OUT_OF_MEMORY);
    } else if (auditor->all_clear && stream->counts.checked + stream->counts.errors == before) {
        buffer_add_string(&stream->message, auditor->all_clear);
        emit(&context, all_clear, whole, NULL, NULL, OUTCOME_OK);
    }
    if (auditor->id_prefix)
        stream_show_errata(stream, context.errata,
                           (errata_reach){REACH_AUDITOR, span_of(auditor->id_prefix)});
    arena_free(&context.scratch);
    buffer_free(&context.work);
}
