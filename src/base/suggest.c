#include "base/suggest.h"

#include "base/ascii.h"

#include <stdio.h>

enum { LONGEST_NAME = 48 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(span a, size_t i, span b, size_t j)
{
    return ascii_lower(a.bytes[i]) == ascii_lower(b.bytes[j]);
}

size_t edit_distance(span a, span b)
{
    if (a.length > LONGEST_NAME || b.length > LONGEST_NAME)
        return SIZE_MAX;
    unsigned char edits[LONGEST_NAME + 1][LONGEST_NAME + 1] = {0};
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            size_t best = i + j;
            if (i && j) {
                best = smaller(edits[i - 1][j], edits[i][j - 1]) + 1;
                best = smaller(best, edits[i - 1][j - 1] + !same_letter(a, i - 1, b, j - 1));
            }
            if (i > 1 && j > 1 && same_letter(a, i - 1, b, j - 2) &&
                same_letter(a, i - 2, b, j - 1))
                best = smaller(best, edits[i - 2][j - 2] + 1U);
            edits[i][j] = (unsigned char)best;
        }
    }
    return edits[a.length][b.length];
}

static bool one_starts_the_other(span a, span b)
{
    return smaller(a.length, b.length) >= 3 && (span_starts_with(a, b) || span_starts_with(b, a));
}

static void list_as_valid(suggestion *hint, span name)
{
    size_t used = strlen(hint->valid);
    if (used + name.length + 2 < sizeof hint->valid)
        snprintf(hint->valid + used, sizeof hint->valid - used, "%s%.*s", used ? ", " : "",
                 (int)name.length, name.bytes);
}

void suggestion_offer(suggestion *hint, span name)
{
    list_as_valid(hint, name);
    size_t distance = edit_distance(hint->typed, name);
    bool is_near = distance <= (name.length + 1) / 3 || one_starts_the_other(hint->typed, name);
    if (is_near && (!hint->nearest.bytes || distance < hint->distance)) {
        hint->nearest = name;
        hint->distance = distance;
    }
}

shown suggestion_nearest(const suggestion *hint)
{
    shown result = {""};
    if (hint->nearest.bytes && hint->nearest.length <= LONGEST_NAME)
        snprintf(result.text, sizeof result.text, " (did you mean %.300s?)",
                 text_quote(hint->nearest).text);
    return result;
}

shown suggestion_or_choices(const suggestion *hint)
{
    shown result = suggestion_nearest(hint);
    if (!result.text[0] && hint->valid[0])
        snprintf(result.text, sizeof result.text, " (expected one of: %s)", hint->valid);
    return result;
}

bool choice_find(const char *what, const char *(*name_at)(size_t index), const char *typed,
                 size_t *index, fault *error)
{
    for (*index = 0; name_at(*index); ++*index)
        if (strcmp(typed, name_at(*index)) == 0)
            return true;
    suggestion hint = {.typed = span_of(typed)};
    for (size_t i = 0; name_at(i); i++)
        suggestion_offer(&hint, span_of(name_at(i)));
    return fault_set(error, "unknown %s %s%s", what, text_quote(hint.typed).text,
                     suggestion_or_choices(&hint).text);
}
