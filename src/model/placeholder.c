#include "model/placeholder.h"

#include "base/pieces.h"
#include "base/text.h"

#include <stdlib.h>

/* What a word adds to a text. Text is a placeholder if all its words are known here, and one of
 * them says that something is lacking. Any other word, such as "guardrail", makes it an answer. */
typedef enum {
    WORD_OTHER,
    WORD_FILLER,    /* it says nothing by itself: "action", "required" */
    WORD_LACKING,   /* "none", "pending" */
    WORD_PUT_OFF,   /* "TBC" */
    WORD_SETTLED,   /* "determined", which puts something off after "to be" */
    WORD_OCCASION,  /* "by", "after": it can go on to say who will settle it, or when */
    WORD_PROMISING, /* "be", and the other verbs that say "not yet" after "to" or "will" */
    WORD_FUTURE,    /* "to" and "will" */
} word_kind;

typedef struct {
    const char *spelling;
    word_kind kind;
} known_word;

/* The known words, in the order of strcmp() for bsearch(). */
static const known_word words[] = {
    {"a", WORD_FILLER},
    {"action", WORD_FILLER},
    {"actions", WORD_FILLER},
    {"add", WORD_FILLER},
    {"added", WORD_FILLER},
    {"advise", WORD_PROMISING},
    {"advised", WORD_SETTLED},
    {"after", WORD_OCCASION},
    {"agreed", WORD_SETTLED},
    {"an", WORD_FILLER},
    {"announced", WORD_SETTLED},
    {"applicable", WORD_FILLER},
    {"arranged", WORD_FILLER},
    {"as", WORD_FILLER},
    {"asap", WORD_FILLER},
    {"assigned", WORD_FILLER},
    {"at", WORD_OCCASION},
    {"available", WORD_FILLER},
    {"awaiting", WORD_LACKING},
    {"be", WORD_PROMISING},
    {"blank", WORD_LACKING},
    {"by", WORD_OCCASION},
    {"come", WORD_PROMISING},
    {"comment", WORD_FILLER},
    {"comments", WORD_FILLER},
    {"completed", WORD_FILLER},
    {"confirm", WORD_PROMISING},
    {"confirmed", WORD_SETTLED},
    {"corrective", WORD_FILLER},
    {"currently", WORD_FILLER},
    {"date", WORD_FILLER},
    {"decide", WORD_PROMISING},
    {"decided", WORD_SETTLED},
    {"defined", WORD_FILLER},
    {"description", WORD_FILLER},
    {"detail", WORD_FILLER},
    {"details", WORD_FILLER},
    {"determine", WORD_PROMISING},
    {"determined", WORD_SETTLED},
    {"discussed", WORD_FILLER},
    {"do", WORD_PROMISING},
    {"done", WORD_FILLER},
    {"during", WORD_OCCASION},
    {"empty", WORD_LACKING},
    {"evidence", WORD_FILLER},
    {"filled", WORD_FILLER},
    {"fixme", WORD_LACKING},
    {"follow", WORD_PROMISING},
    {"following", WORD_OCCASION},
    {"for", WORD_OCCASION},
    {"further", WORD_FILLER},
    {"given", WORD_FILLER},
    {"here", WORD_FILLER},
    {"identified", WORD_FILLER},
    {"in", WORD_OCCASION},
    {"information", WORD_FILLER},
    {"is", WORD_FILLER},
    {"known", WORD_FILLER},
    {"later", WORD_LACKING},
    {"month", WORD_FILLER},
    {"na", WORD_LACKING},
    {"name", WORD_FILLER},
    {"named", WORD_FILLER},
    {"nan", WORD_LACKING},
    {"necessary", WORD_FILLER},
    {"needed", WORD_FILLER},
    {"next", WORD_FILLER},
    {"nil", WORD_LACKING},
    {"no", WORD_LACKING},
    {"nobody", WORD_LACKING},
    {"none", WORD_LACKING},
    {"not", WORD_LACKING},
    {"note", WORD_FILLER},
    {"nothing", WORD_LACKING},
    {"now", WORD_FILLER},
    {"null", WORD_LACKING},
    {"on", WORD_OCCASION},
    {"once", WORD_OCCASION},
    {"one", WORD_FILLER},
    {"owner", WORD_FILLER},
    {"pending", WORD_LACKING},
    {"placeholder", WORD_LACKING},
    {"plan", WORD_FILLER},
    {"planned", WORD_FILLER},
    {"present", WORD_FILLER},
    {"project", WORD_FILLER},
    {"provided", WORD_FILLER},
    {"required", WORD_FILLER},
    {"resolution", WORD_FILLER},
    {"review", WORD_FILLER},
    {"set", WORD_FILLER},
    {"shortly", WORD_FILLER},
    {"site", WORD_FILLER},
    {"soon", WORD_FILLER},
    {"specified", WORD_FILLER},
    {"stage", WORD_FILLER},
    {"still", WORD_FILLER},
    {"taken", WORD_FILLER},
    {"task", WORD_FILLER},
    {"tba", WORD_PUT_OFF},
    {"tbc", WORD_PUT_OFF},
    {"tbd", WORD_PUT_OFF},
    {"tbs", WORD_PUT_OFF},
    {"text", WORD_FILLER},
    {"the", WORD_FILLER},
    {"this", WORD_FILLER},
    {"time", WORD_FILLER},
    {"title", WORD_FILLER},
    {"to", WORD_FUTURE},
    {"today", WORD_FILLER},
    {"todo", WORD_PUT_OFF},
    {"tomorrow", WORD_FILLER},
    {"unassigned", WORD_LACKING},
    {"undecided", WORD_LACKING},
    {"undefined", WORD_LACKING},
    {"under", WORD_FILLER},
    {"undetermined", WORD_LACKING},
    {"unknown", WORD_LACKING},
    {"unnamed", WORD_LACKING},
    {"unspecified", WORD_LACKING},
    {"until", WORD_OCCASION},
    {"untitled", WORD_LACKING},
    {"update", WORD_FILLER},
    {"updated", WORD_FILLER},
    {"upon", WORD_OCCASION},
    {"week", WORD_FILLER},
    {"when", WORD_OCCASION},
    {"will", WORD_FUTURE},
    {"with", WORD_OCCASION},
    {"yet", WORD_FILLER},
};

