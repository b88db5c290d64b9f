#include "formats/yaml_reader.h"

#include "base/pieces.h"

static void pass_to(yaml_stream *in, span rest)
{
    if (rest.length)
        in->lines_passed += position_at(in->rest, in->rest.length - rest.length).line - 1;
    in->rest = rest;
}

/* Markers with nothing between them are read as an empty file, and not as null. */
yaml_stream yaml_stream_start(span text, errata_set *met)
{
    yaml_stream in = {text, .account.errata = met};
    if (!yaml_skip_to_document(&text) && span_holds(in.rest, SPAN("---"))) {
        errata_note(met, ERRATUM_YAML_FORMS);
        in.rest.length = 0;
    } else if (text.length < in.rest.length) {
        errata_note(met, ERRATUM_YAML_FORMS);
        pass_to(&in, text);
    }
    return in;
}

static yaml_part take_part(yaml_stream *in)
{
    span rest = in->rest;
    yaml_part part = yaml_take_document(&rest);
    if (rest.length)
        errata_note(in->account.errata, ERRATUM_YAML_FORMS);
    pass_to(in, yaml_skip_to_document(&rest) ? rest : span_after(rest, rest.length));
    return part;
}

bool yaml_stream_read(yaml_stream *in, arena *pool, reading *result, fault *error)
{
    *result = (reading){.source.lines_before = in->lines_passed};
    yaml_part part = take_part(in);
    result->source.text = part.text;
    result->size = part.text.length;
    return yaml_parse(part, &in->account, pool, result, error);
}

bool yaml_read(errata_set *met, arena *pool, reading *result, fault *error)
{
    yaml_stream in = yaml_stream_start(result->source.text, met);
    return yaml_parse(take_part(&in), &in.account, pool, result, error) &&
           (in.rest.length == 0 ||
            fault_at(error, (position){result->source.lines_before + in.lines_passed + 1, 1},
                     SECOND_DOCUMENT));
}
