#include "run/config_tables.h"

#include "model/reference.h"
#include "model/show.h"
#include "run/config_change.h"
#include "run/config_network.h"

static const char *const file_keys[] = {"sandbox", "agents", "secrets", NULL};
static const char *const sandbox_keys[] = {
    "project_root", "framework_root", "hide", "runtime", "block", "mode", "traces", "proxy", NULL,
};
static const char *const agent_keys[] = {
    "path",    "read_access", "write_access", "home",   "reads",   "env",   "network", "limits",
    "command", "attempts",    "outputs",      "change", "secrets", "ports", NULL,
};
static const char *const output_keys[] = {"file", "policy", "release", "baseline", "refs", NULL};
static const char *const limit_keys[] = {"seconds",         "processes", "memory_mb", "file_mb",
                                         "total_memory_mb", "cpus",      NULL};

enum { LARGEST_LIMIT = 1000000000 };

bool config_check_variable_name(const char *name, fault *error)
{
    /* The value may be a secret, so it is not repeated. */
    if (strchr(name, '='))
        return fault_set(error,
                         "variables are passed on by name alone; set %.*s in the environment",
                         (int)strcspn(name, "="), name);
    return (*name && !strpbrk(name, "*? ")) ||
           fault_set(error, "%s is no variable's name", text_quote(span_of(name)).text);
}

static bool check_program_name(const char *name, fault *error)
{
    return !strpbrk(name, "/ *?") ||
           fault_set(error,
                     "block takes the names of programs, without folders, arguments or wildcards");
}

static bool copy_text(settings_reader *in, const char *key, const value *found, const char **copy)
{
    if (found->kind != VALUE_TEXT)
        return settings_wrong_type(in, key, found, "text in quotes");
    if (value_is_empty(found) || memchr(found->bytes, '\0', value_length(found)))
        return settings_fail(in, found, "%s must not be blank or hold a NUL", key);
    *copy = arena_string(in->pool, value_span(found));
    return *copy || fault_out_of_memory(in->error);
}

bool config_read_text(settings_reader *in, const value *members, const char *key, const char **copy)
{
    const value *found = value_get(members, span_of(key));
    return !found || copy_text(in, key, found, copy);
}

bool config_read_checked_list(settings_reader *in, const value *members, const char *key,
                              name_check accept, name_list *names)
{
    const value *list = value_get(members, span_of(key));
    if (list && list->kind != VALUE_LIST)
        return settings_wrong_type(in, key, list, "a list in [ ]");
    for (size_t i = 0; list && i < value_length(list); i++) {
        const char *name = NULL;
        if (!copy_text(in, key, value_item(list, i), &name))
            return false;
        if (!names_add(names, in->pool, name))
            return fault_out_of_memory(in->error);
        if (accept && !accept(names->each[i], in->error))
            return settings_point_at(in, value_item(list, i));
    }
    return true;
}

/* Sets `is_other` if the key holds the second of its two words. */
static bool read_either(settings_reader *in, const value *members, const char *key,
                        const char *usual, const char *other, bool *is_other)
{
    size_t chosen = 0;
    bool ok = !value_get(members, span_of(key)) ||
              settings_choice(in, members, key, (const char *const[]){usual, other, NULL}, &chosen);
    *is_other = chosen == 1;
    return ok;
}

static bool read_count(settings_reader *in, const value *members, const char *key, size_t most,
                       size_t *count)
{
    const value *found = value_get(members, span_of(key));
    return !found || (value_to_count(found, count) && *count >= 1 && *count <= most) ||
           settings_fail(in, found, "%s must be a whole number from 1 to %zu, not %s", key, most,
                         value_describe(found).text);
}

static bool read_processors(settings_reader *in, const value *found, size_t *percent)
{
    enum { MOST_PROCESSORS = 10000 };
    decimal number;
    int64_t whole = 0;
    if (value_to_decimal(found, &number) && decimal_multiply(number, decimal_of(100), &number) &&
        decimal_to_whole(number, &whole) && whole >= 1 && whole <= (int64_t)100 * MOST_PROCESSORS)
        *percent = (size_t)whole;
    return !found || *percent ||
           settings_fail(in, found,
                         "cpus must be a number from 0.01 to %d, with at most two decimals, not %s",
                         MOST_PROCESSORS, value_describe(found).text);
}

