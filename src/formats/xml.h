/* XML, one record at a time. The files that are read here are long lists of small records, so only
 * the current record and its ancestors are in memory. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* An element. It lasts only until it has been visited. */
typedef struct xml_element {
    span name;               /* without its prefix */
    span text;               /* empty if it has children */
    const char **attributes; /* names without prefixes, and values, in turn; then NULL */
    uint32_t line;
    uint32_t offset; /* of its start, in bytes of the input */
    struct xml_element *parent, *first_child, *last_child, *next;
} xml_element;

/* What a reader wants of a file. `root` and `visit` return false, with the error set, to stop. */
typedef struct {
    bool (*root)(void *context, const xml_element *root); /* as it opens; may be NULL */

    /* Gets each element down to `record_depth`, where the root has 0, as it closes. Only those at
     * that depth come with their children. */
    bool (*visit)(void *context, const xml_element *element);
    size_t record_depth; /* at most 2 */
    void *context;
    bool is_utf8;     /* it is read as UTF-8, whatever it declares */
    bool skips_lines; /* each element's `line` is then 0, which saves a pass over the text */

    /* Optional. Sees each child of the root as it opens. One for which it returns true comes with
     * its children, whatever `record_depth` says. */
    bool (*is_record)(const xml_element *element);
} xml_visitor;

/* Gives the next bytes, or none at the end. Returns false with the error set. */
typedef bool (*xml_source)(void *context, span *chunk);

bool xml_read(const xml_visitor *visitor, xml_source next_chunk, void *source, fault *error);
bool xml_read_bytes(const xml_visitor *visitor, span bytes, fault *error);

/* These give NULL or empty text for what is not there. All but xml_next_namesake() accept NULL. */
const xml_element *xml_child(const xml_element *parent, const char *name);
const xml_element *xml_next_namesake(const xml_element *element);
span xml_child_text(const xml_element *parent, const char *name); /* trimmed */
span xml_attribute(const xml_element *element, const char *name);

static inline bool xml_is(const xml_element *element, const char *name)
{
    return element && span_is(element->name, name);
}

static inline bool xml_is_true(span text)
{
    return span_is(text, "1") || span_equals_ignoring_case(text, SPAN("true"));
}
