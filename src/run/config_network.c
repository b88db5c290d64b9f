#include "run/config_network.h"

#include "box/zones/company_proxy.h"
#include "box/zones/requests.h"
#include "box/zones/secrets.h"
#include "box/zones/surroundings.h"
#include "model/show.h"
#include "run/config_tables.h"

static const char *const secret_keys[] = {"env", "url", "url_env", "header", "allow", NULL};

bool config_read_network(settings_reader *in, const value *members, agent_settings *agent)
{
    const value *found = value_get(members, SPAN("network"));
    if (value_is(found, VALUE_LIST))
        return config_read_checked_list(in, members, "network", hosts_check_entry, &agent->hosts);
    agent->has_host_network = value_is_text(found, "host");
    return !found || agent->has_host_network || value_is_text(found, "none") ||
           settings_wrong_type(in, "network", found,
                               "\"none\", \"host\" or a list of hosts in [ ]");
}

bool config_read_ports(settings_reader *in, const value *members, agent_settings *agent)
{
    const value *list = value_get(members, SPAN("ports"));
    if (list && list->kind != VALUE_LIST)
        return settings_wrong_type(in, "ports", list, "a list, as in [3000, \"8080:3000\"]");
    for (size_t i = 0; list && i < value_length(list); i++) {
        const value *item = value_item(list, i);
        published_port ignored;
        if (item->kind != VALUE_NUMBER && item->kind != VALUE_TEXT)
            return settings_wrong_type(in, "a port", item,
                                       "a number, or text such as \"8080:3000\"");
        if (!names_add(&agent->ports, in->pool, arena_string(in->pool, value_span(item))))
            return fault_out_of_memory(in->error);
        if (!published_port_parse(agent->ports.each[i], &ignored, in->error))
            return settings_point_at(in, item);
    }
    return true;
}

static bool read_checked(settings_reader *in, const value *members, const char *key,
                         name_check accept, const char **copy)
{
    const value *found = value_get(members, span_of(key));
    return !found || (config_read_text(in, members, key, copy) &&
                      (accept(*copy, in->error) || settings_point_at(in, found)));
}

bool config_read_proxy(settings_reader *in, const value *members, sandbox *zones)
{
    return read_checked(in, members, "proxy", company_check_setting, &zones->proxy);
}

/* Checks the name of a secret's variable. A malformed one is not repeated in the error, since
 * someone may have written the key itself there. */
static bool check_variable(const char *name, fault *error)
{
    bool is_plain = !ascii_is_digit(name[0]);
    for (const char *at = name; *at; at++)
        is_plain = is_plain && (ascii_is_letter(*at) || ascii_is_digit(*at) || *at == '_');
    if (!is_plain)
        return fault_set(error, "this must be the name of a variable, with letters, digits and _");
    return !surroundings_is_reserved(name) ||
           fault_set(error, "%s has another meaning in the box; choose a name of its own", name);
}

static bool check_complete(settings_reader *in, const value *members, const secret_settings *secret)
{
    const char *missing = !secret->env ? "env" : !secret->url ? "url" : "url_env";
    if (!secret->env || !secret->url || !secret->url_env)
        return settings_fail(in, members, "a secret needs the key %s", missing);
    if (strcmp(secret->env, secret->url_env) == 0)
        return settings_fail(in, members, "env and url_env must be two variables");
    return secret->allow.count ||
           settings_fail(in, members,
                         "a secret needs allow, with the requests that may have the key, as in "
                         "[\"GET /v1/*\"]");
}

static bool read_secret(settings_reader *in, const value *members, secret_settings *secret)
{
    if (!settings_check_keys(in, "a secret", members, secret_keys))
        return false;
    if (value_get(members, SPAN("allow")))
        secret->allow = (name_list){0};
    if (value_get(members, SPAN("url")))
        secret->follows_callers_url = false;
    if (value_get(members, SPAN("env")))
        secret->other_env = NULL;
    return read_checked(in, members, "env", check_variable, &secret->env) &&
           read_checked(in, members, "url", secret_check_url, &secret->url) &&
           read_checked(in, members, "url_env", check_variable, &secret->url_env) &&
           read_checked(in, members, "header", secret_check_header, &secret->header) &&
           config_read_checked_list(in, members, "allow", requests_check_rule, &secret->allow) &&
           check_complete(in, members, secret);
}

bool config_read_secrets(settings_reader *in, const value *root, sandbox *zones)
{
    const value *tables = value_get(root, SPAN("secrets"));
    if (!value_is(tables, VALUE_OBJECT))
        return !tables ||
               settings_wrong_type(in, "secrets", tables,
                                   "tables, each under [secrets.NAME]; the list of those "
                                   "that an agent gets belongs under [agents.NAME]");
    zones->secrets = arena_zeroed(in->pool, value_length(tables), sizeof *zones->secrets);
    for (size_t i = 0; i < value_length(tables); i++) {
        const char *name = arena_string(in->pool, value_span(value_key_at(tables, i)));
        if (!zones->secrets || !name)
            return fault_out_of_memory(in->error);
        const secret_settings *usual = secret_built_in(name);
        secret_settings *secret = &zones->secrets[zones->secret_count++];
        *secret = usual ? *usual : (secret_settings){name, .header = "Authorization: Bearer {}"};
        if (!read_secret(in, value_member_at(tables, i), secret))
            return fault_add_context(in->error, "secret %s",
                                     value_show_bare(value_key_at(tables, i)).text);
    }
    return true;
}
