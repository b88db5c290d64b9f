#include "formats/yaml_parser.h"

#include "base/hash_map.h"
#include "base/limits.h"
#include "base/pieces.h"
#include "base/text.h"
#include "formats/yaml_merge.h"
#include "formats/yaml_scalar.h"

#include <yaml.h>

/* A node with its size in bytes and in levels. An alias shares its node, but every rule walks it
 * again, so it is weighed as a copy. */
typedef struct {
    value tree;
    size_t weight, height;
} weighed;

/* The state of parsing one document. */
typedef struct {
    scanner text; /* `at` follows the events */
    size_t characters_passed;
    const char *first_character;
    yaml_parser_t parser;
    yaml_event_t event;
    hash_map anchors;
    yaml_account *account;
} yaml_reader;

static bool read_node(yaml_reader *in, size_t levels_left, bool is_key, weighed *node);

/* Moves the scanner to a mark of libyaml's, which counts characters and not bytes. */
static const char *move_to(yaml_reader *in, yaml_mark_t mark)
{
    scanner *text = &in->text;
    if (mark.index < in->characters_passed) {
        do
            in->characters_passed -= !text_is_continuation(*--text->at);
        while (mark.index < in->characters_passed);
    }
    span rest = span_between(text->at, text->end);
    span passed = text_prefix(rest, mark.index - in->characters_passed);
    in->characters_passed += text_character_count(passed);
    return text->at += passed.length;
}

static bool refuse(yaml_reader *in)
{
    const yaml_parser_t *parser = &in->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        return fault_out_of_memory(in->text.error);
    const char *at = parser->error == YAML_READER_ERROR
                         ? in->first_character + parser->problem_offset
                         : move_to(in, parser->problem_mark);
    scanner_fail(&in->text, at, "%s%s%s%s", at == in->text.end ? "the input is truncated: " : "",
                 parser->problem, parser->context ? " " : "",
                 parser->context ? parser->context : "");
    return fault_mark_borrowed(in->text.error, parser->problem,
                               parser->context ? parser->context : parser->problem);
}

static bool next_event(yaml_reader *in)
{
    yaml_event_delete(&in->event);
    if (!yaml_parser_parse(&in->parser, &in->event))
        return refuse(in);
    move_to(in, in->event.start_mark);
    return true;
}

static bool has_tag(const yaml_char_t *tag, const char *wanted)
{
    return tag && strcmp((const char *)tag, wanted) == 0;
}

static bool refuse_tag(yaml_reader *in, const yaml_char_t *tag)
{
    return scanner_fail(&in->text, in->text.at, "this value cannot be read as its tag %s says",
                        text_quote(span_of((const char *)tag)).text);
}

static bool fits_tag(const yaml_char_t *tag, const value *scalar)
{
    if (scalar->kind == VALUE_NUMBER)
        return has_tag(tag, YAML_INT_TAG) || has_tag(tag, YAML_FLOAT_TAG);
    return scalar->kind != VALUE_TEXT &&
           has_tag(tag, scalar->kind == VALUE_NULL ? YAML_NULL_TAG : YAML_BOOL_TAG);
}

static bool read_scalar(yaml_reader *in, bool is_key, weighed *node)
{
    const yaml_char_t *tag = in->event.data.scalar.tag;
    span text = {(const char *)in->event.data.scalar.value, in->event.data.scalar.length};
    bool is_plain = in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->weight += text.length;
    if (is_key && is_plain && span_is(text, "<<"))
        errata_note(in->account->errata, ERRATUM_YAML_FORMS);
    if (is_key || (!tag && !is_plain) || has_tag(tag, "!") || has_tag(tag, YAML_STR_TAG) ||
        has_tag(tag, YAML_TIMESTAMP_TAG)) {
        buffer_add(&in->text.unescaped, text);
        return scanner_keep_unescaped(&in->text, VALUE_TEXT, in->text.at, &node->tree);
    }
    return yaml_resolve_plain(&in->text, text, in->text.at, &node->tree) &&
           (!tag || fits_tag(tag, &node->tree) || refuse_tag(in, tag));
}

