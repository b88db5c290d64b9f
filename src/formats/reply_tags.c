#include "formats/reply_tags.h"

#include "base/macros.h"
#include "base/pieces.h"
#include "formats/reply_json.h"

/* Names of reasoning that a model may also choose for a part of what it shows. */
#define PROSE_NAMES "analysis reflection reflections reflect reason"

static bool is_in_name(char c)
{
    return ascii_is_in_name(c) || c == '-' || c == ':';
}

/* Whether a tag of this name marks reasoning. <thought_process> does, but <risk_analysis> may well
 * hold the answer. */
static bool names_reasoning(span name)
{
    if (span_is_among_ignoring_case(name, PROSE_NAMES " scratch_pad scratch-pad"))
        return true;
    for (; name.length; span_take_while(&name, ascii_is_no_letter))
        if (span_is_among_ignoring_case(
                span_take_while(&name, ascii_is_letter),
                "think thinking thought thoughts reasoning scratchpad monologue"))
            return true;
    return false;
}

/* Takes one of the tokens with which some models mark reasoning. The two of a pair do not share a
 * name, so both are named after the first. */
static bool take_token_of_reasoning(span *rest, reply_tag *found)
{
    static const char *const pairs[][2] = {
        {"<|begin_of_thought|>", "<|end_of_thought|>"},
        {"<|START_THINKING|>", "<|END_THINKING|>"},
        {"<|channel|>analysis", "<|channel|>final"},
        {"\xe2\x97\x81think\xe2\x96\xb7", "\xe2\x97\x81/think\xe2\x96\xb7"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        found->is_closing = span_take(rest, pairs[i][1]);
        if (found->is_closing || span_take(rest, pairs[i][0])) {
            found->name = span_of(pairs[i][0]);
            found->marks_reasoning = true;
            return true;
        }
    }
    return false;
}

static bool is_in_attributes_of_reasoning(char c)
{
    return c != '<' && c != '>';
}

/* Whether a character can be among a tag's attributes. One that could start JSON cannot, so that
 * the scan still sees that. */
static bool is_in_attributes(char c)
{
    return c != '<' && c != '>' && c != '{' && c != '[' && c != '\n' && c != '\r';
}

static bool take_in_angles(span *rest, reply_tag *found)
{
    found->is_closing = span_take(rest, "/");
    bool is_token = span_take(rest, "|");
    found->name = span_take_while(rest, is_in_name);
    char next = span_first(*rest);
    found->marks_reasoning =
        names_reasoning(found->name) && (!next || next == '>' || is_token || ascii_is_space(next));
    if (!ascii_is_letter(span_first(found->name)))
        return false;
    if (!found->marks_reasoning) {
        span_take_while(rest, is_in_attributes);
        return span_take(rest, ">");
    }
    span ahead = *rest;
    span_take_while(&ahead, found->is_closing ? is_in_attributes : is_in_attributes_of_reasoning);
    if (!span_take(&ahead, ">"))
        return !found->is_closing;
    found->marks_reasoning = ahead.bytes[-2] != '/';
    *rest = ahead;
    return true;
}

static bool is_not_lower_case(char c)
{
    return c < 'a' || c > 'z';
}

/* Takes a tag such as [THINK]. [Analysis] is more likely a heading, and [think](...) is a link. */
static bool take_in_brackets(span *rest, reply_tag *found)
{
    found->is_closing = span_take(rest, "/");
    span name = found->name = span_take_while(rest, is_in_name);
    span_take_while(&name, is_not_lower_case);
    found->marks_reasoning = true;
    return span_take(rest, "]") && names_reasoning(found->name) &&
           (found->is_closing ||
            (span_first(*rest) != '(' &&
             (name.length == 0 ||
              span_is_among_ignoring_case(found->name, "think thinking thought scratchpad"))));
}

static bool take_tag(span *rest, reply_tag *found)
{
    if (take_token_of_reasoning(rest, found))
        return true;
    if (span_take(rest, "<"))
        return take_in_angles(rest, found);
    return span_take(rest, "[") && take_in_brackets(rest, found);
}

static bool follows_word(span before)
{
    size_t length = before.length;
    while (length && before.bytes[length - 1] == ' ')
        length--;
    return length && length < before.length && !ascii_is_space(before.bytes[length - 1]);
}

static bool precedes_word(span after)
{
    span_take_while(&after, ascii_is_plain_space);
    return after.length && !strchr("\r\n{[<`", after.bytes[0]);
}

bool reply_tag_hides(const reply_tag *tag)
{
    bool has_style =
        span_holds(tag->text, SPAN("display:none")) || span_holds(tag->text, SPAN("display: none"));
    return !tag->is_closing && (span_is_among_ignoring_case(tag->name, "script style template") ||
                                has_style || span_holds(tag->text, SPAN(" hidden")));
}

bool reply_tag_may_be_prose(const reply_tag *tag)
{
    return tag->is_in_sentence || span_is_among_ignoring_case(tag->name, PROSE_NAMES);
}

bool reply_tag_folds_reasoning(const reply_tag *tag)
{
    return !tag->is_closing && span_is_among_ignoring_case(tag->name, "details") &&
           span_holds(tag->text, SPAN("type=\"reasoning\""));
}

/* Ollama marks reasoning with a first line and a last one. */
static bool parse_line_of_reasoning(span whole, span rest, reply_tag *found)
{
    if (rest.bytes != whole.bytes && rest.bytes[-1] != '\n')
        return false;
    span after = rest;
    bool opens = rest.bytes == whole.bytes && span_take(&after, "Thinking...");
    if ((!opens && !span_take(&after, "...done thinking.")) || span_line_length(after))
        return false;
    *found = (reply_tag){span_between(rest.bytes, after.bytes), SPAN("Thinking..."),
                         .is_closing = !opens, .marks_reasoning = true};
    return true;
}

span reply_take_element(span whole, span *rest, const reply_tag *opening)
{
    const char *start = rest->bytes;
    for (size_t depth = 1; rest->length; *rest = span_after(*rest, 1)) {
        reply_tag tag;
        if (reply_tag_parse(whole, *rest, &tag) &&
            span_equals_ignoring_case(tag.name, opening->name))
            depth = tag.is_closing ? depth - 1 : depth + 1;
        if (depth == 0)
            break;
    }
    return span_between(start, rest->bytes);
}

bool reply_tag_parse(span whole, span rest, reply_tag *found)
{
    char first = span_first(rest);
    span after = rest;
    *found = (reply_tag){0};
    if (first == 'T' || first == '.')
        return parse_line_of_reasoning(whole, rest, found);
    if ((first != '<' && first != '[' && first != '\xe2') || !take_tag(&after, found))
        return false;
    span before = span_between(whole.bytes, rest.bytes);
    found->text = span_between(rest.bytes, after.bytes);
    found->is_in_sentence = follows_word(before) && precedes_word(after);
    char next = span_first(after);
    bool is_quoted = before.length && rest.bytes[-1] == next && next && strchr("\"'`", next);
    return !is_quoted || span_starts_with(after, SPAN("```"));
}

bool reply_take_reasoning(span whole, span *rest, const reply_tag *opening)
{
    size_t depth = 1;
    while (depth && rest->length) {
        size_t length = reply_json_string_in_prose(whole, *rest);
        reply_tag tag;
        if (reply_tag_parse(whole, *rest, &tag) && tag.marks_reasoning &&
            span_equals_ignoring_case(tag.name, opening->name)) {
            depth = tag.is_closing ? depth - 1 : depth + !tag.is_in_sentence;
            length = tag.is_closing ? tag.text.length : 1;
        }
        *rest = span_after(*rest, length ? length : 1);
    }
    return depth == 0;
}
