/* The checks and auditors that a policy may name. */
#pragma once

#include "base/digest.h"
#include "model/auditor.h"
#include "model/check.h"

/* Code that was loaded from outside, as a trace names it. */
typedef struct {
    const char *name;
    digest sha256; /* of its file; empty if it has none */
} plugin;

typedef struct {
    const plugin *each;
    size_t count;
} plugin_list;

/* A registry. `checks` and `auditors` end with NULL, and auditors run in the order in which they
 * stand here. */
typedef struct vetbox_registry {
    const check_spec *const *checks;
    const auditor_spec *const *auditors;
    plugin_list plugins;
    bool has_untraced_plugin; /* a plugin was declared that traces do not name */

    /* Plugins may still come, so what needs one is no error at load. A policy that is loaded with
     * such a registry can be looked at, and gives an error if it is evaluated. */
    bool awaits_plugins;

    arena pool; /* for what was added */
} registry;

/* Starts a registry with all that `base` has, which must outlast it. End with registry_free(). */
registry registry_extending(const registry *base);
void registry_free(registry *known);

/* Add a check or an auditor, whose spec is borrowed. A policy that is already loaded is not
 * affected. A check's name can be taken once, while a domain may have any number of auditors. */
bool registry_add_check(registry *known, const check_spec *check, fault *error);
bool registry_add_auditor(registry *known, const auditor_spec *auditor, fault *error);

/* Notes a plugin for traces to name. `name` is copied, and `sha256` may be NULL. Adding the same
 * plugin again does nothing. */
bool registry_add_plugin(registry *known, const char *name, const char *sha256, fault *error);

/* NULL if there is none of that name. */
const check_spec *registry_find_check(const registry *known, span name);
const plugin *registry_find_plugin(const registry *known, span name);
