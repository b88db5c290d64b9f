#include "formats/xml.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/pieces.h"

#include <expat.h>

/* The state of one pass of expat over a file. */
typedef struct {
    const xml_visitor *visitor;
    XML_Parser parser;
    fault *error;
    bool stopped;
    xml_element *open;
    size_t depth;        /* how many elements are open */
    size_t record_depth; /* within the open child of the root */
    size_t elements;     /* in the current record */
    buffer text;
    arena levels[3]; /* each holds one element at a time; a record's holds its children too */
} xml_reader;

static position here(const xml_reader *in)
{
    return (position){(uint32_t)XML_GetCurrentLineNumber(in->parser),
                      (uint32_t)XML_GetCurrentColumnNumber(in->parser) + 1};
}

static void stop_unless(xml_reader *in, bool ok)
{
    if (!ok) {
        in->stopped = true;
        XML_StopParser(in->parser, XML_FALSE);
    }
}

static arena *pool_at(xml_reader *in, size_t depth)
{
    size_t level = depth < in->record_depth ? depth : in->record_depth;
    return &in->levels[level % COUNT_OF(in->levels)];
}

static span without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return span_of(colon ? colon + 1 : name);
}

static const char **copy_attributes(const char **attributes, arena *pool)
{
    size_t count = 0;
    while (attributes[count])
        count++;
    const char **copy = arena_zeroed(pool, count + 1, sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] =
            arena_string(pool, i % 2 ? span_of(attributes[i]) : without_prefix(attributes[i]));
        if (!copy[i])
            return NULL;
    }
    return copy;
}

static bool check_size(xml_reader *in)
{
    in->elements = in->depth > in->record_depth ? in->elements + 1 : 0;
    if (in->depth == LIMIT_DEPTH)
        return fault_at(in->error, here(in), "nesting is deeper than the limit of %d levels",
                        LIMIT_DEPTH);
    return in->elements <= LIMIT_XML_RECORD_ELEMENTS ||
           fault_at(in->error, here(in), "one record has more than the limit of %d elements",
                    LIMIT_XML_RECORD_ELEMENTS);
}

static bool open_element(xml_reader *in, span name, const char **attributes)
{
    arena *pool = pool_at(in, in->depth);
    xml_element *added = arena_alloc(pool, sizeof *added);
    if (!added)
        return fault_out_of_memory(in->error);
    *added = (xml_element){
        .name = {arena_string(pool, name), name.length},
        .text = SPAN(""),
        .attributes = copy_attributes(attributes, pool),
        .line = in->visitor->skips_lines ? 0 : (uint32_t)XML_GetCurrentLineNumber(in->parser),
        .offset = (uint32_t)XML_GetCurrentByteIndex(in->parser),
        .parent = in->open,
    };
    if (!added->name.bytes || !added->attributes)
        return fault_out_of_memory(in->error);
    if (in->depth > in->record_depth) {
        *(in->open->last_child ? &in->open->last_child->next : &in->open->first_child) = added;
        in->open->last_child = added;
    }
    if (in->depth == 1 && in->visitor->is_record)
        in->record_depth = in->visitor->is_record(added) ? 1 : in->visitor->record_depth;
    in->open = added;
    buffer_clear(&in->text);
    return in->depth++ > 0 || !in->visitor->root || in->visitor->root(in->visitor->context, added);
}

static bool close_element(xml_reader *in)
{
    xml_element *closed = in->open;
    arena *pool = pool_at(in, --in->depth);
    if (!closed->first_child && in->text.length)
        closed->text = (span){arena_string(pool, buffer_span(&in->text)), in->text.length};
    if (!closed->text.bytes || in->text.failed)
        return fault_out_of_memory(in->error);
    buffer_clear(&in->text);
    in->open = closed->parent;
    if (in->depth > in->record_depth)
        return true;
    bool ok = in->visitor->visit(in->visitor->context, closed);
    arena_reset(pool);
    return ok;
}

/* expat's callbacks. It may call them once more after it was told to stop. */
static void on_start(void *reader, const char *name, const char **attributes)
{
    xml_reader *in = reader;
    if (!in->stopped)
        stop_unless(in, check_size(in) && open_element(in, without_prefix(name), attributes));
}

static void on_end(void *reader, const char *name)
{
    (void)name;
    xml_reader *in = reader;
    if (!in->stopped)
        stop_unless(in, close_element(in));
}

static void on_text(void *reader, const char *text, int length)
{
    buffer_add(&((xml_reader *)reader)->text, (span){text, (size_t)length});
}

