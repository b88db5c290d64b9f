#include "gate/readers/flags.h"

#include "base/text.h"
#include "formats/decode.h"

bool reading_flags_check(reading_flags flags, fault *error)
{
    input_format format;
    span project = span_of(flags.project ? flags.project : "");
    if (flags.project && (project.length == 0 || project.length > LIMIT_PROJECT_NAME_BYTES ||
                          text_valid_length(project) < project.length))
        return fault_set(error, "--project takes a name of 1 to %d bytes, in UTF-8",
                         LIMIT_PROJECT_NAME_BYTES);
    return (!flags.format || input_format_choose(flags.format, &format, error)) &&
           (!flags.encoding || encoding_check(flags.encoding, error));
}

input_format input_format_as_flagged(const char *path, reading_flags flags)
{
    input_format format;
    if (flags.format)
        input_format_parse(span_of(flags.format), &format);
    else
        input_format_of_path(path, &format);
    return format;
}

void input_apply_flags(input *in, reading_flags flags)
{
    if (flags.format)
        input_format_parse(span_of(flags.format), &in->format);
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
    if (!input_format_of_path(baseline->path, &baseline->format))
        input_apply_flags(baseline, (reading_flags){.format = flags.format});
}
