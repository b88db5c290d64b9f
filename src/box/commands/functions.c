/* Functions, which are judged where they are called, and fork bombs. */
#include "box/commands/judge.h"

struct shell_function {
    const char *name;
    const shell_command *body;
    const char *folder; /* where it was defined */
    size_t shells;
    bool is_certain, is_judged;
    shell_function *next_in_scope, *next_defined;
};

struct function_call {
    const shell_function *function;
    size_t forks, conditions; /* at the call */
    bool may_have_returned;
    function_call *caller;
};

void judge_define(judge *j, shell_state *shell, const shell_command *definition)
{
    const char *name = judge_expand_text(j, shell, definition->words);
    shell_function *function = arena_alloc(&j->pool, sizeof *function);
    if (!name || !function) {
        judge_had_memory(j, function != NULL);
        return;
    }
    *function = (shell_function){
        .name = name,
        .body = definition->body,
        .folder = shell->folders.current,
        .shells = shell->shells,
        .is_certain = !shell->conditions,
        .next_in_scope = shell->functions,
        .next_defined = j->defined,
    };
    shell->functions = j->defined = function;
}

static shell_function *find_function(judge *j, const shell_state *shell, const char *name)
{
    shell_function *function = shell->functions;
    while (function && !word_is(function->name, name) && judge_spend(j, 0))
        function = function->next_in_scope;
    return j->has_stopped ? NULL : function;
}

static void judge_function(judge *j, shell_state *shell, shell_function *function)
{
    function->is_judged = true;
    if (!judge_enter(j))
        return;
    function_call call = {function, shell->forks, shell->conditions, false, shell->call};
    shell->call = &call;
    judge_commands(j, shell, function->body);
    shell->call = call.caller;
    judge_leave(j);
}

/* A function that starts itself in a pipeline or in the background multiplies. It can stop only if
 * there is a test on the way and an argument that changes, as in a walk over folders. */
static bool is_fork_bomb(const shell_state *shell, const function_call *earlier, word_list words)
{
    bool has_test = shell->conditions > earlier->conditions || earlier->may_have_returned;
    return shell->forks > earlier->forks && !(has_test && words[1]);
}

bool judge_call(judge *j, shell_state *shell, word_list words)
{
    shell_function *function = find_function(j, shell, words[0]);
    if (!function)
        return false;
    const function_call *earlier = shell->call;
    while (earlier && earlier->function != function)
        earlier = earlier->caller;
    if (!earlier)
        judge_function(j, shell, function);
    else if (is_fork_bomb(shell, earlier, words))
        judge_block(j, "a fork bomb");
    /* Another shell has the function only if it was exported. */
    return function->is_certain && function->shells == shell->shells;
}

/* A shell that outlives the line may call them later. */
void judge_uncalled_functions(judge *j)
{
    while (j->defined) {
        shell_function *function = j->defined;
        j->defined = function->next_defined;
        shell_state shell = {
            .folders.current = function->folder,
            .functions = function,
            .shells = function->shells,
        };
        if (!function->is_judged)
            judge_function(j, &shell, function);
    }
}

void judge_return(judge *j, shell_state *shell, word_list arguments)
{
    (void)j, (void)arguments;
    if (shell->call)
        shell->call->may_have_returned = true;
}

void judge_unset(judge *j, shell_state *shell, word_list arguments)
{
    for (; *arguments; arguments++) {
        shell_function *function = find_function(j, shell, *arguments);
        if (function)
            function->is_certain = false;
    }
}
