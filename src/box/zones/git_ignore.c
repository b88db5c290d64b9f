#include "box/zones/git_ignore.h"

#include "box/zones/git_config.h"
#include "box/zones/hidden.h"

enum { LONGEST_RULES = 1 << 20 };

void git_ignore_add_callers(const plan *reach, const char *chosen, buffer *rules)
{
    const sandbox *zones = reach->zones;
    path_text written = chosen ? git_config_path(zones, reach->agent->territory, chosen)
                               : git_config_callers_file(zones, "ignore");
    arena pool = {0};
    const char *file;
    fault cause = {0};
    if (sandbox_resolve(zones, "/", written.text, NULL, &pool, &file, &cause) &&
        !hidden_covers(reach, file) && path_read_start(file, LONGEST_RULES, rules))
        buffer_add_byte(rules, '\n');
    rules->failed |= cause.kind == FAULT_OUT_OF_MEMORY;
    arena_free(&pool);
}

void git_add_literal_pattern(buffer *out, const char *path)
{
    for (; *path; path++) {
        buffer_add_string(out, strchr("*?[\\ ", *path) ? "\\" : "");
        buffer_add(out, (span){*path == '\n' || *path == '\r' ? "?" : path, 1});
    }
}

void git_ignore_add_hidden(const plan *reach, const char *top, buffer *rules)
{
    for (size_t i = 0; i < plan_count(reach); i++) {
        const plan_entry *entry = plan_at(reach, i);
        if (entry->kind != ENTRY_HIDDEN || !path_is_within(path_parent(entry->path).text, top))
            continue;
        git_add_literal_pattern(rules, entry->path + strlen(top));
        buffer_add_byte(rules, '\n');
    }
}
