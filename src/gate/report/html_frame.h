/* What surrounds the sections of a page. In order: the banner, facts, the end of those, any
 * sections, any hashes, the closing.
 *
 * The banner is `header.banner`, with one of the classes `pass`, `warn` (a pass that needs a look),
 * `fail`, `error` and `note`. It holds `p.verdict`, the `h1`, `p.subject` and perhaps `p.reason`.
 */
#pragma once

#include "gate/report/html_page.h"

/* What the head of a page and its banner say. `subject` is text, and the rest is markup. */
typedef struct {
    const char *colour, *label, *headline, *subject;
    span reason;                /* may be empty */
    const unsigned char *style; /* a style sheet to follow the usual one; may be NULL */
} page_top;

/* Both start a page. frame_add_top() is for one with no verdict. frame_add_batch_banner() is for
 * one of many documents, and sets the colour and the label itself. */
void frame_add_top(buffer *out, page_top top);
void frame_add_batch_banner(buffer *out, verdict worst, bool needs_look, page_top top);

/* These start a page with a verdict. `headline` is markup, and `subject` is text. */
void frame_add_banner(buffer *out, verdict result, const char *headline, const char *subject);
/* For a pass that needs a look, which is not green. */
void frame_add_reserved_banner(buffer *out, const char *headline, const char *subject);

void frame_add_document_banner(buffer *out, const html_section *only);
void frame_add_superseded_banner(buffer *out, verdict recorded, verdict now, const char *subject);
void frame_add_facts_end(buffer *out);

/* `trace_hash` is empty if no trace was kept, and `others` is what frame_add_hash() has written. */
void frame_add_hashes(buffer *out, const char *trace_hash, span others);
void frame_add_closing(buffer *out);

/* These add an entry to the facts or to the hashes, unless its text is empty. */
void frame_add_fact(buffer *out, const char *name, span text);
void frame_add_hash(buffer *out, const char *name, const char *hex);

/* Adds a section's name, and how much is wrong with it. */
void frame_add_summary(buffer *out, const html_section *section);

/* Adds one of several sections, as a fold that opens on a click. */
void frame_add_folded(buffer *out, const html_section *section, bool is_open);

const char *frame_headline(const html_section *section);
void frame_add_verdict_badge(buffer *out, const html_section *section);

/* A path as the page shows it. A long one keeps its end, where the file's name is. */
shown frame_name(const char *path);

/* html_style.css, compiled in by scripts/embed_text.py. */
extern const unsigned char html_style[];
