#include "box/commands/command.h"

#include "box/commands/inspector.h"

static inspector start(const plan *reach)
{
    return (inspector){
        .reach = reach,
        .verdict = decision_allow(ZONE_PROJECT, "No blocked command, and no path out of reach"),
    };
}

static decision finish(inspector *self)
{
    inspect_uncalled_functions(self);
    arena_free(&self->pool);
    return self->verdict;
}

decision command_check_line(const plan *reach, const char *folder, span line)
{
    inspector self = start(reach);
    inspect_script(&self, &(shell_state){.folders.current = folder}, line);
    return finish(&self);
}

decision command_check_words(const plan *reach, const char *folder, const char *const *words)
{
    if (!words[0])
        return decision_refuse(ZONE_SYSTEM, "There is no command");
    inspector self = start(reach);
    inspect_program(&self, &(shell_state){.folders.current = folder}, words);
    return finish(&self);
}
