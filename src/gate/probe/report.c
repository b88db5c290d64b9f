/* The result of a probe, for people and as JSON. */
#include "gate/probe/probe.h"

#include "formats/json_writer.h"
#include "gate/report/report.h"

/* The survivors of one kind at one path. */
typedef struct {
    const survivor *example;
    size_t count, warned;
} kind_tally;

/* The example is one that drew no warning, if there is one, since those matter more. */
static void tally_survivor(kind_tally *tally, const survivor *each)
{
    if (!tally->example || (tally->example->drew_warning && !each->drew_warning))
        tally->example = each;
    tally->count++;
    tally->warned += each->drew_warning;
}

static void add_kind(buffer *out, const probe_result *result, const kind_tally *tally)
{
    const survivor *example = tally->example;
    buffer_printf(out, "  %4zu %-12s %s: %s", tally->count, damage_names[example->kind],
                  example->path, example->change);
    if (tally->warned == tally->count)
        buffer_add_string(out, "  [drew a warning]");
    else if (tally->warned)
        buffer_printf(out, "  [%zu of them drew a warning]", tally->warned);
    buffer_add_string(out, "  (");
    add_finding_location(out, &(finding){.source = result->document,
                                         .at = example->at,
                                         .changed = example->changed,
                                         .place = span_of(example->place)});
    buffer_add_string(out, ")\n");
}

static void add_group(buffer *out, const probe_result *result, size_t number,
                      const kind_tally *tallies)
{
    const probe_group *group = &result->groups[number];
    buffer_printf(out, "%s: %zu of %zu still pass\n", *group->path ? group->path : "$",
                  group->survived, group->tried);
    for (size_t kind = 0; kind < DAMAGE_KIND_COUNT; kind++)
        if (tallies[kind].count)
            add_kind(out, result, &tallies[kind]);
}

static void add_groups(buffer *out, const probe_result *result, size_t most)
{
    arena pool = {0};
    kind_tally(*tallies)[DAMAGE_KIND_COUNT] =
        arena_zeroed(&pool, result->group_count, sizeof *tallies);
    out->failed |= !tallies;
    for (size_t i = 0; tallies && i < result->survivor_count; i++) {
        const survivor *each = &result->survivors[i];
        tally_survivor(&tallies[each->group][each->kind], each);
    }
    size_t count = 0;
    for (size_t i = 0; tallies && i < result->group_count; i++)
        if (result->groups[i].survived && count++ < most)
            add_group(out, result, i, tallies[i]);
    if (count > most)
        buffer_printf(out, "and %zu more paths\n", count - most);
    arena_free(&pool);
}

void probe_add_text(buffer *out, const probe_result *result, size_t most)
{
    add_groups(out, result, most);
    if (result->places_chosen < result->places)
        buffer_printf(
            out,
            "sampled: the document is long, so %zu of its %zu places were damaged, evenly "
            "spread over each path\n",
            result->places_chosen, result->places);
    buffer_printf(out, "survivors: %zu  (%zu tried, %zu caught, %zu declared free)\n",
                  result->survivor_count, result->tried, result->tried - result->survivor_count,
                  result->free);
}

static void add_text_member(buffer *out, const char *before, const char *key, span text)
{
    buffer_printf(out, "%s\"%s\":", before, key);
    json_add_safe_text(out, text);
}

static void add_survivor(buffer *out, const survivor *each)
{
    add_text_member(out, "{", "path", span_of(each->path));
    add_text_member(out, ",", "change", span_of(each->change));
    buffer_printf(out, ",\"kind\":\"%s\",\"warned\":%s,\"line\":%u,\"column\":%u",
                  damage_names[each->kind], each->drew_warning ? "true" : "false", each->at.line,
                  each->at.column);
    add_changed_members(out, each->changed, "");
    if (*each->place)
        add_text_member(out, ",", "place", span_of(each->place));
    buffer_add_byte(out, '}');
}

void probe_add_json(buffer *out, const probe_result *result, size_t most)
{
    add_text_member(out, "{", "document", span_of(input_label(result->document)));
    add_text_member(out, ",", "policy", result->policy_name);
    buffer_printf(out, ",\"tried\":%zu,\"caught\":%zu,\"free\":%zu,\"sampled\":%s,\"survivors\":[",
                  result->tried, result->tried - result->survivor_count, result->free,
                  result->places_chosen < result->places ? "true" : "false");
    for (size_t i = 0; i < result->survivor_count && i < most; i++) {
        buffer_add_string(out, i ? "," : "");
        add_survivor(out, &result->survivors[i]);
    }
    buffer_add_byte(out, ']');
    if (result->survivor_count > most)
        buffer_printf(out, ",\"left_out\":%zu", result->survivor_count - most);
    buffer_add_byte(out, '}');
}
