#include "gate/report/severity_scale.h"

#include "base/pieces.h"
#include "model/id.h"

/* Whether a severity is a number, which a sheet gives as text. */
static bool is_score(const value *severity)
{
    if (!value_is(severity, VALUE_TEXT))
        return value_is(severity, VALUE_NUMBER);
    span rest = value_span(severity);
    span_take(&rest, "-");
    bool has_digits = span_take_while(&rest, ascii_is_digit).length > 0;
    if (span_take(&rest, "."))
        has_digits &= span_take_while(&rest, ascii_is_digit).length > 0;
    return has_digits && !rest.length;
}

/* Folding a score would drop its sign. */
span severity_label(const value *severity, buffer *work)
{
    return is_score(severity) ? id_text(severity, work) : label_text(severity, work);
}

/* The rank of a score, in hundredths so that one such as 2.5 has its place. */
static int64_t rank_of_number(const value *number)
{
    decimal exact;
    int64_t rank;
    if (!is_score(number) || !decimal_parse(value_span(number), &exact))
        return NO_RANK;
    exact.exponent += 2;
    return decimal_to_whole(decimal_rounded(exact, 0), &rank) ? rank : NO_RANK;
}

/* The usual words stand where they would on a scale of 1 to 5. "4 - Major" counts by its word. */
static int64_t usual_rank(const value *severity, buffer *work)
{
    static const struct {
        int64_t rank;
        const char *labels;
    } levels[] = {
        {550, "catastrophic fatal"},
        {500, "critical extreme veryhigh"},
        {450, "severe"},
        {400, "high major serious"},
        {300, "medium moderate"},
        {200, "low minor"},
        {100, "verylow negligible insignificant"},
    };
    if (!value_is(severity, VALUE_TEXT) || is_score(severity))
        return rank_of_number(severity);
    span label = label_text(severity, work);
    int64_t number;
    bool has_number = span_take_number(&label, &number);
    span_take_while(&label, ascii_is_no_letter);
    span word = span_take_while(&label, ascii_is_letter);
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (span_is_among(word, levels[i].labels))
            return levels[i].rank;
    return has_number ? number * 100 : NO_RANK;
}

static bool put_rank(severity_scale *scale, const value *label, int64_t rank)
{
    if (!value_is_id(label))
        return true;
    int64_t *kept = arena_alloc(scale->pool, sizeof *kept);
    const void **slot =
        kept ? hash_map_slot(&scale->own_ranks, severity_label(label, scale->work)) : NULL;
    if (slot) {
        *kept = rank;
        *slot = kept;
    }
    return slot != NULL;
}

/* The list of severities that the policy's shape or one of its `enum` rules allows, or NULL. */
static const value *allowed_severities(const policy *rules)
{
    const shape_field *findings =
        rules->shape ? hash_map_get(&rules->shape->by_key, SPAN("findings")) : NULL;
    const shape_field *severity = findings && findings->table
                                      ? hash_map_get(&findings->table->by_key, SPAN("severity"))
                                      : NULL;
    const value *allowed = severity ? severity->allowed : NULL;
    for (size_t i = 0; i < rules->rule_count && !allowed; i++) {
        const value *params = value_get(rules->rules[i].written, SPAN("params"));
        if (value_is_text(value_get(params, SPAN("field")), "severity"))
            allowed = value_get(params, SPAN("allowed"));
    }
    return value_is(allowed, VALUE_LIST) && value_length(allowed) ? allowed : NULL;
}

/* A list starts with its worst, unless its ends are usual words or numbers that say otherwise. */
static bool read_listed_scale(severity_scale *scale, const value *list)
{
    size_t count = value_length(list);
    int64_t first = usual_rank(value_item(list, 0), scale->work);
    int64_t last = usual_rank(value_item(list, count - 1), scale->work);
    bool rises = first == NO_RANK ? last > 300 : last == NO_RANK ? first < 300 : first < last;
    for (size_t i = 0; i < count; i++)
        if (!put_rank(scale, value_item(list, i), (int64_t)(rises ? i : count - i)))
            return false;
    return true;
}

bool scale_read(severity_scale *scale, const policy *rules, arena *pool, buffer *work)
{
    *scale = (severity_scale){.pool = pool, .work = work};
    if (!hash_map_init(&scale->own_ranks, pool, 0))
        return false;
    const value *ranks = value_get(rules->vars, SPAN("severities"));
    if (!value_is(ranks, VALUE_OBJECT)) {
        const value *list =
            value_is(ranks, VALUE_LIST) && value_length(ranks) ? ranks : allowed_severities(rules);
        return !list || read_listed_scale(scale, list);
    }
    scale->is_scored = true;
    for (size_t i = 0; i < value_length(ranks); i++)
        if (!put_rank(scale, value_key_at(ranks, i), rank_of_number(value_member_at(ranks, i))))
            return false;
    return true;
}

int64_t scale_rank(const severity_scale *scale, const value *severity)
{
    span label = severity ? severity_label(severity, scale->work) : SPAN("");
    const int64_t *own = hash_map_get(&scale->own_ranks, label);
    if (own)
        return *own;
    bool is_usual = !scale->own_ranks.count || (scale->is_scored && is_score(severity));
    return is_usual ? usual_rank(severity, scale->work) : NO_RANK;
}
