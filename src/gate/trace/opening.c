#include "gate/trace/opening.h"

#include "formats/json_writer.h"
#include "gate/trace/plugins.h"

static bool refuse_newer(trace_reader *in, const char *what, size_t recorded, int known)
{
    in->failed = true;
    return fault_set(in->error,
                     "the trace has %s %zu, and this vetbox knows up to %d; upgrade vetbox", what,
                     recorded, known);
}

static bool bad_header(trace_reader *in)
{
    return diverge(in->found, DIVERGED_RESULT, 1, "this is not a header that vetbox writes");
}

/* Whether the body of the current record is exactly `ours`, which this frees. */
static bool is_spelt_as(trace_reader *in, buffer *ours)
{
    bool same = ours->failed ? reader_out_of_memory(in) : span_equals(buffer_span(ours), in->body);
    buffer_free(ours);
    return same;
}

static const input_format *read_format(const value *written)
{
    return value_is(written, VALUE_TEXT) ? input_format_named(value_span(written)) : NULL;
}

static void read_name(const value *written, char *name, size_t size)
{
    if (value_is(written, VALUE_TEXT) && value_length(written) < size)
        memcpy(name, written->bytes, value_length(written));
}

static bool read_reference_options(const value *written, judging_options *options)
{
    for (size_t i = 0; value_is(written, VALUE_OBJECT) && i < value_length(written); i++) {
        const value *name = value_key_at(written, i);
        fault error;
        if (i == LIMIT_REFERENCES || !reference_check_name(value_span(name), &error))
            return false;
        reference_option *next = &options->references[options->reference_count++];
        read_name(name, next->name, sizeof next->name);
        next->format = read_format(value_member_at(written, i));
        if (!next->format || (i && strcmp(next[-1].name, next->name) >= 0))
            return false;
    }
    return true;
}

/* Reads the options of a header or an output. It skips a malformed one, which is noticed when the
 * caller spells the record again and compares. */
static bool read_judging_options(const value *tree, judging_options *options)
{
    const value *written = value_get(tree, SPAN("options"));
    const value *as_of = value_get(written, SPAN("as_of"));
    if (value_is(as_of, VALUE_TEXT))
        options->as_of = moment_parse_plain_day(value_span(as_of));
    read_name(value_get(written, SPAN("encoding")), options->encoding, sizeof options->encoding);
    read_name(value_get(written, SPAN("project")), options->project, sizeof options->project);
    read_name(value_get(written, SPAN("baseline_project")), options->baseline_project,
              sizeof options->baseline_project);
    read_name(value_get(written, SPAN("sheet")), options->sheet, sizeof options->sheet);
    const value *columns = value_get(written, SPAN("columns"));
    for (size_t i = 0;
         value_is(columns, VALUE_LIST) && i < value_length(columns) && i < LIMIT_COLUMN_FLAGS; i++)
        read_name(value_item(columns, i), options->columns[options->column_count++],
                  sizeof options->columns[0]);
    options->baseline_format = read_format(value_get(written, SPAN("baseline_format")));
    options->document_format = read_format(value_get(written, SPAN("input_format")));
    return options->document_format &&
           read_reference_options(value_get(written, SPAN("refs")), options);
}

static bool read_header_fields(trace_reader *in, const value *tree, trace_header *header)
{
    const value *version = value_get(tree, SPAN("vetbox_version"));
    header->is_run = value_get(value_get(tree, SPAN("options")), SPAN("run"));
    if (!value_is(version, VALUE_TEXT) ||
        !(header->is_run || read_judging_options(tree, &header->options)) ||
        !plugins_read(in, value_get(tree, SPAN("plugins")), &in->pool, &header->plugins))
        return false;
    header->version = value_span(version);
    buffer ours = {0};
    record_add_header(&ours, header);
    return is_spelt_as(in, &ours);
}

static bool read_header(trace_reader *in, const value *tree, const registry *known,
                        trace_header *header)
{
    /* A header that fails its hash was changed, whatever it now claims to need. */
    bool is_intact = !in->found->has[DIVERGED_CHAIN];
    size_t format;
    if (value_to_count(value_get(tree, SPAN("format")), &format) && format > TRACE_FORMAT)
        return refuse_newer(in, "format", format, TRACE_FORMAT);
    if (!value_to_count(value_get(tree, SPAN("revision")), &header->revision))
        return bad_header(in);
    if (is_intact && header->revision > TRACE_REVISION)
        return refuse_newer(in, "revision", header->revision, TRACE_REVISION);
    if (!read_header_fields(in, tree, header))
        return bad_header(in);
    if (is_intact && !plugins_check(in, header->plugins, known))
        return false;
    if (header->revision >= TRACE_FIRST_FORMATTED_REVISION)
        return true;
    return diverge(in->found, DIVERGED_RESULT, 1,
                   "no vetbox wrote revision %zu in this format: the revision was lowered, so "
                   "results and messages were not verified",
                   header->revision);
}

/* Takes an input out of the header of a trace of 0.1.0. That version hashed the compact JSON of
 * each input, which is also how its header holds it. */
