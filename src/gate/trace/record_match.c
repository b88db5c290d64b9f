#include "gate/trace/record_match.h"

#include "formats/json_reader.h"
#include "model/equality.h"
#include "model/show.h"

#include <stdio.h>

static bool is_seal(const value *key)
{
    return value_is_text(key, "hash") || value_is_text(key, "prev");
}

bool record_is_closing(const value *record)
{
    const value *type = value_get(record, SPAN("type"));
    return value_is_text(type, "verdict") || value_is_text(type, "result");
}

static bool same_value(trace_reader *in, const value *a, const value *b)
{
    bool same = false;
    return value_equals(a, b, &same) ? same : reader_out_of_memory(in);
}

shown record_title(const value *record)
{
    shown result;
    const value *rule = value_get(record, SPAN("rule_id"));
    const char *type =
        value_is_text(value_get(record, SPAN("type")), "error") ? "error" : "finding";
    if (record_is_closing(record))
        return (shown){"the verdict"};
    if (!value_is(rule, VALUE_TEXT))
        return (shown){"the error"};
    snprintf(result.text, sizeof result.text, "the %s of %.200s at %.200s", type,
             value_show_bare(rule).text, value_show_bare(value_get(record, SPAN("path"))).text);
    return result;
}

/* Compares two messages. The recorded one may be a forger's, so a divergence shows only ours. */
static bool compare_message(const record_check *check, const value *recorded, const value *ours,
                            const shown *name)
{
    if (value_is(recorded, VALUE_TEXT) &&
        (check->allows_wording || span_equals(value_span(recorded), value_span(ours))))
        return true;
    return diverge(check->found, DIVERGED_RESULT, check->in->number,
                   "%s: the recorded message differs from the recomputed one, %s", name->text,
                   value_show(ours).text);
}

/* Reports the first member that differs. */
static bool compare_members(const record_check *check, const value *recorded, const value *ours,
                            const shown *name)
{
    trace_reader *in = check->in;
    for (size_t i = 0; i < value_length(ours); i++) {
        const value *key = value_key_at(ours, i);
        const value *expected = value_member_at(ours, i);
        const value *found = value_get(recorded, value_span(key));
        if (value_is_text(key, "message")) {
            if (!compare_message(check, found, expected, name))
                return false;
        } else if (expected->kind == VALUE_OBJECT && value_is(found, VALUE_OBJECT)) {
            if (!compare_members(check, found, expected, name))
                return false;
        } else if (!found || !same_value(in, found, expected)) {
            return diverge(check->found, DIVERGED_RESULT, in->number,
                           "%s: %s is recorded as %s, but recomputed as %s", name->text,
                           value_show_bare(key).text, found ? value_show(found).text : "absent",
                           value_show(expected).text);
        }
    }
    for (size_t i = 0; i < value_length(recorded); i++) {
        const value *key = value_key_at(recorded, i);
        if (!value_get(ours, value_span(key)) && !(recorded == &in->tree && is_seal(key)))
            return diverge(check->found, DIVERGED_RESULT, in->number,
                           "%s: the record has the extra member %s", name->text,
                           value_show(key).text);
    }
    return true;
}

int record_compare_places(const value *recorded, const value *ours)
{
    size_t theirs;
    size_t expected;
    if (value_to_count(value_get(recorded, SPAN("seq")), &theirs) &&
        value_to_count(value_get(ours, SPAN("seq")), &expected))
        return (theirs > expected) - (theirs < expected);
    return record_is_closing(recorded) - record_is_closing(ours);
}

bool record_matches(record_check check, const value *ours)
{
    const value *recorded = reader_tree(check.in);
    shown name = record_title(ours);
    return recorded && compare_members(&check, recorded, ours, &name);
}

bool record_parse_body(trace_reader *in, buffer *body, arena *pool, value *ours)
{
    buffer_add_byte(body, '}');
    fault cause;
    if (body->failed ||
        !json_read((span){buffer_string(body), body->length}, 2, pool, ours, &cause))
        return reader_out_of_memory(in);
    body->length--;
    return true;
}
