#include "box/zones/git_refs.h"

#include "base/hash_map.h"
#include "base/pieces.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "box/zones/git_files.h"
#include "box/zones/walk.h"

#include <fcntl.h>
#include <stdio.h>

git_id git_id_from(span text)
{
    enum { OF_SHA1 = 40, OF_SHA256 = 64 };
    git_id id = {""};
    if (text.length != OF_SHA1 && text.length != OF_SHA256)
        return id;
    memcpy(id.text, text.bytes, text.length);
    bool is_id =
        strspn(id.text, "0123456789abcdef") == text.length && strspn(id.text, "0") != text.length;
    return is_id ? id : (git_id){""};
}

/* A repository that keeps its refs in a table has a HEAD on refs/heads/.invalid. */
bool git_is_branch(const char *ref)
{
    return span_starts_with(span_of(ref), SPAN("refs/heads/")) && *file_base_name(ref) &&
           !strstr(ref, "/.") && !strstr(ref, "//") && !strpbrk(ref, " \t\r\n");
}

const char *git_branch_of_head(const char *line)
{
    span rest = span_of(line);
    return span_take(&rest, "ref: ") && git_is_branch(rest.bytes) ? rest.bytes : NULL;
}

git_id git_ref_read(int common, const char *ref)
{
    path_text own_file = git_read_line(common, ref);
    if (own_file.text[0])
        return git_id_from(span_of(own_file.text));
    git_id found = {""};
    buffer packed = {0};
    git_read_file(common, "packed-refs", LONGEST_PACKED_REFS, &packed);
    for (span rest = buffer_span(&packed); rest.length && !found.text[0];) {
        span line = span_take_until(&rest, '\n');
        span id = span_take_until(&line, ' ');
        if (span_is(line, ref))
            found = git_id_from(id);
    }
    buffer_free(&packed);
    return found;
}

/* Adds a line to the branch's reflog. With it the user can find the branch's earlier tip, whatever
 * the agent did to it. */
static void add_to_log(int common, const char *ref, git_id from, git_id to)
{
    SCOPED_DESCRIPTOR log = git_open_file(common, path_join("logs", ref).text, O_WRONLY | O_APPEND);
    buffer line = {0};
    buffer_printf(&line, "%s %s vetbox <vetbox@localhost> %lld +0000\tvetbox: moved in the box\n",
                  from.text, to.text, (long long)clock_file_time().tv_sec);
    if (log >= 0 && from.text[0] && !line.failed)
        file_write_all(log, buffer_span(&line));
    buffer_free(&line);
}

bool git_ref_move(int common, const char *ref, git_id from, git_id to)
{
    git_lock lock;
    char line[sizeof to.text + 1];
    snprintf(line, sizeof line, "%s\n", to.text);
    bool ok = git_lock_take(&lock, common, ref) && git_ids_equal(git_ref_read(common, ref), from) &&
              git_lock_commit(&lock, span_of(line), NULL);
    git_unlock(&lock);
    if (ok)
        add_to_log(common, ref, from, to);
    return ok;
}

typedef struct {
    size_t name_start; /* in the path of a branch's file */
    hash_map added;
    buffer *out;
} packing;

static bool add_branch(void *context, const char *path, found_kind kind)
{
    packing *job = context;
    const char *ref = path + job->name_start;
    const char *suffix = strrchr(ref, '.');
    git_id id = kind == FOUND_FILE ? git_id_from(span_of(path_read_line(path).text)) : (git_id){""};
    if (!id.text[0] || !git_is_branch(ref) || (suffix && strcmp(suffix, ".lock") == 0))
        return true;
    const void **slot = hash_map_slot(&job->added, span_of(ref));
    if (slot)
        *slot = job;
    job->out->failed |= !slot;
    buffer_printf(job->out, "%s %s\n", id.text, ref);
    return true;
}

/* The header is left out, since it would promise that the lines are sorted. The user's stash is
 * left out too, since its list of entries is not there. */
void git_refs_add_packed(const char *path, int common, buffer *out)
{
    arena pool = {0};
    buffer packed = {0};
    packing job = {strlen(path) + 1, .out = out};
    out->failed |= !hash_map_init(&job.added, &pool, 0);
    if (!out->failed)
        walk_folder(path_join(path, "refs/heads").text, add_branch, &job);
    git_read_file(common, "packed-refs", LONGEST_PACKED_REFS, &packed);
    for (span rest = buffer_span(&packed); rest.length && !out->failed;) {
        span ref = span_take_until(&rest, '\n');
        git_id id = git_id_from(span_take_until(&ref, ' '));
        if (id.text[0] && !hash_map_get(&job.added, ref) && !span_is(ref, "refs/stash"))
            buffer_printf(out, "%s %.*s\n", id.text, (int)ref.length, ref.bytes);
    }
    out->failed |= packed.failed;
    buffer_free(&packed);
    arena_free(&pool);
}
