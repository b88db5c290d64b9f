#include "gate/report/html_frame.h"

#include "base/pieces.h"
#include "gate/report/html_parts.h"
#include "gate/report/markup.h"

#include <stdio.h>

static const struct {
    const char *colour, *headline;
} verdicts[] = {
    [VERDICT_ERROR] = {"error", "Could not be checked"},
    [VERDICT_FAIL] = {"fail", "Does not pass"},
    [VERDICT_PASS] = {"pass", "Passes"},
    [VERDICT_NONE] = {"note", "Nothing to check"},
};

const char *frame_headline(const html_section *section)
{
    return section->reservation ? section->reservation : verdicts[section->result].headline;
}

static const char *colour_of(const html_section *section)
{
    return section->reservation ? "warn" : verdicts[section->result].colour;
}

void frame_add_verdict_badge(buffer *out, const html_section *section)
{
    buffer_printf(out, "<span class=\"badge %s\">%s</span>", colour_of(section),
                  section->reservation ? section->reservation : verdict_name(section->result));
}

shown frame_name(const char *path)
{
    enum { KEPT = LIMIT_SHOWN_CHARACTERS - 3 };
    span whole = span_of(path);
    size_t count = text_character_count(whole);
    if (count <= LIMIT_SHOWN_CHARACTERS)
        return text_show(whole);
    shown end = text_show(span_of(path + text_prefix(whole, count - KEPT).length));
    shown name;
    snprintf(name.text, sizeof name.text, "...%.*s", (int)sizeof name.text - 4, end.text);
    return name;
}

/* The Content-Security-Policy would keep text from running or fetching anything, even if it were
 * not escaped. */
static void add_head(buffer *out, page_top top)
{
    buffer_add_string(
        out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
             "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<link rel=\"icon\" href=\"data:,\">\n");
    buffer_printf(out, "<title>%s: ", top.headline);
    markup_add_string(out, top.subject);
    buffer_add_string(out, "</title>\n<style>\n");
    buffer_add_string(out, (const char *)html_style);
    buffer_add_string(out, top.style ? (const char *)top.style : "");
    buffer_add_string(out, "</style></head>\n");
}

void frame_add_top(buffer *out, page_top top)
{
    add_head(out, top);
    buffer_printf(out,
                  "<body><main><header class=\"banner %s\"><p class=\"verdict\">%s</p><h1>%s</h1>",
                  top.colour, top.label, top.headline);
    markup_wrap(out, "<p class=\"subject\">", span_of(top.subject), "</p>");
    if (top.reason.length) {
        buffer_add_string(out, "<p class=\"reason\">");
        buffer_add(out, span_trimmed(top.reason));
        buffer_add_string(out, "</p>");
    }
    buffer_add_string(out, "</header>\n<dl class=\"facts\">");
}

static void add_banner(buffer *out, const char *result, page_top top)
{
    char label[32];
    snprintf(label, sizeof label, "Verdict: %s", result);
    top.label = label;
    frame_add_top(out, top);
}

void frame_add_batch_banner(buffer *out, verdict worst, bool needs_look, page_top top)
{
    top.colour = worst == VERDICT_PASS && needs_look ? "warn" : verdicts[worst].colour;
    add_banner(out, verdict_name(worst), top);
}

void frame_add_banner(buffer *out, verdict result, const char *headline, const char *subject)
{
    add_banner(
        out, verdict_name(result),
        (page_top){.colour = verdicts[result].colour, .headline = headline, .subject = subject});
}

void frame_add_reserved_banner(buffer *out, const char *headline, const char *subject)
{
    add_banner(out, verdict_name(VERDICT_PASS),
               (page_top){.colour = "warn", .headline = headline, .subject = subject});
}

void frame_add_document_banner(buffer *out, const html_section *only)
{
    add_banner(out, verdict_name(only->result),
               (page_top){.colour = colour_of(only),
                          .headline = frame_headline(only),
                          .subject = only->name.text,
                          .reason = buffer_span(&only->reason)});
}

void frame_add_superseded_banner(buffer *out, verdict recorded, verdict now, const char *subject)
{
    char headline[64];
    snprintf(headline, sizeof headline, "Superseded: recorded as %s, now %s",
             verdict_name(recorded), verdict_name(now));
    add_banner(out, "superseded",
               (page_top){.colour = verdicts[VERDICT_FAIL].colour,
                          .headline = headline,
                          .subject = subject});
}

void frame_add_facts_end(buffer *out)
{
    buffer_add_string(out, "</dl>\n");
}

void frame_add_hashes(buffer *out, const char *trace_hash, span others)
{
    buffer_add_string(out, "<dl class=\"hashes\">");
    frame_add_hash(out, "Trace hash", trace_hash);
    frame_add_fact(out, "Trace hash", *trace_hash ? SPAN("") : SPAN("No trace was kept"));
    buffer_add(out, others);
    buffer_add_string(out, "</dl>\n");
}

void frame_add_closing(buffer *out)
{
    buffer_add_string(
        out, "</main><footer>Made by vetbox " VETBOX_VERSION
             ". A page can be edited, so the proof is the trace. Drop that on "
             "vetbox.html, or give it to <code>vetbox replay</code>.</footer></body></html>\n");
}

void frame_add_fact(buffer *out, const char *name, span text)
{
    if (text.length)
        buffer_printf(out, "<dt>%s</dt>", name);
    markup_wrap(out, "<dd>", text, "</dd>");
}

void frame_add_hash(buffer *out, const char *name, const char *hex)
{
    if (*hex)
        buffer_printf(out, "<dt>%s</dt>", name);
    markup_wrap(out, "<dd><code>", span_of(hex), "</code></dd>");
}

void frame_add_summary(buffer *out, const html_section *section)
{
    markup_wrap(out, " <b>", span_of(section->name.text), "</b>");
    buffer_add_string(out, " <span class=\"where\">");
    const char *before = "";
    for (grade level = GRADE_ERROR; level <= GRADE_WARN; level++)
        if (section->counts[level]) {
            buffer_add_string(out, before);
            html_add_grade_count(out, level, section->counts[level]);
            before = ", ";
        }
    buffer_add_string(out, "</span>");
}

void frame_add_folded(buffer *out, const html_section *section, bool is_open)
{
    buffer_add_string(out, "<div class=\"document\">");
    fold_begin(out, is_open);
    frame_add_verdict_badge(out, section);
    frame_add_summary(out, section);
    fold_begin_contents(out);
    buffer_printf(out, "<p class=\"lead\" id=\"document-%zu\">", section->number);
    buffer_add(out, buffer_span(&section->reason));
    buffer_add_string(out, "</p><dl class=\"facts\">");
    buffer_add(out, buffer_span(&section->facts));
    frame_add_facts_end(out);
    buffer_add(out, buffer_span(&section->body));
    buffer_add_string(out, "<dl class=\"hashes\">");
    frame_add_hash(out, "Trace hash", section->trace_hash.hex);
    buffer_add(out, buffer_span(&section->hashes));
    buffer_add_string(out, "</dl>");
    fold_end(out);
    buffer_add_string(out, "</div>\n");
}
