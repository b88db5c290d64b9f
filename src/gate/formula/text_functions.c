/* Taking text apart, and putting it together. Places count characters, from 1. */
#include "base/pieces.h"
#include "gate/formula/functions.h"
#include "gate/formula/wildcards.h"

#include <utf8proc.h>

/* No cell's text takes more bytes than this, so building stops there. */
enum { MOST_TEXT_BYTES = 4 * 32768 };

static span without_first(span text, int64_t count)
{
    return span_after(text, text_prefix(text, (size_t)count).length);
}

static operand length_of(const function_call *call)
{
    return operand_of_number((double)text_character_count(call_text(call, 0)));
}

/* LEFT, or with the variant RIGHT. */
static operand take_end(const function_call *call)
{
    span text = call_text(call, 0);
    int64_t count = call_whole_or(call, 1, 1);
    int64_t rest = (int64_t)text_character_count(text) - count;
    if (call_number(call, 1) < 0)
        return ERROR_VALUE;
    return operand_of_text(call->spec->variant ? without_first(text, rest > 0 ? rest : 0)
                                               : text_prefix(text, (size_t)count));
}

static operand take_middle(const function_call *call)
{
    int64_t start = call_whole(call, 1);
    int64_t count = call_whole(call, 2);
    if (start < 1 || count < 0)
        return ERROR_VALUE;
    return operand_of_text(
        text_prefix(without_first(call_text(call, 0), start - 1), (size_t)count));
}

static operand replace_middle(const function_call *call)
{
    span text = call_text(call, 0);
    int64_t start = call_whole(call, 1);
    int64_t count = call_whole(call, 2);
    if (start < 1 || count < 0)
        return ERROR_VALUE;
    buffer_add(&call->run->text, text_prefix(text, (size_t)start - 1));
    buffer_add(&call->run->text, call_text(call, 3));
    buffer_add(&call->run->text, without_first(without_first(text, start - 1), count));
    return evaluation_take_text(call->run);
}

static operand substitute(const function_call *call)
{
    buffer *out = &call->run->text;
    span rest = call_text(call, 0);
    span old = call_text(call, 1);
    int64_t only = call_whole(call, 3);
    if (call->count > 3 && only < 1)
        return ERROR_VALUE;
    for (int64_t seen = 1; old.length && rest.length && out->length <= MOST_TEXT_BYTES; seen++) {
        const char *found = memmem(rest.bytes, rest.length, old.bytes, old.length);
        if (!found)
            break;
        buffer_add(out, span_between(rest.bytes, found));
        buffer_add(out, !only || seen == only ? call_text(call, 2) : old);
        rest = span_after(rest, (size_t)(found - rest.bytes) + old.length);
        call->run->steps++;
    }
    buffer_add(out, rest);
    return evaluation_take_text(call->run);
}

/* FIND, or with the variant SEARCH, which takes wildcards and any case. */
static operand find_text(const function_call *call)
{
    span wanted = call_text(call, 0);
    span text = call_text(call, 1);
    int64_t place = call_whole_or(call, 2, 1);
    if (place < 1 || (size_t)place > text_character_count(text) + 1)
        return ERROR_VALUE;
    for (text = without_first(text, place - 1); evaluation_spend(call->run, 1 + wanted.length / 64);
         place++) {
        if (call->spec->variant ? wildcards_match(call->run, wanted, text, true)
                                : span_starts_with(text, wanted))
            return operand_of_number((double)place);
        if (text.length == 0)
            break;
        text = without_first(text, 1);
    }
    return ERROR_VALUE;
}

enum { TO_LOWER, TO_UPPER, TO_PROPER };

static operand change_case(const function_call *call)
{
    bool follows_letter = false;
    for (span rest = call_text(call, 0); rest.length; call->run->steps++) {
        int32_t lower = character_take_folded(&rest);
        int32_t upper =
            lower == 0xdf ? lower : utf8proc_toupper(lower); /* Excel keeps a sharp s. */
        bool is_raised = call->spec->variant == TO_UPPER ||
                         (call->spec->variant == TO_PROPER && !follows_letter);
        text_encode(&call->run->text, is_raised ? upper : lower);
        follows_letter = upper != lower || lower == 0xdf;
    }
    return evaluation_take_text(call->run);
}

static operand trim_spaces(const function_call *call)
{
    buffer *out = &call->run->text;
    for (span rest = call_text(call, 0); rest.length;) {
        span word = span_take_until(&rest, ' ');
        buffer_add_string(out, word.length && out->length ? " " : "");
        buffer_add(out, word);
    }
    return evaluation_take_text(call->run);
}

static operand drop_controls(const function_call *call)
{
    span text = call_text(call, 0);
    for (size_t i = 0; i < text.length; i++)
        if ((unsigned char)text.bytes[i] >= ' ')
            buffer_add_byte(&call->run->text, text.bytes[i]);
    return evaluation_take_text(call->run);
}

