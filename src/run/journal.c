#include "run/journal.h"

#include "base/pieces.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "box/zones/git.h"
#include "box/zones/surroundings.h"
#include "box/zones/view.h"
#include "box/zones/walk.h"
#include "formats/json_reader.h"
#include "formats/json_writer.h"
#include "run/records.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define INDEX "index.jsonl"
#define OLDER_INDEX "index.1.jsonl"
#define MARKER_PREFIX "running-"

/* A marker has two lines of JSON. The first is the run's entry so far, and the second says where
 * the agent could write. */
enum { MOST_MARKER_BYTES = 64 << 20, MOST_COMMAND_CHARACTERS = 1000 };

bool journal_folder(const sandbox *zones, bool makes_it, path_text *folder, fault *error)
{
    arena pool = {0};
    const char *resolved = NULL;
    bool ok = sandbox_state_folder(zones, "runs", &pool, &resolved, error);
    snprintf(folder->text, sizeof folder->text, "%s", ok ? resolved : "");
    arena_free(&pool);
    if (!ok || !makes_it || access(folder->text, W_OK) == 0)
        return ok;
    return (file_make_folders(path_parent(folder->text).text, error) &&
            (mkdir(folder->text, 0700) == 0 || errno == EEXIST ||
             fault_from_errno(error, "cannot make the folder"))) ||
           fault_add_context(error, "%s", folder->text);
}

/* It is hidden only in mode full. Mode landlock cannot hide a folder inside a readable one, and
 * would have to refuse an agent that may read the home. */
void journal_hide(plan *reach)
{
    path_text folder;
    fault cause;
    if (reach->zones->mode != MODE_FULL)
        return;
    if (journal_folder(reach->zones, false, &folder, &cause))
        plan_add(reach, ENTRY_HIDDEN, folder.text, "The index of runs is private");
    else
        reach->failed |= fault_lacks_memory(&cause);
}

/* Adds the run's command, cut to a limit. Secrets are taken out before it is cut, so that no part
 * of one is left. */
static void add_command(buffer *out, const launch *start)
{
    buffer whole = {0};
    buffer safe = {0};
    for (const char *const *word = start->words; !start->line && word && *word; word++)
        buffer_printf(&whole, strchr(*word, ' ') ? "%s'%s'" : "%s%s", whole.length ? " " : "",
                      *word);
    surroundings_add_without_secrets(&start->reach, &safe,
                                     start->line ? start->line : buffer_string(&whole));
    buffer_add_string(out, ",\"command\":");
    json_add_safe_text(out, text_prefix(buffer_span(&safe), MOST_COMMAND_CHARACTERS));
    out->failed |= safe.failed || whole.failed;
    buffer_free(&safe);
    buffer_free(&whole);
}

static void add_opening(buffer *out, const launch *start, time_t when, bool lasts)
{
    const plan *reach = &start->reach;
    char stamp[32] = "";
    struct tm parts;
    if (gmtime_r(&when, &parts))
        strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", &parts);
    buffer_printf(out, "{\"time\":\"%s\"", stamp);
    run_add_text(out, reach, "project", reach->zones->project_root);
    run_add_text(out, reach, "agent", reach->agent->name);
    if (lasts)
        buffer_add_string(out, ",\"command\":null");
    else
        add_command(out, start);
    buffer_printf(out, ",\"pid\":%d", getpid());
    run_add_list(out, reach, "ports", reach->agent->ports.each);
}

/* Adds the plan's paths of one kind. A later sweep must find them again, so no secret is taken out
 * of them. */
static void add_paths(buffer *out, const plan *reach, const char *key, entry_kind kind)
{
    const char *before = "";
    buffer_printf(out, ",\"%s\":[", key);
    for (size_t i = 0; i < plan_count(reach); i++) {
        if (plan_at(reach, i)->kind != kind || view_covers(reach, plan_at(reach, i)->path))
            continue;
        buffer_add_string(out, before);
        json_add_safe_text(out, span_of(plan_at(reach, i)->path));
        before = ",";
    }
    buffer_add_byte(out, ']');
}

static void write_marker(const journal_entry *entry, const plan *reach)
{
    buffer text = {.failed = entry->opening.failed};
    buffer_add(&text, buffer_span(&entry->opening));
    buffer_printf(&text, "}\n{\"seconds\":%lld,\"nanoseconds\":%ld", (long long)entry->start.tv_sec,
                  entry->start.tv_nsec);
    add_paths(&text, reach, "write", ENTRY_WRITE);
    add_paths(&text, reach, "frozen", ENTRY_FROZEN);
    buffer_add_string(&text, "}\n");
    if (!text.failed && flock(entry->marker, LOCK_EX) == 0)
        file_write_all(entry->marker, buffer_span(&text));
    buffer_free(&text);
}

