#include "box/zones/git_branch_loan.h"

#include "base/limits.h"
#include "base/pieces.h"
#include "base/system/descriptors.h"
#include "base/system/file.h"
#include "box/zones/git_files.h"
#include "box/zones/git_refs.h"
#include "box/zones/git_worktree.h"
#include "box/zones/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define RECORD "loan"

/* What the ledger records of the latest loan, in four lines. */
typedef struct {
    bool exists, is_open;
    path_text branch; /* as refs/heads/NAME; empty if the worktree is on none */
    git_id agreed;    /* where both sides last had that branch */
    git_id detached;  /* of a closed loan: where it left HEAD, if that was on no branch */
} loan_record;

static loan_record read_record(const open_worktree *tree)
{
    buffer text = {0};
    loan_record record = {.exists = git_read_file(tree->ledger, RECORD, PATH_MAX, &text)};
    span rest = buffer_span(&text);
    record.is_open = span_is(span_take_line(&rest), "open");
    span branch = span_take_line(&rest);
    snprintf(record.branch.text, sizeof record.branch.text, "%.*s", (int)branch.length,
             branch.bytes);
    if (!git_is_branch(record.branch.text))
        record.branch.text[0] = '\0';
    record.agreed = git_id_from(span_take_line(&rest));
    record.detached = git_id_from(span_take_line(&rest));
    buffer_free(&text);
    return record;
}

/* The caller must have its turn; see take_turn(). A lock file here is therefore one that a killed
 * run left. */
static bool write_record(const open_worktree *tree, const loan_record *record)
{
    buffer text = {0};
    buffer_printf(&text, "%s\n%s\n%s\n%s\n", record->is_open ? "open" : "closed",
                  record->branch.text, record->agreed.text, record->detached.text);
    unlinkat(tree->ledger, RECORD ".lock", 0);
    bool ok = !text.failed && text.length <= PATH_MAX &&
              git_replace_file(tree->ledger, RECORD, buffer_span(&text));
    buffer_free(&text);
    return ok;
}

static void tell(const git_branch_loan *loan, const char *folder, const char *name, decision answer)
{
    path_text path = path_join(folder, name);
    box_event event = {EVENT_WRITE, path.text, .answer = answer};
    if (loan->listener.hear)
        loan->listener.hear(loan->listener.context, &event);
}

static void tell_of_ref(const git_branch_loan *loan, const char *ref, const char *why, git_id id)
{
    tell(loan, loan->tree.paths.common.text, ref,
         decision_refuse(ZONE_SYSTEM, "%s; in the box it was at %s", why, id.text));
}

/* Moves the branch on the side that has not moved it. Returns false if commits of the box are left
 * that the repository's branch lacks. */
static bool carry(const git_branch_loan *loan, loan_record *record)
{
    const open_worktree *tree = &loan->tree;
    const char *branch = record->branch.text;
    if (!branch[0])
        return true;
    git_id inside = git_ref_read(tree->stand_in, branch);
    git_id outside = git_ref_read(tree->common, branch);
    bool has_moved_inside = inside.text[0] && !git_ids_equal(inside, record->agreed);
    if (has_moved_inside && !git_ids_equal(inside, outside) &&
        !git_ref_move(tree->common, branch, record->agreed, inside)) {
        tell_of_ref(loan, branch, "Not kept, since this branch was moved or locked outside the box",
                    inside);
        return false;
    }
    git_id agreed = has_moved_inside ? inside : outside;
    if (!agreed.text[0] || git_ids_equal(agreed, record->agreed) ||
        (!has_moved_inside && !git_ref_move(tree->stand_in, branch, inside, outside)))
        return true;
    record->agreed = agreed;
    return write_record(tree, record);
}

typedef struct {
    const git_branch_loan *loan;
    const char *branch;
    size_t name_start; /* in the path of a ref's file */
    size_t told;
} ref_search;

static bool tell_if_dropped(void *context, const char *path, found_kind kind)
{
    ref_search *search = context;
    const char *ref = path + search->name_start;
    git_id id = kind == FOUND_FILE ? git_id_from(span_of(path_read_line(path).text)) : (git_id){""};
    if (id.text[0] && strcmp(ref, search->branch) != 0 && search->told++ < LIMIT_LISTED_EVENTS)
        tell_of_ref(search->loan, ref, "Not kept, since it is not this worktree's branch", id);
    return true;
}