static operand repeat(const function_call *call)
{
    buffer *out = &call->run->text;
    span text = call_text(call, 0);
    if (call_number(call, 1) < 0)
        return ERROR_VALUE;
    for (int64_t left = call_whole(call, 1);
         left > 0 && text.length && out->length <= MOST_TEXT_BYTES && !out->failed; left--)
        buffer_add(out, text);
    return evaluation_take_text(call->run);
}

static operand are_identical(const function_call *call)
{
    return operand_of_flag(span_equals(call_text(call, 0), call_text(call, 1)));
}

static operand read_number(const function_call *call)
{
    operand single = call->arguments[0];
    return single.kind == OPERAND_FLAG ? ERROR_VALUE : convert_to_number(call->run, single);
}

/* CHAR and UNICHAR. The variant is the first code that is not sure: for CHAR, those from 128 depend
 * on the system's code page. */
static operand character_of_code(const function_call *call)
{
    int64_t code = call_whole(call, 0);
    bool is_latin = code >= 0xa0 && code <= 0xff;
    if (code >= call->spec->variant && code <= 0xff && !is_latin)
        return call_refuse_case(call);
    call->run->now.may_differ |= is_latin;
    if (code < 1 || (code > 0xff && code >= call->spec->variant) ||
        !text_encode(&call->run->text, code))
        return ERROR_VALUE;
    return evaluation_take_text(call->run);
}

static operand code_of_character(const function_call *call)
{
    int32_t code;
    if (call_text(call, 0).length == 0 || !text_decode(call_text(call, 0), &code))
        return ERROR_VALUE;
    return code < call->spec->variant ? operand_of_number(code) : call_refuse_case(call);
}

/* The state of joining many items into one text. */
typedef struct {
    evaluation *run;
    span between;
    bool skips_empty;
    size_t joined;
} joining;

/* Adds items to the evaluation's `text`. Returns the first error among them, or a blank. */
static operand join_items(joining *job, operand items)
{
    buffer *out = &job->run->text;
    extent size = items_extent(job->run, items);
    uint64_t count = (uint64_t)(job->skips_empty ? size.kept_rows : size.rows) * size.columns;
    items_settle(job->run, items);
    for (uint64_t i = 0; i < count && out->length <= MOST_TEXT_BYTES; i++) {
        operand item =
            item_at(job->run, items, (uint32_t)(i / size.columns), (uint32_t)(i % size.columns));
        bool is_empty = item.kind == OPERAND_BLANK || (item.kind == OPERAND_TEXT && !item.length);
        if (operand_is_error(item) || !evaluation_spend(job->run, 0))
            return operand_is_error(item) ? item : ERROR_VALUE;
        if (is_empty && job->skips_empty)
            continue;
        buffer_add(out, job->joined++ ? job->between : SPAN(""));
        convert_add_text(job->run, item);
    }
    return (operand){0};
}

/* CONCAT, CONCATENATE and TEXTJOIN. The variant is the index of the first argument to join. */
static operand join_all(const function_call *call)
{
    size_t first = (size_t)call->spec->variant;
    joining job = {call->run, first ? call_text(call, 0) : SPAN(""),
                   .skips_empty = !first || !call_has(call, 1) || call_number(call, 1) != 0};
    operand error = {0};
    for (size_t i = first; i < call->count && !operand_is_error(error); i++)
        error = items_are_union(call->arguments[i]) ? call_refuse_case(call)
                                                    : join_items(&job, call->arguments[i]);
    operand joined = evaluation_take_text(call->run);
    return operand_is_error(error) ? error : joined;
}

const function_spec formula_text_functions[] = {
    {"LEN", "t", 1, length_of, 0},
    {"LEFT", "tn", 1, take_end, 0},
    {"RIGHT", "tn", 1, take_end, 1},
    {"MID", "tnn", 3, take_middle, 0},
    {"REPLACE", "tnnt", 4, replace_middle, 0},
    {"SUBSTITUTE", "tttn", 3, substitute, 0},
    {"FIND", "ttn", 2, find_text, 0},
    {"SEARCH", "ttn", 2, find_text, 1},
    {"LOWER", "t", 1, change_case, TO_LOWER},
    {"UPPER", "t", 1, change_case, TO_UPPER},
    {"PROPER", "t", 1, change_case, TO_PROPER},
    {"TRIM", "t", 1, trim_spaces, 0},
    {"CLEAN", "t", 1, drop_controls, 0},
    {"REPT", "tn", 2, repeat, 0},
    {"EXACT", "tt", 2, are_identical, 0},
    {"VALUE", "v", 1, read_number, 0},
    {"CHAR", "n", 1, character_of_code, 0x80},
    {"UNICHAR", "n", 1, character_of_code, 0x110000},
    {"CODE", "t", 1, code_of_character, 0x80},
    {"UNICODE", "t", 1, code_of_character, 0x110000},
    {"CONCATENATE", "|v", 1, join_all, 0},
    {"CONCAT", "|r", 1, join_all, 0},
    {"TEXTJOIN", "tb|r", 3, join_all, 2},
    {0},
};
