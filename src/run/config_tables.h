#pragma once

#include "box/zones/sandbox.h"
#include "model/settings.h"

/* Copies the settings out of the tree of a vetbox.toml, with paths as they are written. */
bool config_read_tables(settings_reader *in, const value *root, sandbox *zones);

/* This also serves the flags of a run that has no file. */
bool config_check_variable_name(const char *name, fault *error);

typedef bool (*name_check)(const char *name, fault *error);

/* These copy what `members` has under the key, if anything. */
bool config_read_text(settings_reader *in, const value *members, const char *key,
                      const char **copy);
bool config_read_list(settings_reader *in, const value *members, const char *key, name_list *list);
bool config_read_checked_list(settings_reader *in, const value *members, const char *key,
                              name_check accept, name_list *names);
bool config_read_command(settings_reader *in, const value *members, agent_settings *agent);
