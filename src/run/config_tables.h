/* Reading the tables of vetbox.toml, and the readers of single keys that the other config_*.c
 * share. */
#pragma once

#include "box/zones/sandbox.h"
#include "model/settings.h"

/* Copies the settings out of the tree of a vetbox.toml, with paths as they are written. */
bool config_read_tables(settings_reader *in, const value *root, sandbox *zones);

/* Checks a name in `env`, or the value of --env. */
bool config_check_variable_name(const char *name, fault *error);

typedef bool (*name_check)(const char *name, fault *error);

/* Each of these copies the value of a key from the table `members`, and does nothing if that is
 * absent. `accept` checks each name of a list, and may be NULL. */
bool config_read_text(settings_reader *in, const value *members, const char *key,
                      const char **copy);
bool config_read_list(settings_reader *in, const value *members, const char *key, name_list *list);
bool config_read_checked_list(settings_reader *in, const value *members, const char *key,
                              name_check accept, name_list *names);
bool config_read_command(settings_reader *in, const value *members, agent_settings *agent);
