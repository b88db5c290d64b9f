#include "handover.h"

#include "base/pieces.h"
#include "base/system/process.h"
#include "box/kernel/box.h"
#include "run/config.h"

#include <unistd.h>

/* What Python runs. It catches a failed import, for which Python would exit 1. That code means a
 * failing verdict, and lets a hook's action go ahead. */
#define START_SCRIPT                                                                               \
    "import sys\n"                                                                                 \
    "try:\n"                                                                                       \
    "    from vetbox._command import main_of_process\n"                                            \
    "except Exception as error:\n"                                                                 \
    "    print(f'error: plugins need the vetbox package in {sys.executable}: {error}',"            \
    " file=sys.stderr)\n"                                                                          \
    "    sys.exit(%d)\n"                                                                           \
    "main_of_process()\n"

/* The value of `flag` if that stands at `word`, as one word or as two; otherwise NULL. */
static const char *value_at(char *const *word, const char *flag)
{
    if (!span_starts_with(span_of(*word), span_of(flag)))
        return NULL;
    const char *rest = *word + strlen(flag);
    if (!*rest)
        return word[1];
    return *rest == '=' ? rest + 1 : NULL;
}

static char **skip_plugins(char **words)
{
    while (*words && value_at(words, PLUGINS_FLAG))
        words += strchr(*words, '=') ? 1 : 2;
    return words;
}

static bool is_command_among(char **rest, const char *names)
{
    return *rest && span_is_among(span_of(*rest), names);
}

const char *handover_config_path(char **words)
{
    const char *path = NULL;
    for (; !path && *words && strcmp(*words, "--") != 0; words++)
        path = value_at(words, "--config");
    return path;
}

static bool check_search_path(const sandbox *zones, fault *error)
{
    const char *rest = sandbox_variable(zones, "PYTHONPATH");
    path_text current;
    if (rest && !config_current_folder(&current, error))
        return false;
    for (path_text folder; process_take_folder(&rest, &folder);) {
        const char *start = folder.text[0] == '/' ? "/" : current.text;
        if (!sandbox_is_beyond_agents(zones, path_join(start, folder.text).text))
            return fault_set(error, "PYTHONPATH names %s, where an agent could put code",
                             text_quote(span_of(folder.text)).text);
    }
    return true;
}

static bool find_python(char *const *environment, const program_filter *filter, path_text *found,
                        fault *error)
{
    path_text own;
    return (process_own_program(&own) &&
            process_find("python3", path_parent(own.text).text, filter, found)) ||
           process_find("python3", environment_get(environment, "PATH"), filter, found) ||
           fault_set(error, "plugins need a python3 beside vetbox or on PATH%s",
                     filter ? ", in a folder that no agent can write" : "");
}

/* Finds the Python to start. Under the commands that serve agents, one of them may have left code
 * to be found. So there, neither the program nor PYTHONPATH may lie where an agent can write. */
static bool choose_python(char **rest, char *const *environment, path_text *found, fault *error)
{
    if (!is_command_among(rest, "run start exec hook mcp"))
        return find_python(environment, NULL, found, error);
    sandbox zones;
    bool ok =
        config_load_ground(&zones, handover_config_path(rest), environment, error) &&
        check_search_path(&zones, error) &&
        find_python(environment, &(program_filter){sandbox_is_beyond_agents, &zones}, found, error);
    sandbox_free(&zones);
    return ok;
}

static bool start_python(const char *python, char **words, exit_code on_failure, console *io,
                         fault *error)
{
    arena pool = {0};
    name_list line = {0};
    bool ok = names_add(&line, &pool, python) && names_add(&line, &pool, "-P") &&
              names_add(&line, &pool, "-c") &&
              names_add(&line, &pool, arena_printf(&pool, START_SCRIPT, on_failure));
    for (; ok && *words; words++)
        ok = names_add(&line, &pool, *words);
    if (ok)
        execve(python, (char *const *)line.each, io->environment);
    ok = ok ? fault_from_errno(error, python) : fault_out_of_memory(error);
    arena_free(&pool);
    return ok;
}

exit_code hand_over_to_python(char **words, console *io)
{
    char **rest = skip_plugins(words);
    exit_code on_failure =
        is_command_among(rest, "run start exec") ? STATUS_NOT_CONFINED : EXIT_ERROR;
    path_text python;
    fault error;
    if (rest == words)
        fault_set(&error, PLUGINS_FLAG " needs the name of a module");
    else if (choose_python(rest, io->environment, &python, &error))
        start_python(python.text, words, on_failure, io, &error);
    console_fault(io, NULL, &error);
    return on_failure;
}
