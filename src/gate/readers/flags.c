#include "gate/readers/flags.h"

#include "base/text.h"
#include "formats/decode.h"

bool reading_flags_check(reading_flags flags, fault *error)
{
    span project = span_of(flags.project ? flags.project : "");
    if (flags.project && (project.length == 0 || project.length > LIMIT_PROJECT_NAME_BYTES ||
                          text_valid_length(project) < project.length))
        return fault_set(error, "--project takes a name of 1 to %d bytes, in UTF-8",
                         LIMIT_PROJECT_NAME_BYTES);
    return (!flags.format || input_format_choose(flags.format, error)) &&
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