/* Refuses a DOCTYPE. No program that vetbox reads from writes one, and its entities are how a small
 * file becomes huge. */
static void on_doctype(void *reader, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    xml_reader *in = reader;
    stop_unless(in, fault_at(in->error, here(in), "a DOCTYPE is not allowed here; remove it"));
}

static bool refuse(const xml_reader *in)
{
    enum XML_Error code = XML_GetErrorCode(in->parser);
    switch (code) {
    case XML_ERROR_NO_MEMORY:
        return fault_out_of_memory(in->error);
    case XML_ERROR_NO_ELEMENTS:
    case XML_ERROR_UNCLOSED_TOKEN:
    case XML_ERROR_PARTIAL_CHAR:
    case XML_ERROR_UNCLOSED_CDATA_SECTION:
        return fault_at(in->error, here(in), "the input is truncated: it ends inside %s%s%s",
                        in->open ? "<" : "its first tag", in->open ? in->open->name.bytes : "",
                        in->open ? ">" : "");
    case XML_ERROR_UNKNOWN_ENCODING:
    case XML_ERROR_INCORRECT_ENCODING:
        fault_at(in->error, here(in), "%s; name it with --encoding", XML_ErrorString(code));
        break;
    default:
        fault_at(in->error, here(in), "this is not XML: %s%s", XML_ErrorString(code),
                 code == XML_ERROR_INVALID_TOKEN
                     ? "; if it is a letter here, name the encoding with --encoding"
                     : "");
    }
    return fault_mark_borrowed(in->error, XML_ErrorString(code), XML_ErrorString(code));
}

static bool parse_all(xml_reader *in, xml_source next_chunk, void *source)
{
    XML_SetUserData(in->parser, in);
    XML_SetElementHandler(in->parser, on_start, on_end);
    XML_SetCharacterDataHandler(in->parser, on_text);
    XML_SetStartDoctypeDeclHandler(in->parser, on_doctype);
    for (span chunk = SPAN(" "); chunk.length;) {
        if (!next_chunk(source, &chunk))
            return false;
        if (XML_Parse(in->parser, chunk.bytes, (int)chunk.length, !chunk.length) != XML_STATUS_OK)
            return !in->stopped && refuse(in);
    }
    return true;
}

bool xml_read(const xml_visitor *visitor, xml_source next_chunk, void *source, fault *error)
{
    static const XML_Memory_Handling_Suite heap = {memory_alloc, memory_resize, memory_free};
    xml_reader in = {.visitor = visitor, .error = error, .record_depth = visitor->record_depth};
    in.parser = XML_ParserCreate_MM(visitor->is_utf8 ? "UTF-8" : NULL, &heap, NULL);
    if (!in.parser)
        return fault_out_of_memory(error);
    bool ok = parse_all(&in, next_chunk, source);
    XML_ParserFree(in.parser);
    buffer_free(&in.text);
    for (size_t i = 0; i < COUNT_OF(in.levels); i++)
        arena_free(&in.levels[i]);
    return ok;
}

/* expat copies what it is given, so it gets a little at a time. */
static bool take_chunk(void *rest, span *chunk)
{
    enum { CHUNK_BYTES = 1 << 20 };
    *chunk = *(span *)rest;
    chunk->length = chunk->length < CHUNK_BYTES ? chunk->length : CHUNK_BYTES;
    *(span *)rest = span_after(*(span *)rest, chunk->length);
    return true;
}

bool xml_read_bytes(const xml_visitor *visitor, span bytes, fault *error)
{
    return xml_read(visitor, take_chunk, &bytes, error);
}

static const xml_element *first_named(const xml_element *element, span name)
{
    while (element && !span_equals(element->name, name))
        element = element->next;
    return element;
}

const xml_element *xml_child(const xml_element *parent, const char *name)
{
    return parent ? first_named(parent->first_child, span_of(name)) : NULL;
}

const xml_element *xml_next_namesake(const xml_element *element)
{
    return first_named(element->next, element->name);
}

span xml_child_text(const xml_element *parent, const char *name)
{
    const xml_element *child = xml_child(parent, name);
    return child ? span_trimmed(child->text) : SPAN("");
}

span xml_attribute(const xml_element *element, const char *name)
{
    for (size_t i = 0; element && element->attributes[i]; i += 2)
        if (strcmp(element->attributes[i], name) == 0)
            return span_of(element->attributes[i + 1]);
    return SPAN("");
}
