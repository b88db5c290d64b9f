/* The functions that word a value for a message, as model/wording.h does for the checks.
 *
 * A message that cannot be filled in makes the verdict an error. So each of these takes a value of
 * any kind, and shows one that it does not expect as a template would have. */
#include "gate/expr/evaluate.h"

#include "model/show.h"
#include "model/wording.h"

static const reading *document_of(const expr_run *run)
{
    return run->inputs.derived ? run->inputs.derived->document : NULL;
}

/* Gives `words` as the result, and notes that the message shows `given`. */
static bool give_value(expr_run *run, const datum *given, const char *words, datum *out)
{
    run_note_shown(run, given);
    return run_copy_text(run, span_of(words), out);
}

/* A computed number loses the zeros that rounding gave it, and a written one keeps its own. */
static bool call_show_number(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    shown words = datum_show_bare(given);
    if (given->kind == DATUM_NUMBER)
        words = wording_number(document_of(run),
                               given->node ? given->number : decimal_trimmed(given->number));
    return give_value(run, given, words.text, out);
}

static bool call_show_amount(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    shown words = given->kind == DATUM_NUMBER ? wording_amount(document_of(run), given->number)
                                              : datum_show_bare(given);
    return give_value(run, given, words.text, out);
}

static bool call_show_date(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    shown words = datum_show_bare(given);
    if (given->kind == DATUM_DATE) {
        words = wording_instant(document_of(run), datum_instant(given));
    } else if (given->kind == DATUM_TEXT) {
        value text = value_make(VALUE_TEXT, given->text.bytes, given->text.length, 0);
        words = wording_date(document_of(run), &text);
    }
    return run_scan(run, given->kind == DATUM_TEXT ? given->text.length : 0) &&
           give_value(run, given, words.text, out);
}

/* Only a row of the document is looked up in the legend. One of the baseline has offsets into
 * another file. */
static bool call_show_row(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    const reading *document = given->is_in_document ? document_of(run) : NULL;
    phrase name = wording_row(document, given->node);
    return run_copy_text(run, span_of(name.text[0] ? name.text : "this entry"), out);
}

static bool call_show_field(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    const reading *document = given[0].is_in_document ? document_of(run) : NULL;
    return run_copy_text(run, span_of(wording_field(document, given[0].node, given[1].text).text),
                         out);
}

/* Adds one entry of show_list(). Text that the expression has joined may hold several values, so it
 * is cut later than a single one. */
static void add_entry(buffer *out, const datum *item)
{
    if (item->kind != DATUM_TEXT || item->node) {
        buffer_add_string(out, datum_show_bare(item).text);
        return;
    }
    span kept = text_prefix(item->text, LIMIT_SHOWN_LINE_CHARACTERS);
    text_add_escaped(out, kept);
    buffer_add_string(out, kept.length < item->text.length ? "..." : "");
}

static bool call_show_list(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    if (!datum_is_container(given))
        return give_value(run, given, datum_show_bare(given).text, out);
    buffer text = {0};
    shown separator = text_show(given[1].text);
    listing entries = {.out = &text, .separator = separator.text};
    bool ok = true;
    for (size_t i = 0; ok && i < given->count && listing_next(&entries); i++) {
        datum item;
        ok = datum_item(run, given, i, &item);
        if (ok)
            add_entry(&text, &item);
    }
    entries.count = given->count;
    listing_finish(&entries);
    ok = ok && (text.failed ? run_out_of_memory(run) : run_copy_text(run, buffer_span(&text), out));
    buffer_free(&text);
    return ok;
}

const expr_function wording_functions[] = {
    {"show_number", "show_number(x)", 1, {ANY_KIND}, .call = call_show_number, .gives_words = true},
    {"show_amount", "show_amount(x)", 1, {ANY_KIND}, .call = call_show_amount, .gives_words = true},
    {"show_date", "show_date(x)", 1, {ANY_KIND}, .call = call_show_date, .gives_words = true},
    {"show_row", "show_row(item)", 1, {ANY_KIND}, .call = call_show_row, .gives_words = true},
    {"show_field",
     "show_field(item, key)",
     2,
     {ANY_KIND, DATUM_TEXT},
     .call = call_show_field,
     .gives_words = true},
    {"show_list",
     "show_list(list, between)",
     2,
     {ANY_KIND, DATUM_TEXT},
     .call = call_show_list,
     .gives_words = true},
    {0},
};