static void read_legacy_input(trace_reader *in, input_role role, const char *key,
                              const char *hash_key, recorded_input *recorded)
{
    const value *claimed = value_get(reader_tree(in), span_of(hash_key));
    buffer json = {0};
    json_add_value(&json, value_get(reader_tree(in), span_of(key)));
    if (json.failed)
        reader_out_of_memory(in);
    recorded->sha256 = digest_of(buffer_span(&json));
    recorded->source = input_from_buffer(role, SPAN(""), &json);
    recorded->source.format = input_format_named(SPAN("json"));
    if (!value_is_text(claimed, recorded->sha256.hex))
        diverge(in->found, DIVERGED_RESULT, 1, "the embedded %s does not match its %s",
                input_role_name(role), hash_key);
}

static bool read_legacy(trace_reader *in, const value *tree, trace_opening *opening)
{
    static const char *const keys[] = {
        "doc", "doc_sha", "hash", "policy", "policy_sha", "type", "vetbox_version",
    };
    bool has_keys = value_length(tree) == COUNT_OF(keys);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        has_keys = has_keys && value_get(tree, span_of(keys[i]));
    if (!has_keys)
        return bad_header(in);
    opening->is_legacy = true;
    opening->options.document_format = input_format_named(SPAN("json"));
    read_legacy_input(in, ROLE_POLICY, "policy", "policy_sha", &opening->policy);
    read_legacy_input(in, ROLE_DOCUMENT, "doc", "doc_sha", &opening->document);
    reader_advance(in);
    return !in->failed;
}

static bool read_attachments(trace_reader *in, trace_opening *opening)
{
    recorded_attachment **place = &opening->attachments;
    for (size_t count = 0; count < LIMIT_POLICY_FILES; count++, place = &(*place)->next) {
        input_role role = embedded_sees(in, ROLE_PARENT) ? ROLE_PARENT : ROLE_SCHEMA;
        if (!embedded_sees(in, role))
            break;
        *place = arena_zeroed(&opening->pool, 1, sizeof **place);
        if (!*place)
            return reader_out_of_memory(in);
        if (!embedded_read(in, role, &(*place)->file))
            return false;
    }
    return true;
}

static bool read_references(trace_reader *in, trace_opening *opening)
{
    for (size_t i = 0; i < opening->options.reference_count; i++) {
        const reference_option *listed = &opening->options.references[i];
        recorded_input recorded = {0};
        if (!embedded_read(in, ROLE_REFERENCE, &recorded))
            return false;
        recorded.source.format = listed->format;
        opening->reference_digests[i] = recorded.sha256;
        if (!references_add(&opening->references, span_of(listed->name), recorded.source,
                            in->error))
            return bad_header(in);
    }
    return true;
}

static bool read_inputs(trace_reader *in, trace_opening *opening)
{
    const judging_options *options = &opening->options;
    if (!embedded_read(in, ROLE_POLICY, &opening->policy) || !read_attachments(in, opening) ||
        (options->baseline_format && !embedded_read(in, ROLE_BASELINE, &opening->baseline)) ||
        !read_references(in, opening) || !embedded_read(in, ROLE_DOCUMENT, &opening->document))
        return false;
    opening->baseline.source.format = options->baseline_format;
    opening->document.source.format = options->document_format;
    opening->document.source.encoding = *options->encoding ? options->encoding : NULL;
    opening->document.source.project = *options->project ? options->project : NULL;
    opening->document.source.sheet = *options->sheet ? options->sheet : NULL;
    for (size_t i = 0; i < options->column_count; i++)
        opening->columns[i] = options->columns[i];
    opening->document.source.columns = options->column_count ? opening->columns : NULL;
    opening->document.source.baseline_project =
        *options->baseline_project ? options->baseline_project : NULL;
    return !in->failed;
}

bool opening_read(trace_reader *in, const registry *known, trace_opening *opening)
{
    const value *tree = reader_tree(in);
    if (!value_is_text(value_get(tree, SPAN("type")), "header"))
        return diverge(in->found, DIVERGED_RESULT, 1,
                       "the trace does not start with a whole header");
    if (!value_get(tree, SPAN("format")))
        return read_legacy(in, tree, opening);
    trace_header header = {0};
    if (!read_header(in, tree, known, &header))
        return false;
    opening->revision = header.revision;
    opening->is_run = header.is_run;
    opening->options = header.options;
    reader_advance(in);
    return header.is_run ? !in->failed : read_inputs(in, opening);
}

bool opening_read_output(trace_reader *in, span file, trace_opening *opening)
{
    buffer ours = {0};
    bool has_options = read_judging_options(reader_tree(in), &opening->options);
    if (has_options)
        record_add_output(&ours, file, &opening->options);
    if (!has_options || !is_spelt_as(in, &ours))
        return diverge(in->found, DIVERGED_RESULT, in->number + reader_at_end(in),
                       "the output %s should be recorded here, and is not", text_quote(file).text);
    reader_advance(in);
    return read_inputs(in, opening);
}

void opening_free(trace_opening *opening)
{
    input_free(&opening->policy.source);
    input_free(&opening->baseline.source);
    input_free(&opening->document.source);
    references_free(&opening->references);
    for (recorded_attachment *each = opening->attachments; each; each = each->next)
        input_free(&each->file.source);
    arena_free(&opening->pool);
}
