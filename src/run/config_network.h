/* The settings of vetbox.toml that open doors in a box: hosts, ports, a company's proxy and
 * secrets. */
#pragma once

#include "box/zones/sandbox.h"
#include "model/settings.h"

/* These read an agent's table. */
bool config_read_network(settings_reader *in, const value *members, agent_settings *agent);
bool config_read_ports(settings_reader *in, const value *members, agent_settings *agent);

/* This reads the table [sandbox]. */
bool config_read_proxy(settings_reader *in, const value *members, sandbox *zones);

/* This reads the tables [secrets.NAME] from the whole file's tree. One that is named after a
 * built-in service starts from that service's settings. */
bool config_read_secrets(settings_reader *in, const value *root, sandbox *zones);
