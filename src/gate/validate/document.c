#include "gate/validate/document.h"

#include "base/text.h"
#include "formats/decode.h"
#include "gate/readers/read.h"
#include "gate/readers/readers.h"

document_reader document_reader_of(const input *document, const input *baseline,
                                   const input_settings *settings)
{
    return (document_reader){
        .source = document,
        .settings = settings,
        .holds_baseline = document->baseline_project &&
                          (!baseline || span_equals(input_bytes(baseline), input_bytes(document))),
    };
}

document_reader document_reader_of_baseline(const input *document, const input *baseline,
                                            const input_settings *settings)
{
    const input *own_file = document->baseline_project ? document : NULL;
    return (document_reader){
        .source = baseline ? baseline : own_file, .settings = settings, .baseline_of = document};
}

/* The project that the user named for this reader's baseline, or NULL. */
static const char *picked_baseline(const document_reader *in)
{
    return in->baseline_of ? in->baseline_of->baseline_project : NULL;
}

/* Combines the user's flags with the policy's settings. A baseline in the document's format is read
 * with the document's flags. P6 keeps a baseline as a project with a name of its own, so the
 * document's project is only preferred there, and may be missing. */
static read_options options_for(document_reader *in)
{
    read_options options = {in->settings->encoding, picked_baseline(in),
                            .mapping = &in->settings->table, .errata = &in->errata,
                            .as_of = in->as_of};
    const input *flagged = in->baseline_of ? in->baseline_of : in->source;
    options.columns = flagged->columns;
    if (input_format_of(flagged) != input_format_of(in->source))
        return options;
    options.sheet = flagged->sheet;
    options.encoding = flagged->encoding ? flagged->encoding : in->settings->encoding;
    if (options.project)
        return options;
    options.baseline_project = in->holds_baseline ? flagged->baseline_project : NULL;
    options.project = flagged->project ? flagged->project : in->settings->project;
    options.may_lack_project = in->baseline_of != NULL;
    return options;
}

bool document_refuse_empty(fault *error)
{
    return fault_at(error, (position){1, 1}, "the input is empty");
}

static bool read_line(document_reader *in, reading *result, fault *error)
{
    arena_reset(&in->document_pool);
    return json_lines_read(&in->lines, &in->document_pool, result, error);
}

static bool read_yaml(document_reader *in, reading *result, fault *error)
{
    arena_reset(&in->document_pool);
    return yaml_stream_read(&in->yaml, &in->document_pool, result, error);
}

/* Refuses an unreadable input, a flag that does not fit its format, and two common mistakes of
 * format. */
static bool check_source(const document_reader *in, fault *error)
{
    const input *source = in->source;
    const input_format *format = input_format_of(source);
    if (source->unreadable)
        return fault_set(error, "%s", source->unreadable);
    if ((picked_baseline(in) || source->project) && format->family != FAMILY_SCHEDULE)
        return fault_set(
            error, "%s picks a project of an export of P6 or MS Project, but this is read as %s",
            picked_baseline(in) ? "--baseline-project" : "--project", format->name);
    if ((source->sheet || source->columns) && format->family != FAMILY_SHEET &&
        !format->may_hold_fences)
        return fault_set(error,
                         "%s picks a part of a CSV file or a workbook, but this is read as %s",
                         source->sheet ? "--sheet" : "--column", format->name);
    if (!format->may_hold_fences && span_starts_with(input_bytes(source), SPAN("```")))
        return fault_at(error, (position){1, 1},
                        "this is a block of code; remove the Markdown fence, or if it holds JSON "
                        "or YAML, give --input-format reply");
    if (format == input_formats && span_starts_with(input_bytes(source), SPAN("diff --git ")))
        return fault_at(error, (position){1, 1},
                        "this is a diff, not JSON; give --input-format diff");
    return true;
}

/* Unless an encoding is named, each line answers for its own bytes, as it must in a stream. The
 * first character is enough to tell a file that is in UTF-16 throughout. */
bool document_reader_open_lines(document_reader *in, fault *error)
{
    const char *encoding = options_for(in).encoding;
    span text = input_bytes(in->source);
    span first = text;
    if (!check_source(in, error) ||
        !decode_text(encoding ? text : text_prefix(first, 1), encoding, &in->pool, &first, error))
        return false;
    text = encoding ? first : text;
    size_t mark = text_bom_length(text);
    in->lines.rest = (span){text.bytes + mark, text.length - mark};
    return true;
}

static bool open_yaml(document_reader *in, fault *error)
{
    span text;
    if (!check_source(in, error) ||
        !decode_text(input_bytes(in->source), options_for(in).encoding, &in->pool, &text, error))
        return false;
    in->yaml = yaml_stream_start(text, &in->errata);
    return true;
}

/* Reads the first document of a YAML file. If it is the only one, it counts as being as large as
 * the file, whatever the encoding. */
static bool read_first_yaml(document_reader *in, reading *result, fault *error)
{
    if (!open_yaml(in, error) || !read_yaml(in, result, error))
        return false;
    if (in->yaml.rest.length == 0)
        result->size = input_bytes(in->source).length;
    return in->takes_blank || !text_is_blank(result->source.text) || document_refuse_empty(error);
}

static bool read_first(document_reader *in, reading *result, fault *error)
{
    const input *source = in->source;
    if (input_format_has_lines(input_format_of(source)))
        return document_reader_open_lines(in, error) &&
               (json_lines_has_next(&in->lines) || document_refuse_empty(error)) &&
               read_line(in, result, error);
    if (input_format_of(source)->is_yaml_stream)
        return read_first_yaml(in, result, error);
    if (!check_source(in, error) || !read_input(source, options_for(in), &in->pool, result, error))
        return false;
    return in->takes_blank || result->family == FAMILY_SHEET ||
           !text_is_blank(result->source.text) || document_refuse_empty(error);
}

bool document_reader_has_next(document_reader *in)
{
    return !in->has_started || in->yaml.rest.length || json_lines_has_next(&in->lines);
}

bool document_reader_next(document_reader *in, reading *result, fault *error)
{
    if (in->has_started)
        return (in->yaml.rest.length ? read_yaml : read_line)(in, result, error);
    in->has_started = true;
    return read_first(in, result, error);
}

bool document_reader_only(document_reader *in, reading *result, fault *error)
{
    if (!document_reader_next(in, result, error))
        return false;
    if (!document_reader_has_next(in))
        return true;
    uint32_t lines_passed = in->yaml.rest.length ? in->yaml.lines_passed : in->lines.lines_passed;
    return fault_at(error, (position){lines_passed + 1, 1}, SECOND_DOCUMENT);
}

void document_reader_free(document_reader *in)
{
    arena_free(&in->pool);
    arena_free(&in->document_pool);
}