void journal_begin(journal_entry *entry, const launch *start, bool lasts)
{
    path_text folder;
    fault ignored;
    if (entry->is_begun || !journal_folder(start->reach.zones, false, &folder, &ignored))
        return;
    *entry = (journal_entry){.is_begun = true, .start = clock_file_time()};
    entry->path = path_join(folder.text, MARKER_PREFIX "XXXXXX");
    entry->marker = mkostemp(entry->path.text, O_CLOEXEC);
    if (entry->marker < 0) {
        entry->path.text[0] = '\0';
        return;
    }
    add_opening(&entry->opening, start, entry->start.tv_sec, lasts);
    write_marker(entry, &start->reach);
}

/* One write to a file that is open for appending needs no lock. */
static void add_to_index(const char *folder, const buffer *line)
{
    path_text index = path_join(folder, INDEX);
    struct stat status;
    if (stat(index.text, &status) == 0 && status.st_size > LIMIT_INDEX_BYTES)
        rename(index.text, path_join(folder, OLDER_INDEX).text);
    SCOPED_DESCRIPTOR file =
        open(index.text, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (file >= 0 && !line->failed)
        file_write_all(file, buffer_span(line));
}

void journal_end(journal_entry *entry, const plan *reach, journal_ending ending)
{
    buffer *line = &entry->opening;
    if (!entry->path.text[0])
        return;
    buffer_printf(line, ",\"seconds\":%lld,\"commands\":%zu,\"status\":%d,\"verdict\":\"%s\"",
                  (long long)(clock_file_time().tv_sec - entry->start.tv_sec), ending.commands,
                  ending.status, ending.verdict);
    if (ending.trace)
        run_add_text(line, reach, "trace", ending.trace);
    buffer_add_string(line, "}\n");
    add_to_index(path_parent(entry->path.text).text, line);
    unlink(entry->path.text);
    close(entry->marker);
    buffer_free(line);
    *entry = (journal_entry){0};
}

/* Returns false for a line that is no JSON object, such as one that a full disk cut short. If the
 * cause is that memory ran out, it also sets `lacks_memory`. */
static bool parse_line(span line, arena *pool, value *root, bool *lacks_memory)
{
    fault error = {0};
    span copy = {arena_string(pool, line), line.length};
    bool ok = copy.bytes && json_read(copy, LIMIT_DEPTH, pool, root, &error);
    *lacks_memory |= !copy.bytes || error.kind == FAULT_OUT_OF_MEMORY;
    return ok && root->kind == VALUE_OBJECT;
}

typedef struct {
    const char *path;
    bool is_held; /* by a run that is under way; if not, this process has the lock */
    span opening;
    value entry, reach;
} marker;

typedef struct {
    const sandbox *zones;
    void (*see)(const sandbox *zones, const marker *found, void *context);
    void *context;
    bool lacks_memory;
} marker_search;

/* Passes over a marker that is empty, since its run has yet to lock it, and one that another
 * process has just swept away. */
static bool visit_marker(void *context, const char *path, found_kind kind)
{
    marker_search *search = context;
    if (kind != FOUND_FILE || !span_starts_with(span_of(file_base_name(path)), SPAN(MARKER_PREFIX)))
        return false;
    SCOPED_DESCRIPTOR file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    marker found = {path, .is_held = flock(file, LOCK_EX | LOCK_NB) != 0};
    arena pool = {0};
    buffer text = {0};
    file_read_rest(file, MOST_MARKER_BYTES, &text);
    span rest = buffer_span(&text);
    found.opening = span_take_line(&rest);
    search->lacks_memory |= text.failed;
    if (parse_line(found.opening, &pool, &found.entry, &search->lacks_memory) &&
        parse_line(rest, &pool, &found.reach, &search->lacks_memory) && access(path, F_OK) == 0)
        search->see(search->zones, &found, search->context);
    buffer_free(&text);
    arena_free(&pool);
    return false;
}

static bool visit_markers(marker_search search, fault *error)
{
    path_text folder;
    if (!journal_folder(search.zones, false, &folder, error))
        return false;
    walk_folder(folder.text, visit_marker, &search);
    return !search.lacks_memory || fault_out_of_memory(error);
}

static void restore_paths(plan *reach, const value *list, entry_kind kind, name_list *also)
{
    for (size_t i = 0; value_is(list, VALUE_LIST) && i < value_length(list); i++) {
        const value *item = value_item(list, i);
        const char *path =
            item->kind == VALUE_TEXT ? arena_string(&reach->pool, value_span(item)) : NULL;
        reach->failed |= item->kind == VALUE_TEXT && !path;
        if (path)
            plan_add(reach, kind, path, "As in the run that was killed");
        if (path && also)
            plan_remember(reach, also, path);
    }
}

typedef struct {
    arena *pool;
    name_list *found;
} warning_list;

static void enter_as_killed(const marker *dead, const plan *reach, const name_list *changed)
{
    buffer line = {0};
    buffer_add(&line, (span){dead->opening.bytes, dead->opening.length - strlen("}")});
    buffer_add_string(&line, ",\"status\":null");
    run_add_list(&line, reach, "new_control_files", changed->each);
    buffer_add_string(&line, "}\n");
    add_to_index(path_parent(dead->path).text, &line);
    unlink(dead->path);
    buffer_free(&line);
}

static void sweep_marker(const sandbox *zones, const marker *found, void *context)
{
    const warning_list *warnings = context;
    size_t seconds = 0;
    size_t nanoseconds = 0;
    if (found->is_held)
        return;
    value_to_count(value_get(&found->reach, SPAN("seconds")), &seconds);
    value_to_count(value_get(&found->reach, SPAN("nanoseconds")), &nanoseconds);
    agent_settings agent = {.name = "", .territory = "/nonexistent"};
    sandbox bare = {
        .environment = zones->environment, .project_root = "/nonexistent", .home = zones->home};
    plan reach = {.zones = &bare, .agent = &agent};
    name_list changed = {0};
    restore_paths(&reach, value_get(&found->reach, SPAN("write")), ENTRY_WRITE,
                  &agent.write_access);
    restore_paths(&reach, value_get(&found->reach, SPAN("frozen")), ENTRY_FROZEN, NULL);
    git_find_new_control_files(&reach, (struct timespec){(time_t)seconds, (long)nanoseconds},
                               &changed);
    bool is_told = !reach.failed && (!changed.count || warnings->found);
    for (size_t i = 0; is_told && i < changed.count; i++)
        is_told = names_have(warnings->found, changed.each[i]) ||
                  names_add(warnings->found, warnings->pool,
                            arena_string(warnings->pool, span_of(changed.each[i])));
    if (is_told)
        enter_as_killed(found, &reach, &changed);
    plan_free(&reach);
}

void journal_sweep(const sandbox *zones, arena *pool, name_list *found)
{
    fault ignored;
    visit_markers((marker_search){zones, sweep_marker, .context = &(warning_list){pool, found}},
                  &ignored);
}

typedef struct {
    journal_reader *read;
    void *context;
} reading_of_journal;

static void read_if_held(const sandbox *zones, const marker *found, void *context)
{
    const reading_of_journal *reader = context;
    (void)zones;
    if (found->is_held)
        reader->read(reader->context, &found->entry);
}

bool journal_read_present(const sandbox *zones, journal_reader *read, void *context, fault *error)
{
    return visit_markers(
        (marker_search){zones, read_if_held, .context = &(reading_of_journal){read, context}},
        error);
}

static bool read_index(const char *path, reading_of_journal reader, fault *error)
{
    arena pool = {0};
    buffer text = {0};
    bool ok = file_read_all(path, MOST_MARKER_BYTES, &text) == FILE_READ || errno == ENOENT ||
              fault_from_errno(error, path);
    for (span rest = buffer_span(&text); ok && rest.length; arena_reset(&pool)) {
        value entry;
        bool lacks_memory = false;
        if (parse_line(span_take_line(&rest), &pool, &entry, &lacks_memory))
            reader.read(reader.context, &entry);
        ok = !lacks_memory || fault_out_of_memory(error);
    }
    buffer_free(&text);
    arena_free(&pool);
    return ok;
}

bool journal_read_past(const sandbox *zones, journal_reader *read, void *context, fault *error)
{
    path_text folder;
    reading_of_journal reader = {read, context};
    return journal_folder(zones, false, &folder, error) &&
           read_index(path_join(folder.text, OLDER_INDEX).text, reader, error) &&
           read_index(path_join(folder.text, INDEX).text, reader, error);
}
