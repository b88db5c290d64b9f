/* The functions of text, and string(). */
#include "gate/expr/evaluate.h"

#include "model/placeholder.h"

/* What compiling a pattern costs. It is high because the compiled form can be far larger than its
 * text, since repeated groups are copied. */
enum { STEPS_PER_COMPILATION = 1 << 16 };

static bool call_contains(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    span text = given[0].text;
    span part = given[1].text;
    return run_scan(run, text.length + part.length) &&
           datum_set_flag(out,
                          !part.length || memmem(text.bytes, text.length, part.bytes, part.length));
}

static bool call_starts_with(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    return run_scan(run, given[1].text.length) &&
           datum_set_flag(out, span_starts_with(given[0].text, given[1].text));
}

static bool call_ends_with(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    return run_scan(run, given[1].text.length) &&
           datum_set_flag(out, span_ends_with(given[0].text, given[1].text));
}

static const regex *compile_pattern(span text, arena *pool, fault *error)
{
    const regex *pattern = regex_compile_as(REGEX_SEARCH_AS_CEL, text, pool, error);
    if (!pattern)
        fault_add_context(error, "bad pattern /%s/", text_show(text).text);
    return pattern;
}

static bool check_pattern(expr *node, span text, expr_compiler *compiler)
{
    node->pattern = compile_pattern(text, compiler->pool, compiler->error);
    return node->pattern != NULL;
}

/* A pattern that comes from the document is compiled when it is first met. */
static const regex *find_pattern(expr_run *run, const datum *text)
{
    const void **slot = run_pattern_slot(run, text->text);
    if (!slot || *slot)
        return slot ? *slot : NULL;
    if (!run_spend(run, STEPS_PER_COMPILATION + text->text.length))
        return NULL;
    *slot = compile_pattern(text->text, &run->pools[EXPR_FOR_RUN], &run->error);
    if (!*slot) {
        fault_drop_borrowed(&run->error);
        run_blame(run, text);
        run->cannot_go_on |= run->error.kind == FAULT_OUT_OF_MEMORY;
    }
    return *slot;
}

static bool call_matches(expr_run *run, const expr *node, const datum *given, datum *out)
{
    const regex *pattern = node->pattern ? node->pattern : find_pattern(run, &given[1]);
    if (!pattern)
        return false;
    uint64_t cost = 0;
    regex_result result = regex_match_counting(pattern, given->text, &run->matcher, &cost);
    if (result == REGEX_OUT_OF_MEMORY)
        return run_out_of_memory(run);
    if (result != REGEX_LIMIT_REACHED)
        return run_spend(run, cost) && datum_set_flag(out, result == REGEX_MATCH);
    run->cannot_go_on = true;
    return run_fail(run, given,
                    "%s reached the match limit, so the rule stops here; shorten the text or "
                    "simplify the pattern",
                    expr_show(node).text);
}

static bool change_case(expr_run *run, span text, char from, char to, datum *out)
{
    char *changed = run_alloc(run, text.length);
    for (size_t i = 0; changed && i < text.length; i++) {
        int letter = text.bytes[i] - from;
        changed[i] = (char)(letter >= 0 && letter < 26 ? to + letter : text.bytes[i]);
    }
    return changed && datum_set_text(out, (span){changed, text.length});
}

static bool call_lower(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    return change_case(run, given->text, 'A', 'a', out);
}

static bool call_upper(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    return change_case(run, given->text, 'a', 'A', out);
}

static bool call_trim(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    return run_spend(run, given->text.length) && datum_set_text(out, text_trimmed(given->text));
}

static bool call_letters(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)node;
    if (!run_spend(run, given->text.length))
        return false;
    buffer letters = {0};
    text_add_letters(&letters, given->text);
    bool ok =
        letters.failed ? run_out_of_memory(run) : run_copy_text(run, buffer_span(&letters), out);
    buffer_free(&letters);
    return ok;
}

/* Null, true and false say no more than "TBD" does, so they count. A number or a date is an
 * answer. */
static bool call_is_placeholder(expr_run *run, const expr *node, const datum *given, datum *out)
{
    if (datum_is_container(given))
        return wrong_kind(run, node->operands[0], given, "text");
    if (given->kind != DATUM_TEXT)
        return datum_set_flag(out, given->kind == DATUM_NULL || given->kind == DATUM_FLAG);
    return run_spend(run, given->text.length) &&
           datum_set_flag(out, text_is_placeholder(given->text));
}

static bool call_string(expr_run *run, const expr *node, const datum *given, datum *out)
{
    if (given->kind == DATUM_TEXT) {
        *out = *given;
        return true;
    }
    if (given->kind == DATUM_NULL || datum_is_container(given))
        return wrong_kind(run, node->operands[0], given, "a value that has a text");
    return run_copy_text(run, span_of(datum_show(given).text), out);
}

const expr_function text_functions[] = {
    {"contains", "text.contains(part)", 2, {DATUM_TEXT, DATUM_TEXT}, .call = call_contains},
    {"startsWith", "text.startsWith(part)", 2, {DATUM_TEXT, DATUM_TEXT}, .call = call_starts_with},
    {"endsWith", "text.endsWith(part)", 2, {DATUM_TEXT, DATUM_TEXT}, .call = call_ends_with},
    {"matches",
     "text.matches(pattern)",
     2,
     {DATUM_TEXT, DATUM_TEXT},
     .call = call_matches,
     .check_text = check_pattern},
    {"lowerAscii", "text.lowerAscii()", 1, {DATUM_TEXT}, .call = call_lower},
    {"upperAscii", "text.upperAscii()", 1, {DATUM_TEXT}, .call = call_upper},
    {"trim", "text.trim()", 1, {DATUM_TEXT}, .call = call_trim},
    {"letters", "text.letters()", 1, {DATUM_TEXT}, .call = call_letters},
    {"is_placeholder", "is_placeholder(x)", 1, {ANY_KIND}, .call = call_is_placeholder},
    {"string", "string(x)", 1, {ANY_KIND}, .call = call_string},
    {0},
};
