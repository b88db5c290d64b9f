#include "hook/tools.h"

#include "formats/json_member.h"
#include "hook/patch.h"
#include "hook/unwrapping.h"
#include "model/show.h"

typedef enum {
    READS,
    WRITES,
    REPLACES,   /* writes a file that it may have to search for */
    SEARCHES,   /* a folder, by default the current one */
    GLOBS,      /* the same, with a `pattern` that may lead out of it */
    READS_MANY, /* a list of patterns */
    PATCHES,
    RUNS,
    MAY_RUN,
    RUNS_UNKNOWN_LANGUAGE,
} tool_kind;

typedef struct {
    const char *name;
    tool_kind kind;
    const char *field;
    path_dialect dialect;
} known_tool;

static const known_tool tools[] = {
    {"Monitor", MAY_RUN, "command", PATHS_OF_CLAUDE},
    {"PowerShell", RUNS_UNKNOWN_LANGUAGE, "command", PATHS_OF_CLAUDE},
    {"Read", READS, "file_path", PATHS_OF_CLAUDE},
    {"Write", WRITES, "file_path", PATHS_OF_CLAUDE},
    {"Edit", WRITES, "file_path", PATHS_OF_CLAUDE},
    {"MultiEdit", WRITES, "file_path", PATHS_OF_CLAUDE},
    {"NotebookEdit", WRITES, "notebook_path", PATHS_OF_CLAUDE},
    {"Glob", GLOBS, "path", PATHS_OF_CLAUDE},
    {"Grep", SEARCHES, "path", PATHS_OF_CLAUDE},
    /* Claude Code has a Bash too. The only paths read from a command are those of Codex's
     * patches. */
    {"Bash", RUNS, "command", PATHS_OF_CODEX},
    {"apply_patch", PATCHES, "command", PATHS_OF_CODEX},
    {"view_image", READS, "path", PATHS_OF_CODEX},
    {"run_shell_command", RUNS, "command", PATHS_OF_GEMINI},
    {"read_file", READS, "file_path", PATHS_OF_GEMINI},
    {"read_many_files", READS_MANY, "include", PATHS_OF_GEMINI},
    {"write_file", WRITES, "file_path", PATHS_OF_GEMINI},
    {"replace", REPLACES, "file_path", PATHS_OF_GEMINI},
    {"list_directory", SEARCHES, "dir_path", PATHS_OF_GEMINI},
    {"glob", GLOBS, "dir_path", PATHS_OF_GEMINI},
    {"grep_search", SEARCHES, "dir_path", PATHS_OF_GEMINI},
    {"search_file_content", SEARCHES, "dir_path", PATHS_OF_GEMINI},
};

typedef struct {
    const value *input;
    arena *pool;
    tool_call *call;
    fault *error;
} call_reader;

static bool add_path(const call_reader *in, name_list *paths, const char *path)
{
    return names_add(paths, in->pool, path) || fault_out_of_memory(in->error);
}

static bool read_field(const call_reader *in, const char *field, const char **text)
{
    return member_string(in->input, field, in->pool, text, in->error);
}

static bool read_optional(const call_reader *in, const char *field, const char **text)
{
    return !member_is_given(in->input, field) || read_field(in, field, text);
}

/* Versions of Gemini CLI differ in what they call the folder. */
static bool read_folder(const call_reader *in, const char *field, const char **folder)
{
    *folder = "";
    bool ok = read_optional(in, member_is_given(in->input, field) ? field : "path", folder);
    if (!**folder)
        *folder = ".";
    return ok;
}

static bool read_patterns(const call_reader *in, const char *field)
{
    const value *list = value_get(in->input, span_of(field));
    if (!value_is(list, VALUE_LIST))
        return fault_set(in->error, "%s must be a list", field);
    in->call->pattern_folder = ".";
    in->call->opens_matches = true;
    const char *pattern;
    for (size_t i = 0; i < value_length(list); i++)
        if (!value_to_string(value_item(list, i), field, in->pool, &pattern, in->error) ||
            !add_path(in, &in->call->patterns, pattern))
            return false;
    return true;
}

/* An empty old_string makes a new file, so nothing is searched for. */
static bool read_replacement(const call_reader *in, const char *field)
{
    const value *old = value_get(in->input, SPAN("old_string"));
    const char *path;
    in->call->searches_if_absent = !value_is(old, VALUE_TEXT) || value_span(old).length;
    return read_field(in, field, &path) && add_path(in, &in->call->writes, path);
}

/* Gemini CLI may hand its filter to git or to a glob, where it can lead out of the folder. One
 * that starts with ! only leaves files out. */
static bool read_search(const call_reader *in, const char *field)
{
    tool_call *call = in->call;
    const char *filter = "";
    return read_folder(in, field, &call->pattern_folder) &&
           add_path(in, &call->reads, call->pattern_folder) &&
           read_optional(in, "include_pattern", &filter) &&
           (!filter[0] || filter[0] == '!' || add_path(in, &call->patterns, filter));
}

static bool read_command(const call_reader *in, const char *field)
{
    tool_call *call = in->call;
    return read_field(in, field, &call->command) &&
           read_optional(in, "dir_path", &call->command_folder) &&
           read_optional(in, "workdir", &call->command_folder) &&
           (call->dialect != PATHS_OF_GEMINI || unwrapping_check(call->command, in->error)) &&
           patch_list_files_in_command(call->command, in->pool, &call->writes, in->error);
}

static bool read_call(const call_reader *in, const known_tool *tool)
{
    tool_call *call = in->call;
    const char *text;
    switch (tool->kind) {
    case READS:
        return read_field(in, tool->field, &text) && add_path(in, &call->reads, text);
    case WRITES:
        return read_field(in, tool->field, &text) && add_path(in, &call->writes, text);
    case REPLACES:
        return read_replacement(in, tool->field);
    case SEARCHES:
        return read_search(in, tool->field);
    case GLOBS:
        return read_folder(in, tool->field, &call->pattern_folder) &&
               read_field(in, "pattern", &text) && add_path(in, &call->patterns, text);
    case READS_MANY:
        return read_patterns(in, tool->field);
    case PATCHES:
        return read_field(in, tool->field, &text) &&
               patch_list_files(text, in->pool, &call->writes, in->error);
    case RUNS:
        return read_command(in, tool->field);
    case MAY_RUN:
        return !member_is_given(in->input, tool->field) || read_command(in, tool->field);
    case RUNS_UNKNOWN_LANGUAGE:
        break;
    }
    return fault_set(in->error, "only the lines of a POSIX shell can be judged; use Bash");
}

bool tool_call_read(const hook_event *event, arena *pool, tool_call *call, fault *error)
{
    *call = (tool_call){0};
    const known_tool *tool = tools;
    while (!span_is(event->tool, tool->name))
        if (++tool == tools + COUNT_OF(tools))
            return true;
    call->dialect = tool->dialect;
    bool ok = event->tool_input->kind == VALUE_OBJECT
                  ? read_call(&(call_reader){event->tool_input, pool, call, error}, tool)
                  : fault_set(error, "tool_input is %s, not an object",
                              value_kind_name(event->tool_input));
    return ok || fault_add_context(error, "cannot judge this call of %s", tool->name);
}

void tools_add_writers_pattern(buffer *out)
{
    const char *before = "^(";
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (tools[i].kind == WRITES || tools[i].kind == REPLACES || tools[i].kind == PATCHES) {
            buffer_printf(out, "%s%s", before, tools[i].name);
            before = "|";
        }
    buffer_add_string(out, ")$");
}