/* What an object's merge key gives. */
typedef struct {
    const char *key; /* NULL if it has none */
    value sources;
} merge;

static bool sees_merge_key(const yaml_reader *in)
{
    if (in->event.type != YAML_SCALAR_EVENT)
        return false;
    const yaml_char_t *tag = in->event.data.scalar.tag;
    span text = {(const char *)in->event.data.scalar.value, in->event.data.scalar.length};
    return span_is(text, "<<") && (tag ? has_tag(tag, "tag:yaml.org,2002:merge")
                                       : in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE);
}

static bool read_merge(yaml_reader *in, size_t levels_left, weighed *node, merge *found)
{
    errata_note(in->account->errata, ERRATUM_YAML_FORMS);
    if (found->key)
        return scanner_fail(&in->text, in->text.at,
                            "repeated key '<<'; give one, with a list such as [*first, *second]");
    found->key = in->text.at;
    weighed given;
    if (!read_node(in, levels_left, true, &given) || !next_event(in) ||
        !read_node(in, levels_left, false, &given))
        return false;
    found->sources = given.tree;
    node->weight += given.weight;
    size_t height = given.height - (given.tree.kind == VALUE_LIST);
    node->height = height > node->height ? height : node->height;
    return true;
}

static bool read_children(yaml_reader *in, size_t levels_left, weighed *node, merge *found)
{
    bool is_object = node->tree.kind == VALUE_OBJECT;
    for (size_t count = 0; next_event(in);) {
        if (in->event.type == (is_object ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
            return true;
        bool is_key = is_object && count % 2 == 0;
        if (is_key && sees_merge_key(in)) {
            if (!read_merge(in, levels_left, node, found))
                return false;
            continue;
        }
        weighed child;
        const char *start = in->text.at;
        count++;
        if (!read_node(in, levels_left, is_key, &child))
            return false;
        if (is_key && child.tree.kind != VALUE_TEXT)
            return scanner_fail(&in->text, start, "a key must be text");
        scanner_gather(&in->text, &child.tree);
        node->weight += child.weight;
        node->height = child.height >= node->height ? child.height + 1 : node->height;
    }
    return false;
}

static bool read_container(yaml_reader *in, size_t levels_left, weighed *node)
{
    bool is_object = in->event.type == YAML_MAPPING_START_EVENT;
    const yaml_char_t *tag =
        is_object ? in->event.data.mapping_start.tag : in->event.data.sequence_start.tag;
    if (tag && !has_tag(tag, "!") && !has_tag(tag, is_object ? YAML_MAP_TAG : YAML_SEQ_TAG))
        return refuse_tag(in, tag);
    if (levels_left == 0)
        return scanner_fail_too_deep(&in->text);
    size_t mark = in->text.gathered.length;
    node->height = 1;
    node->tree = value_make(is_object ? VALUE_OBJECT : VALUE_LIST, NULL, 0,
                            scanner_offset(&in->text, in->text.at));
    merge found = {0};
    if (!read_children(in, levels_left - 1, node, &found))
        return false;
    if (!is_object)
        return scanner_close(&in->text, &node->tree, mark);
    return scanner_close_unchecked_object(&in->text, &node->tree, mark) &&
           (!found.key || yaml_merge(&in->text, &node->tree, &found.sources, found.key,
                                     &in->account->merged_bytes));
}

static bool read_alias(yaml_reader *in, size_t levels_left, weighed *node)
{
    span name = span_of((const char *)in->event.data.alias.anchor);
    const weighed *anchored = hash_map_get(&in->anchors, name);
    if (!anchored || anchored->weight == 0)
        return scanner_fail(&in->text, in->text.at,
                            "the alias %s has no anchor that ends before it",
                            text_quote(name).text);
    *node = *anchored;
    in->account->aliased_bytes += node->weight;
    if (in->account->aliased_bytes > LIMIT_YAML_ALIAS_BYTES)
        return scanner_fail(&in->text, in->text.at,
                            "the aliases stand for more than the limit of %d MiB",
                            LIMIT_YAML_ALIAS_BYTES >> 20);
    return node->height <= levels_left || scanner_fail_too_deep(&in->text);
}

static const yaml_char_t *anchor_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return event->data.scalar.anchor;
    return event->type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor
                                                   : event->data.sequence_start.anchor;
}

static bool read_node(yaml_reader *in, size_t levels_left, bool is_key, weighed *node)
{
    *node = (weighed){.weight = sizeof(value)};
    if (in->event.type == YAML_ALIAS_EVENT)
        return read_alias(in, levels_left, node);
    const char *name = (const char *)anchor_of(&in->event);
    weighed *anchored = name ? arena_zeroed(in->text.pool, 1, sizeof *anchored) : NULL;
    const void **slot = anchored ? hash_map_slot(&in->anchors, span_of(name)) : NULL;
    if (name && !slot)
        return fault_out_of_memory(in->text.error);
    if (slot)
        *slot = anchored;
    bool ok = in->event.type == YAML_SCALAR_EVENT ? read_scalar(in, is_key, node)
                                                  : read_container(in, levels_left, node);
    if (anchored)
        *anchored = *node;
    return ok;
}

static bool skip_events(yaml_reader *in, size_t count)
{
    while (count && next_event(in))
        count--;
    return count == 0;
}

/* Demands that the document ends here. Directives after a value were not counted, so libyaml must
 * not get to them. */
static bool read_end(yaml_reader *in)
{
    if (!next_event(in))
        return false;
    if (in->text.at < in->text.end && *in->text.at == '%') {
        errata_note(in->account->errata, ERRATUM_YAML_DIRECTIVES);
        return scanner_fail(&in->text, in->text.at,
                            "a directive follows a value; end the document with a line ... first");
    }
    return next_event(in) && (in->event.type == YAML_STREAM_END_EVENT ||
                              scanner_fail(&in->text, in->text.at, "expected the document's end"));
}

static bool read_stream(yaml_reader *in, value *root)
{
    weighed document;
    if (!skip_events(in, 2))
        return false;
    if (in->event.type == YAML_STREAM_END_EVENT)
        return scanner_fail(&in->text, in->first_character, "the input is empty");
    if (!next_event(in) || !read_node(in, LIMIT_DEPTH, false, &document))
        return false;
    *root = document.tree;
    return read_end(in);
}

static bool parse(yaml_reader *in, value *root)
{
    if (!hash_map_init(&in->anchors, in->text.pool, 0) || !yaml_parser_initialize(&in->parser))
        return fault_out_of_memory(in->text.error);
    in->first_character = in->text.at;
    yaml_parser_set_encoding(&in->parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&in->parser, (const unsigned char *)in->text.at,
                                 (size_t)(in->text.end - in->text.at));
    bool ok = read_stream(in, root);
    yaml_event_delete(&in->event);
    yaml_parser_delete(&in->parser);
    return ok;
}

static bool refuse_directives(yaml_reader *in, const char *excess)
{
    errata_note(in->account->errata, ERRATUM_YAML_DIRECTIVES);
    return scanner_fail(&in->text, excess, "there are more directives than the limit of %d",
                        LIMIT_YAML_DIRECTIVES);
}

bool yaml_parse(yaml_part part, yaml_account *account, arena *pool, reading *result, fault *error)
{
    yaml_reader in = {.account = account};
    span source = span_between(result->source.text.bytes, part.text.bytes + part.text.length);
    bool ok = scanner_start(&in.text, source, pool, error);
    in.text.lines_before = result->source.lines_before;
    in.text.at = part.text.bytes + text_bom_length(part.text);
    ok = ok && (part.excess_directive ? refuse_directives(&in, part.excess_directive)
                                      : parse(&in, &result->root));
    scanner_free(&in.text);
    return ok;
}