static void tell_of_dropped_refs(const git_branch_loan *loan, const char *branch)
{
    const open_worktree *tree = &loan->tree;
    path_text stand_in = path_join(tree->paths.own.text, WORKTREE_STAND_IN);
    walk_folder(path_join(stand_in.text, "refs").text, tell_if_dropped,
                &(ref_search){loan, branch, strlen(stand_in.text) + 1, .told = 0});
    if (git_stand_in_list_changed(tree))
        tell(loan, tree->paths.common.text, "packed-refs",
             decision_refuse(
                 ZONE_SYSTEM,
                 "Not kept: branches that were deleted or renamed in the box are still there"));
}

/* The branch that an unfinished rebase will move when it ends, or empty. */
static path_text branch_in_rebase(const open_worktree *tree)
{
    path_text name = git_read_line(tree->own, "rebase-merge/head-name");
    if (!name.text[0])
        name = git_read_line(tree->own, "rebase-apply/head-name");
    return span_starts_with(span_of(name.text), SPAN("refs/")) ? name : (path_text){""};
}

/* The commit that the worktree's files are those of, as well as that can be told. */
static git_id commit_of_stray_head(const open_worktree *tree, const char *other,
                                   const loan_record *record)
{
    git_id commit = {""};
    if (other)
        commit = git_id_from(span_of(git_read_line(tree->stand_in, other).text));
    if (other && !commit.text[0])
        commit = git_ref_read(tree->common, other);
    if (commit.text[0])
        return commit;
    return record->agreed.text[0] ? record->agreed : record->detached;
}

/* Detaches HEAD if the agent left it on another branch than the lent one. The user's next commit
 * would otherwise move a branch of the agent's choice, and the next run would be lent that
 * branch. */
static bool settle_head(const git_branch_loan *loan, loan_record *record)
{
    const open_worktree *tree = &loan->tree;
    path_text head = git_read_line(tree->own, "HEAD");
    const char *branch = git_branch_of_head(head.text);
    git_id commit = git_id_from(span_of(head.text));
    if (commit.text[0] || (branch && strcmp(branch, record->branch.text) == 0)) {
        record->detached = commit;
        return true;
    }
    record->detached = commit_of_stray_head(tree, branch, record);
    snprintf(head.text, sizeof head.text, "%s\n", record->detached.text);
    bool ok = record->detached.text[0] && git_replace_file(tree->own, "HEAD", span_of(head.text));
    tell(loan, tree->paths.own.text, "HEAD",
         ok ? decision_refuse(ZONE_SYSTEM,
                              "It left this worktree's branch, so it is now detached at %s",
                              record->detached.text)
            : decision_refuse(ZONE_SYSTEM, "It left this worktree's branch, and cannot be put "
                                           "right; look before you run git there"));
    return ok;
}

/* Closes the loan, when no box is alive. If this fails, the loan stays open, so the next run does
 * not believe HEAD either. */
static bool close_loan(const git_branch_loan *loan, loan_record *record)
{
    carry(loan, record);
    tell_of_dropped_refs(loan, record->branch.text);
    path_text rebased = branch_in_rebase(&loan->tree);
    if (rebased.text[0] && strcmp(rebased.text, record->branch.text) != 0)
        tell(loan, loan->tree.paths.own.text, "rebase-merge",
             decision_refuse(ZONE_SYSTEM, "This rebase would move another branch; outside the box, "
                                          "end it with `git rebase --quit`"));
    if (!settle_head(loan, record))
        return false;
    record->is_open = false;
    return write_record(&loan->tree, record);
}

/* The branch to lend, or empty. It is the one that HEAD is on. With a detached HEAD it can be that
 * of the last loan, since a rebase detaches HEAD and may take several runs. */
static path_text choose_branch(const open_worktree *tree, const char *head, const loan_record *last)
{
    const char *named = git_branch_of_head(head);
    path_text branch = branch_in_rebase(tree);
    if (named)
        branch = path_copy(named);
    else if (last->exists && strcmp(head, last->detached.text) == 0)
        return last->branch;
    else if (last->exists && strcmp(branch.text, last->branch.text) != 0)
        return (path_text){""};
    return git_is_branch(branch.text) ? branch : (path_text){""};
}

