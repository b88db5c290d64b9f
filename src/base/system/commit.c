#include "base/system/commit.h"

#include "base/pieces.h"
#include "base/system/folder.h"
#include "base/system/git.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    git_setting git;
    arena pool;
    claimed_change claimed;
    commit_finding *found;
} inquiry;

static bool find_commit(inquiry *self, const char *revision, fault *error)
{
    const char *peeled = arena_printf(&self->pool, "%s^{commit}", revision);
    const char *id;
    if (!peeled)
        return fault_out_of_memory(error);
    if (!git_line(self->git,
                  GIT_WORDS("rev-parse", "--quiet", "--verify", "--end-of-options", peeled), true,
                  &self->pool, &id, error))
        return false;
    if (!id)
        return fault_set(error, "this repository has no commit %s",
                         text_quote(span_of(revision)).text);
    snprintf(self->found->id, sizeof self->found->id, "%s", id);
    return true;
}

static bool take_header(span *rest, const char *name, span *content)
{
    if (!span_take(rest, name))
        return false;
    *content = span_take_until(rest, '\n');
    return true;
}

/* Whether the commit has the recorded parent and tree. This reads the text of the commit itself,
 * since grafts and shallow clones alter what other git commands say of its parents. */
static bool has_claimed_ids(const inquiry *self, span text)
{
    fault *complaint = &self->found->complaint;
    span tree = SPAN("");
    span parent;
    take_header(&text, "tree ", &tree);
    if (!take_header(&text, "parent ", &parent) || !span_equals(parent, self->claimed.base))
        return fault_set(complaint, "its parent is not the recorded base %s",
                         text_show(self->claimed.base).text);
    if (take_header(&text, "parent ", &parent))
        return fault_set(complaint, "it is a merge, and the change has one parent");
    return span_equals(tree, self->claimed.tree) ||
           fault_set(complaint, "its files are not those of the change that was judged");
}

/* Makes git write its index and any new object in `scratch`. */
static bool divert_writes(inquiry *self, const char *scratch, fault *error)
{
    const char *objects;
    if (!git_line(self->git,
                  GIT_WORDS("rev-parse", "--path-format=absolute", "--git-path", "objects"), false,
                  &self->pool, &objects, error))
        return false;
    self->git.objects = scratch;
    self->git.index = arena_printf(&self->pool, "%s/index", scratch);
    const char *list = arena_printf(&self->pool, "%s/info/alternates", scratch);
    return ((self->git.index && list) || fault_out_of_memory(error)) &&
           folder_put_file(list, span_of(objects), error);
}

/* Moves git to the top of the work tree. In a folder below that, git would apply only the part of a
 * diff that lies there. */
static bool go_to_top(inquiry *self, fault *error)
{
    const char *up;
    if (!git_line(self->git, GIT_WORDS("rev-parse", "--show-cdup"), false, &self->pool, &up, error))
        return false;
    self->git.folder = up[0] ? up : ".";
    return true;
}

/* Applies the recorded diff to the base, and demands that this gives the recorded tree. The policy
 * judged only the diff, so the id of the tree proves nothing without this. */
static bool check_diff(inquiry *self, const char *scratch, fault *error)
{
    commit_finding *found = self->found;
    const char *base = arena_string(&self->pool, self->claimed.base);
    const char *tree;
    if (!base)
        return fault_out_of_memory(error);
    if (!go_to_top(self, error) || !divert_writes(self, scratch, error) ||
        !git_run(self->git, GIT_WORDS("read-tree", base), SPAN(""), NULL, error))
        return false;
    bool applies = git_run(
        self->git, GIT_WORDS("apply", "--cached", "--whitespace=nowarn", "--no-ignore-whitespace"),
        self->claimed.diff, NULL, error);
    if (!applies && error->kind == FAULT_OUT_OF_MEMORY)
        return false;
    if (!git_line(self->git, GIT_WORDS("write-tree"), false, &self->pool, &tree, error))
        return false;
    found->is_the_change =
        (applies && span_is(self->claimed.tree, tree)) ||
        fault_set(&found->complaint, "the diff that was judged does not lead to its files");
    return true;
}

static bool check_diff_in_scratch(inquiry *self, char *const *environment, fault *error)
{
    const char *temporary = environment_get(environment, "TMPDIR");
    char *scratch = arena_printf(&self->pool, "%s/vetbox-XXXXXX",
                                 temporary && temporary[0] == '/' ? temporary : "/tmp");
    if (!scratch || !mkdtemp(scratch))
        return fault_from_errno(error, "cannot make a temporary folder");
    bool ok = check_diff(self, scratch, error);
    folder_remove(scratch);
    return ok;
}

bool commit_check(char *const *environment, const char *revision, claimed_change claimed,
                  commit_finding *found, fault *error)
{
    *found = (commit_finding){0};
    inquiry self = {.claimed = claimed, .found = found};
    buffer text = {0};
    bool ok =
        git_find(&self.git, ".", environment, NULL, &self.pool, error) &&
        find_commit(&self, revision, error) &&
        git_run(self.git, GIT_WORDS("cat-file", "commit", found->id), SPAN(""), &text, error) &&
        (!has_claimed_ids(&self, span_of(buffer_string(&text))) ||
         check_diff_in_scratch(&self, environment, error));
    buffer_free(&text);
    arena_free(&self.pool);
    return ok;
}
