#include "box/zones/git_identity.h"

#include "box/zones/git_config.h"
#include "box/zones/git_ignore.h"
#include "box/zones/git_repository.h"

/* The configuration that is being made up. */
typedef struct {
    const plan *reach;
    made_up_files *files;
    buffer text;
    const char *ignore_file; /* as the caller's settings name it; NULL if they do not */
    buffer callers_rules;
    name_list tops; /* of the work trees that have their settings already */
} settings;

static void add_setting(buffer *out, const char *section, const char *key, const char *value)
{
    buffer_printf(out, "[%s]\n\t%s = ", section, key);
    git_config_add_quoted(out, value);
    buffer_add_byte(out, '\n');
}

/* The ignore file is copied into the box, so an agent must not be able to choose it. */
static void take_callers_setting(void *context, const git_config_item *item)
{
    settings *made = context;
    if (strcmp(item->name, "user.name") == 0 || strcmp(item->name, "user.email") == 0)
        add_setting(&made->text, "user", item->name + strlen("user."), item->value);
    if (strcmp(item->name, "core.excludesfile") == 0 && item->is_trusted) {
        made->ignore_file = arena_string(made->files->pool, span_of(item->value));
        made->files->failed |= !made->ignore_file;
    }
}

/* Adds a file whose name ends in the count of those before it. Returns its path. */
static const char *add_file(const settings *made, const char *kind, buffer *contents)
{
    const char *name = arena_printf(made->files->pool, "%s-%zu", kind, made_up_count(made->files));
    made->files->failed |= !name;
    return name ? made_up_add(made->files, name, contents) : "";
}

/* Git has one setting for an ignore file, so each such file repeats the caller's rules. */
static void add_ignore_file(const settings *made, span more_rules, buffer *out)
{
    buffer rules = {0};
    buffer_add(&rules, buffer_span(&made->callers_rules));
    buffer_add(&rules, more_rules);
    add_setting(out, "core", "excludesFile", add_file(made, "gitignore", &rules));
    buffer_free(&rules);
}

/* No upstream can be saved. So a new branch does not try to record one, which would fail after the
 * branch was made, and a bare `git push` needs none. */
static void add_ways_round_frozen_config(buffer *out)
{
    add_setting(out, "branch", "autoSetupMerge", "false");
    add_setting(out, "push", "default", "current");
}

static void include_for(settings *made, const git_repository *repository, buffer *contents)
{
    buffer condition = {0};
    buffer_add_string(&condition, "gitdir:");
    git_add_literal_pattern(&condition, repository->own.text);
    buffer_add_string(&made->text, "[includeIf ");
    git_config_add_quoted(&made->text, buffer_string(&condition));
    buffer_add_string(&made->text, "]\n\tpath = ");
    git_config_add_quoted(&made->text, add_file(made, "gitconfig", contents));
    buffer_add_byte(&made->text, '\n');
    made->files->failed |= condition.failed;
    buffer_free(&condition);
}

/* Adds settings for the repository around `folder`. They hold for that one alone, and not for
 * another that the agent clones. */
static void add_repository_around(settings *made, const char *folder)
{
    git_repository repository;
    if (!git_repository_around(folder, &repository) || names_have(&made->tops, repository.top.text))
        return;
    arena *pool = made->files->pool;
    buffer hidden = {0};
    buffer own = {0};
    git_ignore_add_hidden(made->reach, repository.top.text, &hidden);
    if (hidden.length)
        add_ignore_file(made, buffer_span(&hidden), &own);
    if (!plan_lets_write(made->reach, path_join(repository.common.text, "config").text))
        add_ways_round_frozen_config(&own);
    if (own.length)
        include_for(made, &repository, &own);
    made->files->failed |=
        hidden.failed || own.failed ||
        !names_add(&made->tops, pool, arena_string(pool, span_of(repository.top.text)));
    buffer_free(&hidden);
    buffer_free(&own);
}

static void add_rules_and_repositories(settings *made)
{
    const plan *reach = made->reach;
    git_ignore_add_callers(reach, made->ignore_file, &made->callers_rules);
    if (made->callers_rules.length)
        add_ignore_file(made, SPAN(""), &made->text);
    add_repository_around(made, reach->agent->territory);
    for (size_t i = 0; i < plan_count(reach); i++) {
        const plan_entry *entry = plan_at(reach, i);
        if (entry->kind == ENTRY_HIDDEN)
            add_repository_around(made, path_parent(entry->path).text);
        else if (entry->kind == ENTRY_WRITE)
            add_repository_around(made, entry->path);
    }
}

/* A view has a git of its own, which holds the caller's rules and can be configured. */
const char *git_make_up_settings(const plan *reach, made_up_files *files)
{
    settings made = {.reach = reach, .files = files};
    git_config_reader reader = {reach->zones, take_callers_setting, .context = &made};
    git_config_read_callers(&reader);
    if (!reach->view)
        add_rules_and_repositories(&made);
    files->failed |= reader.failed || made.callers_rules.failed;
    const char *path = made_up_add(
        files, reach->zones->mode == MODE_FULL ? "/etc/gitconfig" : "gitconfig", &made.text);
    buffer_free(&made.text);
    buffer_free(&made.callers_rules);
    return path;
}
