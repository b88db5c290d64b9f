/* Redirections and here-documents. */
#include "base/text.h"
#include "box/shell/parser.h"

#include "base/stack.h"

struct pending_document {
    shell_word *text;
    const char *delimiter;
    bool is_quoted, strips_tabs;
    pending_document *next;
};

typedef struct {
    const char *text;
    shell_redirect_kind kind;
} redirect_operator;

/* An operator comes before any shorter one with which it starts. */
static const redirect_operator operators[] = {
    {"<<<", REDIRECT_TEXT},      {"<<-", REDIRECT_TEXT},       {"<<", REDIRECT_TEXT},
    {"<&", REDIRECT_COPY_INPUT}, {"<>", REDIRECT_WRITE},       {"<", REDIRECT_READ},
    {">>", REDIRECT_WRITE},      {">&", REDIRECT_COPY_OUTPUT}, {">|", REDIRECT_WRITE},
    {">", REDIRECT_WRITE},       {"&>>", REDIRECT_WRITE},      {"&>", REDIRECT_WRITE},
};

/* Takes the number or {name} before an operator, if there is one. Returns true unless it names
 * another descriptor than 0. */
static bool take_descriptor(shell_parser *p)
{
    shell_parser ahead = *p;
    if (scan_take(&ahead, "{") && scan_name_end(p, ahead.at) != ahead.at) {
        ahead.at = scan_name_end(p, ahead.at);
        if (scan_take(&ahead, "}"))
            p->at = ahead.at;
        return false;
    }
    bool is_zero = true;
    while (ascii_is_digit(scan_peek(p)))
        is_zero &= *p->at++ == '0';
    return is_zero;
}

bool parse_sees_redirect(shell_parser *p)
{
    scan_skip_blanks(p);
    shell_parser ahead = *p;
    take_descriptor(&ahead);
    return scan_match(p, "&>") || (byte_is_one_of(scan_peek(&ahead), "<>") &&
                                   !scan_match(&ahead, "<(") && !scan_match(&ahead, ">("));
}

/* A delimiter loses its quotes, but nothing in it is expanded. */
static bool read_delimiter(shell_parser *p, pending_document *document)
{
    char *text = scan_allocate(p, document->text->source.length + 1);
    document->delimiter = text;
    for (const shell_part *part = document->text->parts; text && part; part = part->next) {
        if (part->kind != PART_BARE && part->kind != PART_QUOTED)
            return fault_set(p->error, "the delimiter of a here-document holds an expansion");
        document->is_quoted |= part->kind == PART_QUOTED;
        memcpy(text, part->text.bytes, part->text.length);
        text += part->text.length;
    }
    document->text->parts = NULL;
    return text != NULL;
}

static bool await_document(shell_parser *p, shell_word *word, bool strips_tabs)
{
    pending_document *document = scan_allocate(p, sizeof *document);
    if (!document)
        return false;
    *document = (pending_document){.text = word, .strips_tabs = strips_tabs, .next = p->pending};
    p->pending = document;
    return read_delimiter(p, document);
}

shell_redirect *parse_redirect(shell_parser *p)
{
    bool means_input = take_descriptor(p);
    const redirect_operator *found = operators;
    while (!scan_take(p, found->text) && found + 1 < operators + COUNT_OF(operators))
        found++;
    shell_redirect *redirect = scan_allocate(p, sizeof *redirect);
    shell_word *target = redirect ? parse_word(p) : NULL;
    if (!target)
        return NULL;
    *redirect = (shell_redirect){found->kind, means_input && found->text[0] == '<', target, NULL};
    bool is_document = found->kind == REDIRECT_TEXT && found->text[2] != '<';
    return !is_document || await_document(p, target, found->text[2] == '-') ? redirect : NULL;
}

/* Where the delimiter is not quoted, a continuation joins two lines before they are compared. */
static void take_line(shell_parser *p, const pending_document *document, buffer *out)
{
    while (document->strips_tabs && p->at < p->end && *p->at == '\t')
        p->at++;
    while ((document->is_quoted || scan_peek(p)) && p->at < p->end && *p->at != '\n') {
        size_t length = !document->is_quoted && *p->at == '\\' && p->at + 1 < p->end ? 2 : 1;
        buffer_add(out, (span){p->at, length});
        p->at += length;
    }
}

OWN_FRAME static bool take_body(shell_parser *p, const pending_document *document, buffer *out)
{
    span delimiter = span_of(document->delimiter);
    while (p->at < p->end) {
        size_t start = out->length;
        take_line(p, document, out);
        span line = {buffer_span(out).bytes + start, out->length - start};
        /* bash lets the parenthesis of $( ) follow the delimiter on its line. */
        bool closes =
            p->is_in_substitution && span_starts_with(line, delimiter) &&
            span_starts_with((span){line.bytes + delimiter.length, line.length - delimiter.length},
                             SPAN(")"));
        if (closes)
            p->at -= line.length - delimiter.length;
        else if (p->at < p->end)
            p->at++;
        if (closes || span_equals(line, delimiter)) {
            out->length = start;
            return true;
        }
        buffer_add_byte(out, '\n');
    }
    return fault_set(p->error, "the here-document `%s` has no end", text_show(delimiter).text);
}

static bool read_document(shell_parser *p, const pending_document *document)
{
    buffer body = {0};
    bool has_end = take_body(p, document, &body);
    const char *text = body.failed ? NULL : arena_string(p->pool, buffer_span(&body));
    buffer_free(&body);
    if (!text)
        return fault_out_of_memory(p->error);
    if (!has_end)
        return false;
    part_tail tail = {&document->text->parts};
    shell_parser inside = scan_nested(p, span_of(text));
    return document->is_quoted ? parse_add_part(p, &tail, PART_QUOTED, span_of(text)) != NULL
                               : parse_quoted_text(&inside, &tail, '\0');
}

bool parse_pending_documents(shell_parser *p)
{
    pending_document *in_order = NULL;
    while (p->pending) {
        pending_document *last = p->pending;
        p->pending = last->next;
        last->next = in_order;
        in_order = last;
    }
    for (; in_order; in_order = in_order->next)
        if (!read_document(p, in_order))
            return false;
    return true;
}