static bool open_loan(git_branch_loan *loan, loan_record *record)
{
    open_worktree *tree = &loan->tree;
    path_text head = git_read_line(tree->own, "HEAD");
    *record = (loan_record){.is_open = true, .branch = choose_branch(tree, head.text, record)};
    record->detached = git_id_from(span_of(head.text));
    if (!git_stand_in_renew(tree) || !git_stand_in_refresh(tree))
        return false;
    if (record->branch.text[0])
        record->agreed = git_ref_read(tree->stand_in, record->branch.text);
    return write_record(tree, record);
}

/* Opens a file to lock, which nobody can read. Whoever can read a file can lock it, and agents can
 * read the ledger. */
static int open_lock_file(const open_worktree *tree, const char *name)
{
    return openat(tree->ledger, name, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
                  0200);
}

/* Only one supervisor at a time works on a loan. Closing the result ends its turn. */
static int take_turn(const open_worktree *tree)
{
    int turn = open_lock_file(tree, "turn");
    while (turn >= 0 && flock(turn, LOCK_EX) != 0)
        if (errno != EINTR) {
            close(turn);
            return -1;
        }
    return turn;
}

static bool is_only_borrower(const git_branch_loan *loan)
{
    return flock(loan->borrowers, LOCK_EX | LOCK_NB) == 0;
}

/* The branches are copied anew only when both sides agree, so the copy never hides a commit. */
static void catch_up(const git_branch_loan *loan, loan_record *record)
{
    if (carry(loan, record))
        git_stand_in_refresh(&loan->tree);
}

/* Makes this box a borrower, and opens the loan if it is the first. A loan that is open with no
 * borrower is that of a run which was killed, and is closed first. */
static bool join(git_branch_loan *loan)
{
    SCOPED_DESCRIPTOR turn = take_turn(&loan->tree);
    loan->borrowers = turn < 0 ? -1 : open_lock_file(&loan->tree, "borrowers");
    if (loan->borrowers < 0)
        return false;
    loan_record record = read_record(&loan->tree);
    bool ok = true;
    if (is_only_borrower(loan))
        ok = (!record.is_open || close_loan(loan, &record)) && open_loan(loan, &record);
    else
        catch_up(loan, &record);
    if (ok && flock(loan->borrowers, LOCK_SH) == 0)
        return true;
    descriptor_discard(&loan->borrowers);
    return false;
}

bool git_branch_lend(git_branch_loan *loan, const plan *reach, box_listener listener, fault *error)
{
    open_worktree *tree = &loan->tree;
    *loan = (git_branch_loan){{.common = -1, -1, -1, -1}, -1, listener};
    if (!git_worktree_of_plan(reach, &tree->paths))
        return true;
    tree->common = git_open_folder(AT_FDCWD, span_of(tree->paths.common.text), false);
    tree->own = git_open_folder(AT_FDCWD, span_of(tree->paths.own.text), false);
    tree->ledger = git_open_folder(tree->own, SPAN(WORKTREE_LEDGER), false);
    tree->stand_in = git_open_folder(tree->own, SPAN(WORKTREE_STAND_IN), false);
    return join(loan) ||
           fault_set(error,
                     "cannot lend the worktree its branch; check that HEAD in %s is "
                     "right and not locked, and then remove " WORKTREE_LEDGER " there",
                     tree->paths.own.text);
}

void git_branch_carry(const git_branch_loan *loan)
{
    SCOPED_DESCRIPTOR turn = loan->borrowers < 0 ? -1 : take_turn(&loan->tree);
    if (turn < 0)
        return;
    loan_record record = read_record(&loan->tree);
    catch_up(loan, &record);
}

/* The lock is given up within the turn, or two boxes that end together could each see the other. */
static void leave(git_branch_loan *loan)
{
    SCOPED_DESCRIPTOR turn = take_turn(&loan->tree);
    loan_record record = read_record(&loan->tree);
    if (turn >= 0 && is_only_borrower(loan))
        close_loan(loan, &record);
    else if (turn >= 0)
        carry(loan, &record);
    flock(loan->borrowers, LOCK_UN);
}

void git_branch_take_back(git_branch_loan *loan)
{
    open_worktree *tree = &loan->tree;
    if (loan->borrowers >= 0)
        leave(loan);
    int *all[] = {&loan->borrowers, &tree->common, &tree->own, &tree->ledger, &tree->stand_in};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        descriptor_discard(all[i]);
}
