#include "gate/readers/readers.h"

#include "base/pieces.h"
#include "base/suggest.h"
#include "base/text.h"
#include "gate/code/change_reader.h"
#include "gate/code/diff_reader.h"
#include "gate/code/junit_reader.h"
#include "gate/readers/text_readers.h"
#include "gate/schedule/mspdi_reader.h"
#include "gate/schedule/p6xml_reader.h"
#include "gate/schedule/xer_reader.h"
#include "gate/sheet/read.h"

/* A JSON Patch has the extension of a diff, and is read as the JSON that it is. */
static bool opens_as_json(span bytes)
{
    bytes = span_trimmed(span_after(bytes, text_bom_length(bytes)));
    return (span_take(&bytes, "[") || span_take(&bytes, "{")) &&
           strchr("{[\"]}", span_first(span_trimmed(bytes)));
}

const input_format input_formats[] = {
    {"json", .extensions = {"json"}, .read = json_file_read},
    {"toml", .extensions = {"toml"}, .read = toml_file_read},
    {"yaml", .extensions = {"yaml", "yml"}, .read = yaml_file_read, .is_yaml_stream = true},
    {"jsonl", "a JSON document on each line", {"jsonl", "ndjson"}, .read = NULL},
    {"reply",
     "a model's reply",
     {"md", "markdown"},
     .read = reply_file_read,
     .may_hold_fences = true},
    {"csv", .extensions = {"csv", "tsv"}, .family = FAMILY_SHEET, .read = csv_table_read,
     .read_cells = csv_cells_read},
    {"xlsx",
     "an Excel workbook",
     {"xlsx", "xlsm"},
     {"xls", "xlsb", "ods"},
     .family = FAMILY_SHEET,
     .read = xlsx_table_read,
     .read_cells = xlsx_cells_read,
     .is_binary = true},
    {"xer", "an export of Primavera P6", {"xer"}, .family = FAMILY_SCHEDULE, .read = xer_read},
    {"p6xml",
     "an export of Primavera P6 as XML",
     {"xml", "pmxml"},
     .recognises = p6xml_recognises,
     .family = FAMILY_SCHEDULE,
     .read = p6xml_read},
    {"junit",
     "a report of tests",
     {"xml"},
     .recognises = junit_recognises,
     .read = junit_read,
     .has_own_shape = true},
    {"mspdi",
     "an export of MS Project",
     {"xml"},
     {"mpp"},
     .family = FAMILY_SCHEDULE,
     .read = mspdi_read},
    {"diff",
     "a change to code",
     {"diff", "patch"},
     .disowns = opens_as_json,
     .read = diff_read,
     .has_own_shape = true,
     .holds_diff = true},
    {"change", "a diff with the results of its tests", .read = change_read, .has_own_shape = true,
     .holds_diff = true},
    {0},
};

const input_format *input_format_named(span name)
{
    for (const input_format *format = input_formats; format->name; format++)
        if (span_is(name, format->name))
            return format;
    return NULL;
}

const char *input_format_at(size_t index)
{
    return input_formats[index].name;
}

const input_format *input_format_choose(const char *name, fault *error)
{
    size_t index;
    return choice_find("input format", input_format_at, name, &index, error) ? &input_formats[index]
                                                                             : NULL;
}

static bool is_among(const char *extension, const char *const *extensions)
{
    for (; *extensions; extensions++)
        if (span_equals_ignoring_case(span_of(extension), span_of(*extensions)))
            return true;
    return false;
}

bool input_format_reads_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    for (const input_format *format = input_formats; dot && format->name; format++)
        if (is_among(dot + 1, format->extensions))
            return true;
    return false;
}

const input_format *input_format_find(const input_format *formats, const char *path, span bytes)
{
    const char *dot = strrchr(path, '.');
    const input_format *last = NULL;
    for (const input_format *format = formats; dot && format->name; format++) {
        if (!is_among(dot + 1, format->extensions) && !is_among(dot + 1, format->near_extensions))
            continue;
        if (format->disowns && format->disowns(bytes))
            continue;
        if (!format->recognises || format->recognises(bytes))
            return format;
        last = format;
    }
    return last;
}

const input_format *input_format_of(const input *in)
{
    if (in->format)
        return in->format;
    if (in->role == ROLE_POLICY || in->role == ROLE_PARENT)
        return input_format_named(SPAN("toml"));
    const input_format *found = input_format_find(input_formats, in->path, input_bytes(in));
    return found ? found : input_formats;
}
