#include "gate/policy/probe_settings.h"

#include "base/suggest.h"
#include "gate/policy/expressions.h"
#include "model/show.h"

const char *const damage_names[] = {
    [DAMAGE_NUDGED] = "nudged",
    [DAMAGE_TENFOLD] = "tenfold",
    [DAMAGE_NEGATED] = "negated",
    [DAMAGE_DAY] = "day",
    [DAMAGE_YEAR] = "year",
    [DAMAGE_BLANK] = "blank",
    [DAMAGE_PLACEHOLDER] = "placeholder",
    [DAMAGE_FLIPPED] = "flipped",
    [DAMAGE_UNKNOWN_ID] = "unknown_id",
    [DAMAGE_OTHER_ID] = "other_id",
    [DAMAGE_TYPE] = "type",
    [DAMAGE_NULL] = "null",
    [DAMAGE_REMOVED] = "removed",
    [DAMAGE_MISSPELT] = "misspelt",
    [DAMAGE_DROPPED] = "dropped",
    [DAMAGE_DOUBLED] = "doubled",
    [DAMAGE_EMPTIED] = "emptied",
    [DAMAGE_KIND_COUNT] = NULL,
};

enum { EVERY_KIND = (1 << DAMAGE_KIND_COUNT) - 1 };

static const char *damage_name_at(size_t index)
{
    return damage_names[index];
}

/* Both `path` and `kinds` take one text or a list of them. */
static size_t count_of_texts(const value *given)
{
    return given->kind == VALUE_LIST ? value_length(given) : 1;
}

static const char *text_at(settings_reader *in, const char *key, const value *given, size_t index)
{
    const value *text = given->kind == VALUE_LIST ? value_item(given, index) : given;
    if (text->kind != VALUE_TEXT) {
        settings_wrong_type(in, key, text, "text, or a list of texts");
        return NULL;
    }
    const char *copy = arena_string(in->pool, value_span(text));
    return copy || fault_out_of_memory(in->error) ? copy : NULL;
}

static bool read_paths(settings_reader *in, const value *written, free_damage *entry)
{
    const value *given = value_get(written, SPAN("path"));
    if (value_is_empty(given))
        return settings_fail(in, written, "path is missing; add path = \"tasks[].notes\"");
    entry->path_count = count_of_texts(given);
    selector *paths = arena_zeroed(in->pool, entry->path_count, sizeof *paths);
    entry->paths = paths;
    for (size_t i = 0; paths && i < entry->path_count; i++) {
        const char *text = text_at(in, "path", given, i);
        if (!text)
            return false;
        /* A path that was copied from a finding starts at the root's sign. */
        if (text[0] == '$' && (text[1] == '.' || text[1] == '['))
            text += 1 + (text[1] == '.');
        if (!selector_parse_scope(span_of(text), in->pool, &paths[i], in->error))
            return settings_point_at(in, given);
    }
    return paths || fault_out_of_memory(in->error);
}

static bool read_kinds(settings_reader *in, const value *written, free_damage *entry)
{
    const value *given = value_get(written, SPAN("kinds"));
    entry->kinds = given ? 0 : EVERY_KIND;
    for (size_t i = 0; given && i < count_of_texts(given); i++) {
        const char *name = text_at(in, "kinds", given, i);
        size_t kind;
        if (!name)
            return false;
        if (!choice_find("kind of damage", damage_name_at, name, &kind, in->error))
            return settings_point_at(in, given);
        entry->kinds |= damage_set_of((damage_kind)kind);
    }
    return entry->kinds ||
           settings_fail(in, given, "kinds is empty; leave it out to mean them all");
}

static bool read_entries(settings_reader *in, const value *list, probe_settings *result)
{
    static const char *const keys[] = {"path", "kinds", "where", "reason", NULL};
    if (list->kind != VALUE_LIST)
        return settings_wrong_type(in, "free", list, "a list of tables");
    free_damage *entries = arena_zeroed(in->pool, value_length(list), sizeof *entries);
    *result = (probe_settings){entries, value_length(list)};
    for (size_t i = 0; entries && i < value_length(list); i++) {
        const value *written = value_item(list, i);
        if (!settings_check_keys(in, "an entry of free", written, keys) ||
            !read_paths(in, written, &entries[i]) || !read_kinds(in, written, &entries[i]) ||
            !settings_expression(in, "where", value_get(written, SPAN("where")),
                                 &entries[i].where) ||
            !settings_name(in, written, "reason", &entries[i].reason))
            return false;
    }
    return entries || fault_out_of_memory(in->error);
}

bool probe_settings_compile(settings_reader *in, const value *root, probe_settings *result)
{
    const value *members = value_get(root, SPAN("probe"));
    const value *list = value_get(members, SPAN("free"));
    return settings_check_keys(in, "[probe]", members, (const char *[]){"free", NULL}) &&
           (!list || read_entries(in, list, result) || fault_add_context(in->error, "[probe]"));
}

static bool step_matches(selector_step step, const trail *where)
{
    if (step.kind == STEP_MEMBER)
        return where->key.bytes && span_equals(step.key, where->key);
    return (step.kind == STEP_EACH_MEMBER) == (where->key.bytes != NULL);
}

/* Whether `path` picks the value that `where` leads to. A last step of `**` stands for the value
 * before it, and all that is inside that. */
static bool path_matches(const selector *path, const trail *where)
{
    size_t count = path->count;
    bool takes_deeper = count && span_is(path->steps[count - 1].key, "**");
    size_t depth = trail_depth(where);
    for (count -= takes_deeper; takes_deeper && depth > count; depth--)
        where = where->parent;
    for (; where && count; where = where->parent)
        if (!step_matches(path->steps[--count], where))
            return false;
    return !where && !count;
}

damage_set free_damage_at(const free_damage *entry, const trail *where)
{
    for (size_t i = 0; i < entry->path_count; i++)
        if (path_matches(&entry->paths[i], where))
            return entry->kinds;
    return 0;
}

void free_damage_describe(buffer *out, const free_damage *entry)
{
    for (size_t i = 0; i < entry->path_count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", entry->paths[i].name);
    const char *before = " (";
    for (damage_kind kind = 0; entry->kinds != EVERY_KIND && kind < DAMAGE_KIND_COUNT; kind++)
        if (entry->kinds & damage_set_of(kind)) {
            buffer_printf(out, "%s%s", before, damage_names[kind]);
            before = ", ";
        }
    buffer_add_string(out, entry->kinds == EVERY_KIND ? "" : ")");
    if (entry->where) {
        buffer_add_string(out, " where ");
        expr_add_source(out, entry->where);
    }
    buffer_add_string(out, ": ");
    text_add_escaped(out, entry->reason);
}
