#include "gate/readers/flags.h"

#include "base/pieces.h"
#include "base/text.h"
#include "formats/decode.h"

static bool check_name(const char *flag, const char *typed, size_t most_bytes, fault *error)
{
    span name = span_of(typed ? typed : "");
    if (typed &&
        (name.length == 0 || name.length > most_bytes || text_valid_length(name) < name.length))
        return fault_set(error, "%s takes a name of 1 to %zu bytes, in UTF-8", flag, most_bytes);
    return true;
}

static bool check_columns(const char *const *columns, fault *error)
{
    for (size_t i = 0; columns && columns[i]; i++) {
        span heading = span_of(columns[i]);
        span field = span_take_until(&heading, '=');
        if (i == LIMIT_COLUMN_FLAGS)
            return fault_set(error, "--column is given more than the limit of %d times",
                             LIMIT_COLUMN_FLAGS);
        if (!check_name("--column", columns[i], LIMIT_COLUMN_FLAG_BYTES, error))
            return false;
        if (text_is_blank(field) || text_is_blank(heading))
            return fault_set(error,
                             "--column takes FIELD=HEADING, as in 'amount=Total cost', but is %s",
                             text_quote(span_of(columns[i])).text);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strncmp(columns[earlier], columns[i], field.length + 1) == 0)
                return fault_set(error, "--column names the field %s twice",
                                 text_quote(field).text);
    }
    return true;
}

bool reading_flags_check(reading_flags flags, fault *error)
{
    return check_name("--project", flags.project, LIMIT_PROJECT_NAME_BYTES, error) &&
           check_name("--baseline-project", flags.baseline_project, LIMIT_PROJECT_NAME_BYTES,
                      error) &&
           check_name("--sheet", flags.sheet, LIMIT_SHEET_NAME_BYTES, error) &&
           check_columns(flags.columns, error) &&
           (!flags.format || input_format_choose(flags.format, error)) &&
           (!flags.encoding || encoding_check(flags.encoding, error));
}

const input_format *input_format_as_flagged(const char *path, reading_flags flags)
{
    input unread = {.role = ROLE_DOCUMENT, .path = path};
    input_apply_flags(&unread, flags);
    return input_format_of(&unread);
}

void input_apply_flags(input *in, reading_flags flags)
{
    if (flags.format)
        in->format = input_format_named(span_of(flags.format));
    in->encoding = flags.encoding;
    in->project = flags.project;
    in->baseline_project = flags.baseline_project;
    in->sheet = flags.sheet;
    in->columns = flags.columns && *flags.columns ? flags.columns : NULL;
}

input input_as_flagged(input_role role, const char *path, reading_flags flags)
{
    input in = input_from_file(role, path);
    input_apply_flags(&in, flags);
    return in;
}

void input_apply_flags_to_baseline(input *baseline, reading_flags flags)
{
    if (!input_format_find(input_formats, baseline->path, input_bytes(baseline)))
        input_apply_flags(baseline, (reading_flags){.format = flags.format});
}
