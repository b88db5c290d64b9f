/* Functions, which are inspected where they are called, and fork bombs. */
#include "box/commands/inspector.h"

struct shell_function {
    const char *name;
    const shell_command *body;
    const char *folder; /* where it was defined */
    size_t shells;
    bool is_certain, is_inspected;
    shell_function *next_in_scope, *next_defined;
};

struct function_call {
    const shell_function *function;
    size_t forks, conditions; /* at the call */
    bool may_have_returned;
    function_call *caller;
};

void inspect_define(inspector *self, shell_state *shell, const shell_command *definition)
{
    const char *name = inspect_expand_text(self, shell, definition->words);
    shell_function *function = arena_alloc(&self->pool, sizeof *function);
    if (!name || !function) {
        inspector_had_memory(self, function != NULL);
        return;
    }
    *function = (shell_function){
        .name = name,
        .body = definition->body,
        .folder = shell->folders.current,
        .shells = shell->shells,
        .is_certain = !shell->conditions,
        .next_in_scope = shell->functions,
        .next_defined = self->defined,
    };
    shell->functions = self->defined = function;
}

static shell_function *find_function(inspector *self, const shell_state *shell, const char *name)
{
    shell_function *function = shell->functions;
    while (function && !word_is(function->name, name) && inspector_spend(self, 0))
        function = function->next_in_scope;
    return self->has_stopped ? NULL : function;
}

static void inspect_function(inspector *self, shell_state *shell, shell_function *function)
{
    function->is_inspected = true;
    if (!inspector_enter(self))
        return;
    function_call call = {function, shell->forks, shell->conditions, false, shell->call};
    shell->call = &call;
    inspect_commands(self, shell, function->body);
    shell->call = call.caller;
    inspector_leave(self);
}

/* A function that starts itself in a pipeline or in the background multiplies. It can stop only if
 * there is a test on the way and an argument that changes, as in a walk over folders. */
static bool is_fork_bomb(const shell_state *shell, const function_call *earlier, word_list words)
{
    bool has_test = shell->conditions > earlier->conditions || earlier->may_have_returned;
    return shell->forks > earlier->forks && !(has_test && words[1]);
}

bool inspect_call(inspector *self, shell_state *shell, word_list words)
{
    shell_function *function = find_function(self, shell, words[0]);
    if (!function)
        return false;
    const function_call *earlier = shell->call;
    while (earlier && earlier->function != function)
        earlier = earlier->caller;
    if (!earlier)
        inspect_function(self, shell, function);
    else if (is_fork_bomb(shell, earlier, words))
        inspector_block(self, "a fork bomb");
    /* Another shell has the function only if it was exported. */
    return function->is_certain && function->shells == shell->shells;
}

/* Functions that the line never calls are inspected too, since a shell that outlives the line may
 * call them later. */
void inspect_uncalled_functions(inspector *self)
{
    while (self->defined) {
        shell_function *function = self->defined;
        self->defined = function->next_defined;
        shell_state shell = {
            .folders.current = function->folder,
            .functions = function,
            .shells = function->shells,
        };
        if (!function->is_inspected)
            inspect_function(self, &shell, function);
    }
}

void inspect_return(inspector *self, shell_state *shell, word_list arguments)
{
    (void)self, (void)arguments;
    if (shell->call)
        shell->call->may_have_returned = true;
}

void inspect_unset(inspector *self, shell_state *shell, word_list arguments)
{
    for (; *arguments; arguments++) {
        shell_function *function = find_function(self, shell, *arguments);
        if (function)
            function->is_certain = false;
    }
}