static bool read_limits(settings_reader *in, const value *members, agent_limits *limits)
{
    size_t *const places[] = {&limits->seconds, &limits->processes, &limits->memory_mb,
                              &limits->file_mb, &limits->total_memory_mb};
    if (!settings_check_keys(in, "limits", members, limit_keys))
        return false;
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (!read_count(in, members, limit_keys[i], LARGEST_LIMIT, places[i]))
            return false;
    return read_processors(in, value_get(members, SPAN("cpus")), &limits->cpu_percent);
}

/* Unlike a name, an argument may be empty. */
bool config_read_command(settings_reader *in, const value *members, agent_settings *agent)
{
    const value *found = value_get(members, SPAN("command"));
    if (!value_is(found, VALUE_LIST))
        return config_read_text(in, members, "command", &agent->command_line);
    for (size_t i = 0; i < value_length(found); i++) {
        const value *item = value_item(found, i);
        const char *word = "";
        if (!(i && value_is_text(item, "")) && !copy_text(in, "command", item, &word))
            return false;
        if (!names_add(&agent->command, in->pool, word))
            return fault_out_of_memory(in->error);
    }
    return agent->command.count || settings_fail(in, found, "command must name a program");
}

static bool read_refs(settings_reader *in, const value *members, gated_output *output)
{
    const value *refs = value_get(members, SPAN("refs"));
    if (!value_is(refs, VALUE_OBJECT))
        return !refs ||
               settings_wrong_type(in, "refs", refs, "a table, as in { rates = \"rates.csv\" }");
    output->ref_count = value_length(refs);
    output->refs = arena_zeroed(in->pool, output->ref_count, sizeof *output->refs);
    for (size_t i = 0; output->refs && i < output->ref_count; i++) {
        const value *name = value_key_at(refs, i);
        ground_path *each = &output->refs[i];
        if (!reference_check_name(value_span(name), in->error))
            return settings_point_at(in, name);
        if (!copy_text(in, "a reference's name", name, &each->name) ||
            !copy_text(in, each->name, value_member_at(refs, i), &each->at.written))
            return false;
    }
    return output->refs || fault_out_of_memory(in->error);
}

static bool read_output(settings_reader *in, const value *members, gated_output *output)
{
    span required;
    return settings_check_keys(in, "an output", members, output_keys) &&
           settings_name(in, members, "file", &required) &&
           settings_name(in, members, "policy", &required) &&
           config_read_text(in, members, "file", &output->file.written) &&
           config_read_text(in, members, "policy", &output->policy.written) &&
           config_read_text(in, members, "release", &output->release.written) &&
           config_read_text(in, members, "baseline", &output->baseline.at.written) &&
           read_refs(in, members, output);
}

static bool read_outputs(settings_reader *in, const value *members, agent_settings *agent)
{
    const value *list = value_get(members, SPAN("outputs"));
    if (!list)
        return true;
    if (list->kind != VALUE_LIST)
        return settings_wrong_type(in, "outputs", list,
                                   "tables, each under [[agents.NAME.outputs]]");
    if (value_length(list) > LIMIT_OUTPUTS)
        return settings_fail(in, list, "there are more outputs than the limit of %d",
                             LIMIT_OUTPUTS);
    agent->outputs = arena_zeroed(in->pool, value_length(list), sizeof *agent->outputs);
    if (!agent->outputs)
        return fault_out_of_memory(in->error);
    for (; agent->output_count < value_length(list); agent->output_count++)
        if (!read_output(in, value_item(list, agent->output_count),
                         &agent->outputs[agent->output_count]))
            return false;
    return true;
}

/* The trace records a change as one more output, and replay takes no more than the limit. */
static bool check_judged_count(settings_reader *in, const value *members,
                               const agent_settings *agent)
{
    return agent_judged_count(agent) <= LIMIT_OUTPUTS ||
           settings_fail(
               in, value_get(members, SPAN("outputs")),
               "there are more outputs than the limit of %d, since a change counts as one",
               LIMIT_OUTPUTS);
}

static bool read_attempts(settings_reader *in, const value *members, agent_settings *agent)
{
    agent->attempts = 1;
    if (!read_count(in, members, "attempts", LIMIT_ATTEMPTS, &agent->attempts))
        return false;
    return agent->attempts == 1 || agent_judged_count(agent) ||
           settings_fail(in, value_get(members, SPAN("attempts")),
                         "attempts are for outputs that the gate refuses, and there is no output; "
                         "add [[agents.NAME.outputs]] or [agents.NAME.change]");
}

