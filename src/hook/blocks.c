#include "hook/blocks.h"

#include "base/digest.h"
#include "base/system/file.h"
#include "base/system/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static path_text find_folder(char *const *environment)
{
    const char *state = environment_get(environment, "XDG_STATE_HOME");
    const char *home = environment_get(environment, "HOME");
    if (state && state[0] == '/')
        return path_join(state, "vetbox/hooks");
    return home && home[0] == '/' ? path_join(home, ".local/state/vetbox/hooks") : (path_text){""};
}

/* The file is named by a digest, since the session's name comes from outside and must not become
 * part of a path. */
block_tally blocks_find(char *const *environment, const char *agent_name, span session)
{
    path_text folder = find_folder(environment);
    if (!folder.text[0] || !session.length)
        return (block_tally){0};
    digester key;
    digester_start(&key);
    digester_add(&key, (span){agent_name, strlen(agent_name) + 1});
    digester_add(&key, session);
    return (block_tally){path_join(folder.text, digester_finish(&key).hex)};
}

block_tally blocks_in_a_row(const block_tally *all)
{
    block_tally row = {0};
    if (all->file.text[0] &&
        snprintf(row.file.text, sizeof row.file.text, "%s.row", all->file.text) >= PATH_MAX)
        row.file.text[0] = '\0';
    return row;
}

/* The count is the file's length. Appending needs no lock, and cannot leave half a number. */
size_t blocks_add(const block_tally *tally)
{
    fault ignored;
    if (!tally->file.text[0] || !file_make_folders(path_parent(tally->file.text).text, &ignored))
        return 0;
    SCOPED_DESCRIPTOR file =
        open(tally->file.text, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
             0600);
    struct stat status;
    bool ok = file >= 0 && file_write_all(file, SPAN(".")) && fstat(file, &status) == 0;
    return ok ? (size_t)status.st_size : 0;
}

void blocks_clear(const block_tally *tally)
{
    unlink(tally->file.text);
}