enum { LONGEST_WORD = 16 };

/* Whether a character is part of a word. Beyond ASCII all are, except the punctuation and symbols
 * that are common there. */
static bool is_in_word(int32_t c)
{
    if (c < 0x80)
        return ascii_is_letter((char)c) || ascii_is_digit((char)c);
    return c >= 0xc0 && !(c >= 0x2000 && c <= 0x206f) && c != 0x2212 && c != 0x3000 && c != 0xfeff;
}

/* Takes from the front of `text` the characters that are in a word, or those that are not. */
static span take_run(span *text, bool in_word)
{
    size_t length = 0;
    while (length < text->length) {
        int32_t c = (unsigned char)text->bytes[length];
        size_t step = c < 0x80 ? 1 : text_decode(span_after(*text, length), &c);
        if (step && is_in_word(c) != in_word)
            break;
        length += step ? step : 1;
    }
    span run = {text->bytes, length};
    *text = span_after(*text, length);
    return run;
}

/* Takes a word and what follows it. `spelling` gets it in lower case, cut short if it is too long
 * to be known. Single letters that marks join, as in "T.B.C." and "n/a", are one word. */
static void take_word(span *text, char spelling[static LONGEST_WORD + 1])
{
    size_t length = 0;
    for (bool goes_on = true; goes_on;) {
        span word = take_run(text, true);
        for (size_t i = 0; i < word.length && length < LONGEST_WORD; i++)
            spelling[length++] = ascii_lower(word.bytes[i]);
        take_run(text, false);
        span rest = *text;
        goes_on = word.length == 1 && take_run(&rest, true).length == 1;
    }
    spelling[length] = '\0';
}

