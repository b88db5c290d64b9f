#include "run/config_change.h"

#include "model/show.h"
#include "run/config_network.h"
#include "run/config_tables.h"

static const char *const change_keys[] = {"policy", "branch", "verify", NULL};
static const char *const verify_keys[] = {"name", "command", "network", "reveal", NULL};

/* Gives the agent a change with the usual policy, and the branch vetbox/`name`. */
static bool start_change(agent_settings *agent, const char *name, size_t verify_count, arena *pool,
                         fault *error)
{
    if (verify_count > LIMIT_VERIFY_COMMANDS)
        return fault_set(error, "there are more commands to verify with than the limit of %d",
                         LIMIT_VERIFY_COMMANDS);
    change_settings *change = arena_alloc(pool, sizeof *change);
    if (!change)
        return fault_out_of_memory(error);
    *change = (change_settings){
        .output = {.file = {"change", "change"}, .policy.written = "builtin:code_change"},
        .branch = arena_printf(pool, "vetbox/%s", name),
        .verify = arena_zeroed(pool, verify_count, sizeof *change->verify),
        .verify_count = verify_count,
    };
    agent->change = change;
    return (change->branch && change->verify) || fault_out_of_memory(error);
}

static bool check_revealed(settings_reader *in, const value *members, const name_list *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (strpbrk(paths->each[i], "*?["))
            return settings_fail(in, value_item(value_get(members, SPAN("reveal")), i),
                                 "reveal takes files and folders, without wildcards");
    return true;
}

static bool read_verify(settings_reader *in, const value *members, verify_settings *verify)
{
    agent_settings box = {0};
    span required;
    if (!settings_check_keys(in, "a command of verify", members, verify_keys) ||
        !settings_name(in, members, "name", &required) ||
        !config_read_text(in, members, "name", &verify->name) ||
        !config_read_command(in, members, &box) || !config_read_network(in, members, &box) ||
        !config_read_list(in, members, "reveal", &verify->reveal))
        return false;
    verify->command = box.command;
    verify->command_line = box.command_line;
    verify->has_host_network = box.has_host_network;
    verify->hosts = box.hosts;
    return (box.command_line || box.command.count ||
            settings_fail(in, members, "a command of verify needs the key command")) &&
           check_revealed(in, members, &verify->reveal);
}

static bool check_name_is_new(settings_reader *in, const value *members,
                              const verify_settings *first, const verify_settings *own)
{
    for (const verify_settings *other = first; other < own; other++)
        if (strcmp(other->name, own->name) == 0)
            return settings_fail(in, members, "two commands of verify are named %s",
                                 text_quote(span_of(own->name)).text);
    return true;
}

bool config_read_change(settings_reader *in, const value *members, agent_settings *agent)
{
    const value *list = value_get(members, SPAN("verify"));
    if (!members)
        return true;
    if (!settings_check_keys(in, "change", members, change_keys))
        return false;
    if (list && list->kind != VALUE_LIST)
        return settings_wrong_type(in, "verify", list,
                                   "a list, as in [{ name = \"tests\", command = \"make test\" }]");
    if (!start_change(agent, agent->name, list ? value_length(list) : 0, in->pool, in->error))
        return settings_point_at(in, list ? list : members);
    change_settings *change = agent->change;
    for (size_t i = 0; i < change->verify_count; i++)
        if (!read_verify(in, value_item(list, i), &change->verify[i]) ||
            !check_name_is_new(in, value_item(list, i), change->verify, &change->verify[i]))
            return false;
    return config_read_text(in, members, "policy", &change->output.policy.written) &&
           config_read_text(in, members, "branch", &change->branch);
}

bool config_hide_revealed(sandbox *zones, const change_settings *change, fault *error)
{
    for (size_t i = 0; change && i < change->verify_count; i++)
        for (size_t j = 0; j < change->verify[i].reveal.count; j++)
            if (!names_add(&zones->hide, &zones->pool, change->verify[i].reveal.each[j]))
                return fault_out_of_memory(error);
    return true;
}

bool config_change_from_flags(const name_list *lines, const char *policy, arena *pool,
                              agent_settings *agent, fault *error)
{
    if (!start_change(agent, "change", lines->count, pool, error))
        return false;
    if (policy)
        agent->change->output.policy.written = policy;
    for (size_t i = 0; i < lines->count; i++) {
        verify_settings *verify = &agent->change->verify[i];
        if (text_is_blank(span_of(lines->each[i])))
            return fault_set(error, "--verify needs a command, and a blank one would always pass");
        verify->command_line = lines->each[i];
        verify->name = lines->count == 1 ? "verify" : arena_printf(pool, "verify-%zu", i + 1);
        if (!verify->name)
            return fault_out_of_memory(error);
    }
    return true;
}
