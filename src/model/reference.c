#include "model/reference.h"

#include "base/pieces.h"
#include "base/text.h"

bool reference_check_name(span name, fault *error)
{
    span rest = name;
    span_take_while(&rest, ascii_is_in_name);
    return (ascii_is_letter(span_first(name)) && rest.length == 0 &&
            name.length <= LIMIT_REFERENCE_NAME_BYTES) ||
           fault_set(error,
                     "%s cannot name a reference; use a letter, and then letters, digits and "
                     "underscores, %d in all at most",
                     text_quote(name).text, LIMIT_REFERENCE_NAME_BYTES);
}

static bool check_room(const reference_set *set, const char *name, fault *error)
{
    if (references_find(set, name))
        fault_set(error, "the reference '%s' is given twice", name);
    else if (set->count >= LIMIT_REFERENCES)
        fault_set(error, "there are more references than the limit of %d", LIMIT_REFERENCES);
    else
        return true;
    return false;
}

bool references_add(reference_set *set, span name, input source, fault *error)
{
    reference added = {.source = source};
    bool is_named = reference_check_name(name, error);
    if (is_named)
        memcpy(added.name, name.bytes, name.length);
    if (!is_named || !check_room(set, added.name, error)) {
        input_free(&source);
        return false;
    }
    size_t place = set->count++;
    for (; place && strcmp(set->each[place - 1].name, added.name) > 0; place--)
        set->each[place] = set->each[place - 1];
    set->each[place] = added;
    return true;
}

bool reference_split(const char *typed, span *name, const char **path, fault *error)
{
    const char *equals = strchr(typed, '=');
    if (!equals || !equals[1] || strcmp(equals, "=-") == 0) {
        fault_set(error, "a reference is given as NAME=FILE, not as %s",
                  text_quote(span_of(typed)).text);
        return false;
    }
    *name = span_between(typed, equals);
    *path = equals + 1;
    return true;
}

bool references_read_files(reference_set *set, const char *const *typed, fault *error)
{
    span name;
    const char *path;
    for (; typed && *typed; typed++)
        if (!reference_split(*typed, &name, &path, error) ||
            !references_add(set, name, input_from_file(ROLE_REFERENCE, path), error))
            return false;
    return true;
}

const input *references_find(const reference_set *set, const char *name)
{
    for (size_t i = 0; set && i < set->count; i++)
        if (strcmp(set->each[i].name, name) == 0)
            return &set->each[i].source;
    return NULL;
}

void references_free(reference_set *set)
{
    while (set->count)
        input_free(&set->each[--set->count].source);
}