static int compare_with_word(const void *spelling, const void *word)
{
    return strcmp(spelling, ((const known_word *)word)->spelling);
}

static word_kind kind_of(const char *spelling)
{
    if (strspn(spelling, "x") == strlen(spelling) && strlen(spelling) >= 3)
        return WORD_LACKING;
    const known_word *found =
        bsearch(spelling, words, COUNT_OF(words), sizeof *words, compare_with_word);
    return found ? found->kind : WORD_OTHER;
}

/* Whether the text is one word between the two marks. */
static bool is_between(span text, char opening, char closing)
{
    text = span_trimmed(text);
    if (text.length < 3 || text.bytes[0] != opening || text.bytes[text.length - 1] != closing)
        return false;
    span inside = {text.bytes + 1, text.length - 2};
    return !memchr(inside.bytes, ' ', inside.length) && !memchr(inside.bytes, '>', inside.length);
}

/* Whether the text is words in one pair of square brackets, with no digit that could name a place.
 */
static bool is_bracketed(span text)
{
    text = span_trimmed(text);
    if (!span_take(&text, "[") || text.length < 2 || text.bytes[text.length - 1] != ']')
        return false;
    for (size_t i = 0; i + 1 < text.length; i++)
        if (ascii_is_digit(text.bytes[i]) || text.bytes[i] == ']')
            return false;
    return true;
}

/* What a template leaves to be filled in: "[Auditor name]", "{{owner}}", "<action>", "Lorem ipsum
 * dolor", or a spreadsheet's "#REF!". */
static bool is_template_slot(span text)
{
    char first[LONGEST_WORD + 1];
    if (is_bracketed(text) || is_between(text, '<', '>') || is_between(text, '#', '!') ||
        is_between(text, '#', '?'))
        return true;
    span opening = take_run(&text, false);
    take_word(&text, first);
    if (span_starts_with(opening, SPAN("{{")) || strcmp(first, "lorem") == 0)
        return true;
    return (span_is(opening, "[") || span_is(opening, "<")) &&
           (strcmp(first, "insert") == 0 || strcmp(first, "enter") == 0 ||
            strcmp(first, "your") == 0);
}

/* Whether `text` starts with a word such as "Ann", "Friday" or "2027", which may tell who or
 * when. */
static bool starts_with_name_or_number(span text)
{
    char first = span_first(text);
    char second = span_first(span_after(text, 1));
    return ascii_is_digit(first) || (first != ascii_lower(first) && second == ascii_lower(second));
}

static bool is_within_sentence(char c)
{
    return c != '.' && c != ';' && c != '\n';
}

bool text_is_placeholder(span text)
{
    span rest = text;
    take_run(&rest, false);
    bool is_lacking = rest.length == 0;
    bool is_put_off = false, may_name_someone = false;
    for (word_kind before = WORD_OTHER; rest.length;) {
        char spelling[LONGEST_WORD + 1];
        span from_word = rest;
        take_word(&rest, spelling);
        word_kind kind = kind_of(spelling);
        if (kind == WORD_OTHER && !(may_name_someone && starts_with_name_or_number(from_word)))
            return is_template_slot(text);
        /* In "TBC by the client", the rest of the sentence only says who will settle it. */
        if (is_put_off && (kind == WORD_OCCASION || kind == WORD_LACKING)) {
            rest = from_word;
            span_take_while(&rest, is_within_sentence);
            take_run(&rest, false);
        }
        is_put_off = kind == WORD_PUT_OFF || (kind == WORD_SETTLED && before == WORD_PROMISING);
        /* "Todo App" is a real name. */
        may_name_someone |= is_put_off && strcmp(spelling, "todo") != 0;
        is_lacking |=
            is_put_off || kind == WORD_LACKING || (kind == WORD_PROMISING && before == WORD_FUTURE);
        before = kind;
    }
    return is_lacking || is_template_slot(text);
}
