#include "run/change/landing.h"

#include "base/text.h"

/* The user's git, set to finish even if vetbox is killed. One that is killed halfway leaves a lock
 * or a temporary file in the user's repository. */
static git_setting users_git(const workspace *space)
{
    git_setting git = space->users.git;
    git.must_finish = true;
    return git;
}

bool landing_prepare(workspace *space, const gathered_change *change, fault *error)
{
    const char *wanted =
        arena_printf(&space->pool, "%s\n^%s\n", change->tree, space->users.base_tree);
    if (!wanted)
        return fault_out_of_memory(error);
    buffer pack = {0};
    bool ok = repository_check_branch_is_idle(&space->users, error) &&
              git_run(space->git,
                      GIT_WORDS("pack-objects", "--quiet", "--revs", "--window=0", "--stdout"),
                      span_of(wanted), &pack, error) &&
              git_run(users_git(space), GIT_WORDS("unpack-objects", "-q"), buffer_span(&pack), NULL,
                      error);
    buffer_free(&pack);
    return ok;
}

/* Writes the commit's message. The agent's own messages are in its git, which is never read. */
static void add_message(buffer *out, const workspace *space, const gathered_change *change,
                        const char *trace_hash)
{
    const agent_settings *agent = space->reach->agent;
    size_t others = change->paths.count - 1;
    buffer_printf(out, "Change %s", text_show(span_of(change->paths.each[0])).text);
    if (others)
        buffer_printf(out, " and %zu more file%s", others, others == 1 ? "" : "s");
    buffer_printf(out, "\n\nMade by the agent %s, and passed by its policy.\n", agent->name);
    for (size_t i = 0; i < agent->change->verify_count; i++)
        buffer_printf(out, "Verified by the command named %s.\n",
                      text_show(span_of(agent->change->verify[i].name)).text);
    buffer_printf(out, "\nVetbox-Trace: %s\n", trace_hash);
}

static bool has_identity(git_setting git)
{
    fault ignored;
    return git_run(git, GIT_WORDS("var", "GIT_AUTHOR_IDENT"), SPAN(""), NULL, &ignored) &&
           git_run(git, GIT_WORDS("var", "GIT_COMMITTER_IDENT"), SPAN(""), NULL, &ignored);
}

/* The commit is made in the user's name. On a machine that has none for them, as in CI, it is made
 * in vetbox's. */
static bool make_commit(workspace *space, const char *tree, const char *message,
                        const char **commit, fault *error)
{
    enum { WORDS_OF_IDENTITY = COUNT_OF(GIT_WORDS(GIT_AS_VETBOX)) - 1 };
    const char *const *words = GIT_WORDS(GIT_AS_VETBOX, "commit-tree", "--no-gpg-sign", "-p",
                                         space->users.base, "-m", message, tree);
    git_setting git = users_git(space);
    return git_line(git, has_identity(git) ? words + WORDS_OF_IDENTITY : words, false, &space->pool,
                    commit, error);
}

bool landing_commit(workspace *space, const gathered_change *change, const char *trace_hash,
                    const char **commit, fault *error)
{
    const repository *users = &space->users;
    buffer text = {0};
    add_message(&text, space, change, trace_hash);
    const char *message = buffer_string(&text);
    const char *made;
    bool ok = (!text.failed || fault_out_of_memory(error)) &&
              make_commit(space, change->tree, message, &made, error) &&
              (git_run(users_git(space),
                       GIT_WORDS("update-ref", "--no-deref", "-m", "vetbox: gated change",
                                 users->ref, made, users->tip ? users->tip : ""),
                       SPAN(""), NULL, error) ||
               fault_add_context(error, "the change passed as commit %s, but cannot land on %s",
                                 made, users->branch));
    *commit = ok ? made : NULL;
    buffer_free(&text);
    return ok;
}
