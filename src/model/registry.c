#include "model/registry.h"

registry registry_extending(const registry *base)
{
    registry extended = *base;
    extended.pool = (arena){0};
    return extended;
}

void registry_free(registry *known)
{
    arena_free(&known->pool);
}

const check_spec *registry_find_check(const registry *known, span name)
{
    const check_spec *const *check = known->checks;
    while (*check && !span_is(name, (*check)->name))
        check++;
    return *check;
}

const plugin *registry_find_plugin(const registry *known, span name)
{
    for (size_t i = 0; i < known->plugins.count; i++)
        if (span_is(name, known->plugins.each[i].name))
            return &known->plugins.each[i];
    return NULL;
}

/* Refuses a name that would need escaping or cutting, since names reach reports and traces as they
 * are. */
static bool check_name(const char *what, const char *name, fault *error)
{
    span text = span_of(name ? name : "");
    return (!text_is_blank(text) && span_is(text, text_show(text).text)) ||
           fault_set(error, "%s must be 1 to %d printable characters, but is %s", what,
                     LIMIT_SHOWN_CHARACTERS, text_quote(text).text);
}

/* Copies a list, with two zeroed entries after it: one to fill, and one to end it. The list itself
 * may be shared, so it never changes. */
static void *copy_with_room(registry *known, const void *list, size_t count, size_t size,
                            fault *error)
{
    void *copy = arena_zeroed(&known->pool, count + 2, size);
    if (!copy)
        fault_out_of_memory(error);
    else if (count)
        memcpy(copy, list, count * size);
    return copy;
}

bool registry_add_check(registry *known, const check_spec *check, fault *error)
{
    if (!check_name("the name of a check", check->name, error))
        return false;
    if (registry_find_check(known, span_of(check->name)))
        return fault_set(error, "there is already a check named '%s'", check->name);
    size_t count = 0;
    while (known->checks[count])
        count++;
    const check_spec **checks =
        copy_with_room(known, known->checks, count, sizeof(check_spec *), error);
    if (!checks)
        return false;
    checks[count] = check;
    known->checks = checks;
    return true;
}

bool registry_add_auditor(registry *known, const auditor_spec *auditor, fault *error)
{
    if (!check_name("the name of an auditor", auditor->name, error) ||
        !check_name("a domain", auditor->domain, error))
        return false;
    size_t count = 0;
    while (known->auditors[count])
        count++;
    const auditor_spec **auditors =
        copy_with_room(known, known->auditors, count, sizeof(auditor_spec *), error);
    if (!auditors)
        return false;
    auditors[count] = auditor;
    known->auditors = auditors;
    return true;
}

bool registry_add_plugin(registry *known, const char *name, const char *sha256, fault *error)
{
    if (!check_name("the name of a plugin", name, error))
        return false;
    plugin added = {0};
    if (sha256 && !digest_parse(span_of(sha256), &added.sha256))
        return fault_set(error,
                         "the digest of plugin '%s' must be %d lower-case hexadecimal digits", name,
                         DIGEST_LENGTH);
    const plugin *present = registry_find_plugin(known, span_of(name));
    if (present)
        return strcmp(present->sha256.hex, added.sha256.hex) == 0 ||
               fault_set(error, "another plugin named '%s' is already loaded", name);
    added.name = arena_string(&known->pool, span_of(name));
    plugin *plugins =
        copy_with_room(known, known->plugins.each, known->plugins.count, sizeof added, error);
    if (!added.name || !plugins)
        return fault_out_of_memory(error);
    plugins[known->plugins.count++] = added;
    known->plugins.each = plugins;
    return true;
}
