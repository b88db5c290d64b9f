#include "box/commands/command.h"

#include "box/commands/judge.h"

static judge start(const plan *reach)
{
    return (judge){
        .reach = reach,
        .verdict = decision_allow(ZONE_PROJECT, "No blocked command, and no path out of reach"),
    };
}

static decision finish(judge *j)
{
    judge_uncalled_functions(j);
    arena_free(&j->pool);
    return j->verdict;
}

decision command_check_line(const plan *reach, const char *folder, span line)
{
    judge j = start(reach);
    judge_script(&j, &(shell_state){.folders.current = folder}, line);
    return finish(&j);
}

decision command_check_words(const plan *reach, const char *folder, const char *const *words)
{
    if (!words[0])
        return decision_refuse(ZONE_SYSTEM, "There is no command");
    judge j = start(reach);
    judge_program(&j, &(shell_state){.folders.current = folder}, words);
    return finish(&j);
}