/* The name becomes part of a folder's name, and a word on the command line. */
static bool read_agent_name(settings_reader *in, const value *key, agent_settings *agent)
{
    if (!copy_text(in, "an agent's name", key, &agent->name))
        return false;
    bool is_plain = value_length(key) <= 64 && agent->name[0] != '-';
    for (const char *at = agent->name; *at; at++)
        is_plain = is_plain && *at != '/' && (unsigned char)*at >= ' ';
    return is_plain ||
           settings_fail(in, key,
                         "an agent's name has at most 64 bytes, no slash and no leading hyphen");
}

static bool read_agent(settings_reader *in, const value *members, agent_settings *agent)
{
    span required;
    return settings_check_keys(in, "an agent", members, agent_keys) &&
           settings_name(in, members, "path", &required) &&
           config_read_text(in, members, "path", &agent->territory) &&
           config_read_checked_list(in, members, "read_access", NULL, &agent->read_access) &&
           config_read_checked_list(in, members, "write_access", NULL, &agent->write_access) &&
           config_read_checked_list(in, members, "env", config_check_variable_name, &agent->env) &&
           read_either(in, members, "home", "fresh", "kept", &agent->keeps_home) &&
           read_either(in, members, "reads", "project", "listed", &agent->reads_only_listed) &&
           config_read_network(in, members, agent) && config_read_ports(in, members, agent) &&
           config_read_list(in, members, "secrets", &agent->secrets) &&
           config_read_command(in, members, agent) && read_outputs(in, members, agent) &&
           config_read_change(in, value_get(members, SPAN("change")), agent) &&
           check_judged_count(in, members, agent) && read_attempts(in, members, agent) &&
           read_limits(in, value_get(members, SPAN("limits")), &agent->limits);
}

static bool read_agents(settings_reader *in, const value *root, sandbox *zones)
{
    const value *agents = value_get(root, SPAN("agents"));
    /* A program adds its agents one by one, but a file with none is a mistake. */
    if (!value_is(agents, VALUE_OBJECT) || (value_length(agents) == 0 && zones->config_path))
        return settings_fail(in, agents ? agents : root,
                             "there is no agent; add a table [agents.NAME] with a path");
    zones->agents = arena_zeroed(in->pool, value_length(agents), sizeof *zones->agents);
    if (!zones->agents)
        return fault_out_of_memory(in->error);
    for (size_t i = 0; i < value_length(agents); i++) {
        if (!read_agent_name(in, value_key_at(agents, i), &zones->agents[i]))
            return false;
        if (!read_agent(in, value_member_at(agents, i), &zones->agents[i]) ||
            !config_hide_revealed(zones, zones->agents[i].change, in->error))
            return fault_add_context(in->error, "agent %s",
                                     value_show_bare(value_key_at(agents, i)).text);
    }
    zones->agent_count = value_length(agents);
    return true;
}

bool config_read_tables(settings_reader *in, const value *root, sandbox *zones)
{
    const value *shared = value_get(root, SPAN("sandbox"));
    bool is_weaker = false;
    bool ok = settings_check_keys(in, "the configuration", root, file_keys) &&
              settings_check_keys(in, "[sandbox]", shared, sandbox_keys) &&
              config_read_text(in, shared, "project_root", &zones->project_root) &&
              config_read_text(in, shared, "framework_root", &zones->framework_root) &&
              config_read_text(in, shared, "traces", &zones->traces) &&
              config_read_checked_list(in, shared, "hide", NULL, &zones->hide) &&
              config_read_checked_list(in, shared, "runtime", NULL, &zones->runtime) &&
              config_read_checked_list(in, shared, "block", check_program_name, &zones->block) &&
              read_either(in, shared, "mode", box_mode_name(MODE_FULL),
                          box_mode_name(MODE_LANDLOCK), &is_weaker);
    zones->mode = is_weaker ? MODE_LANDLOCK : MODE_FULL;
    return ok && config_read_proxy(in, shared, zones) && config_read_secrets(in, root, zones) &&
           read_agents(in, root, zones);
}

bool config_read_list(settings_reader *in, const value *members, const char *key, name_list *list)
{
    return config_read_checked_list(in, members, key, NULL, list);
}
