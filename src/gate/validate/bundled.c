#include "gate/validate/bundled.h"

#include "base/suggest.h"

#include <stdio.h>

const bundled_policy *bundled_named(span name)
{
    for (const bundled_policy *each = bundled_policies; each->name; each++)
        if (span_is(name, each->name))
            return each;
    return NULL;
}

static bool refuse_name(span name, fault *error)
{
    suggestion hint = {.typed = name};
    for (const bundled_policy *each = bundled_policies; each->name; each++)
        suggestion_offer(&hint, span_of(each->name));
    return fault_set(error, "no bundled policy has this name%s", suggestion_or_choices(&hint).text);
}

static bool choose_number(const char *written, edition *chosen, fault *error)
{
    for (chosen->number = 1; chosen->number <= chosen->of->edition_count; chosen->number++) {
        char digits[24];
        snprintf(digits, sizeof digits, "%zu", chosen->number);
        if (strcmp(written, digits) == 0)
            return true;
    }
    return fault_set(
        error,
        "this vetbox has no edition %s of that policy; its newest is " BUNDLED_PREFIX "%s@%zu",
        text_quote(span_of(written)).text, chosen->of->name, chosen->of->edition_count);
}

bool edition_named(const char *path, edition *chosen, fault *error)
{
    const char *start = path + strlen(BUNDLED_PREFIX);
    span name = {start, strcspn(start, "@")};
    chosen->of = bundled_named(name);
    if (!chosen->of)
        return refuse_name(name, error);
    chosen->number = chosen->of->edition_count;
    return !start[name.length] || choose_number(start + name.length + 1, chosen, error);
}

edition edition_with_text(span text)
{
    for (const bundled_policy *each = bundled_policies; each->name; each++)
        for (edition tried = {each, 1}; tried.number <= each->edition_count; tried.number++)
            if (span_equals(edition_text(tried), text))
                return tried;
    return (edition){0};
}
