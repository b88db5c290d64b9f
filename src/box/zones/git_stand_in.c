#include "box/zones/git_stand_in.h"

#include "base/system/file.h"
#include "base/system/folder.h"
#include "box/zones/git_files.h"
#include "box/zones/git_refs.h"
#include "box/zones/git_worktree.h"

#include <unistd.h>

#define PACKED "packed-refs"

/* The parts of the repository to which the stand-in has links. The box cannot write them, but for
 * the objects and its own worktree. So git says at once that it cannot make a tag, and does not
 * make one that would be thrown away. */
static const char *const linked[] = {
    "config",    "hooks",      "info",         "lfs",          "objects",   "shallow",
    "worktrees", "refs/notes", "refs/remotes", "refs/replace", "refs/tags",
};

/* Git keeps a worktree off the branch that the main one is on, and learns that from HEAD. */
static bool copy_head(const open_worktree *tree)
{
    return git_replace_file(tree->stand_in, "HEAD",
                            span_of(git_read_line(tree->common, "HEAD").text));
}

bool git_stand_in_renew(open_worktree *tree)
{
    fault ignored;
    close_descriptor(&tree->stand_in);
    unlinkat(tree->ledger, PACKED, 0);
    unlinkat(tree->ledger, PACKED ".lock", 0);
    bool ok = folder_renew(path_join(tree->paths.own.text, WORKTREE_STAND_IN).text, &ignored);
    tree->stand_in = git_open_folder(tree->own, SPAN(WORKTREE_STAND_IN), false);
    SCOPED_DESCRIPTOR branches = git_open_folder(tree->stand_in, SPAN("refs/heads"), true);
    for (size_t i = 0; ok && i < COUNT_OF(linked); i++)
        ok = symlinkat(path_join(tree->paths.common.text, linked[i]).text, tree->stand_in,
                       linked[i]) == 0;
    return ok && branches >= 0;
}

/* The ledger holds the list as it was given. */
bool git_stand_in_list_changed(const open_worktree *tree)
{
    buffer given = {0};
    buffer present = {0};
    git_read_file(tree->ledger, PACKED, LONGEST_PACKED_REFS, &given);
    git_read_file(tree->stand_in, PACKED, LONGEST_PACKED_REFS, &present);
    bool differs = !span_equals(buffer_span(&given), buffer_span(&present));
    buffer_free(&given);
    buffer_free(&present);
    return differs;
}

bool git_stand_in_refresh(const open_worktree *tree)
{
    if (git_stand_in_list_changed(tree))
        return true;
    buffer list = {0};
    git_refs_add_packed(tree->paths.common.text, tree->common, &list);
    bool ok = !list.failed && git_replace_file(tree->stand_in, PACKED, buffer_span(&list)) &&
              git_replace_file(tree->ledger, PACKED, buffer_span(&list)) && copy_head(tree);
    buffer_free(&list);
    return ok;
}
