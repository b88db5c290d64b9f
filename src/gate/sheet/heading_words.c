#include "gate/sheet/heading_words.h"

#include "base/hash_map.h"
#include "base/pieces.h"
#include "base/text.h"
#include "gate/sheet/spelling.h"

#include <utf8proc.h>

enum { LONGEST_HEADING = 160, LONGEST_WORD = 32 };

/* Each row has a word and then its short forms, all in the singular. */
static const char *const short_forms[] = {
    "quantity qty qnty quant",
    "amount amt",
    "description desc descr",
    "number no nr num #",
    "percent pct percentage %",
    "estimate est estimated",
    "extended ext extension",
    "hour hr",
    "previous prev prior",
    "total tot",
    "predecessor pred",
    "id identifier",
    "budget budgeted",
    "complete completed",
    "plan planned",
    "baseline bl",
    "start starting",
    "end ending",
    "duration dur",
    "retainage retention",
    "schedule scheduled sched",
};

/* Joining words and empty words are dropped, but a joining word ends the search for the head. The
 * other three lists give the words of each word_sense. */
static const char joining_words[] = "of de del des du der di da van for";
static const char empty_words[] = "the and to a in on at la";
static const char neutral_words[] =
    "estimate plan current level rating score number overall item line fy";
static const char measure_words[] = "total date value";
static const char other_words[] =
    "percent variance var difference actual baseline previous remaining residual less excluding by "
    "per unit each spent paid late successor count lag type mode average avg min max float "
    "resource "
    "owner vendor supplier contractor company assigned phone parent name note comment day week "
    "month";

static size_t singular_length(char *word, size_t length)
{
    if (length > 4 && memcmp(word + length - 3, "ies", 3) == 0) {
        word[length - 3] = 'y';
        return length - 2;
    }
    return length - (length > 2 && word[length - 1] == 's' && !strchr("su", word[length - 2]));
}

static span in_full(span word)
{
    for (size_t i = 0; i < COUNT_OF(short_forms); i++) {
        span forms = span_of(short_forms[i]);
        span whole = span_take_until(&forms, ' ');
        if (span_holds(forms, word) && span_is_among(word, forms.bytes))
            return whole;
    }
    return word;
}

static uint8_t sense_of(span word)
{
    if (ascii_is_digit(word.bytes[0]))
        return SENSE_FIGURE;
    if (span_is_among(word, measure_words))
        return SENSE_MEASURE;
    if (span_is_among(word, other_words))
        return SENSE_OTHER;
    return span_is_among(word, neutral_words) || spelling_is_currency_code(word) ? SENSE_NEUTRAL
                                                                                 : SENSE_PLAIN;
}

/* The state of splitting a heading into words. */
typedef struct {
    heading_words result;
    char word[LONGEST_WORD];
    size_t length;
    bool is_head_settled; /* an "of" or a bracket has come after it */
    bool has_currency_sign;
} word_reader;

static void end_word(word_reader *in)
{
    heading_words *all = &in->result;
    span word = {in->word, in->length};
    in->length = 0;
    if (word.length == 0 || span_is_among(word, empty_words))
        return;
    if (span_is_among(word, joining_words)) {
        in->is_head_settled |= all->count > 0;
        return;
    }
    all->is_too_long |= all->count == MOST_HEADING_WORDS;
    if (all->is_too_long)
        return;
    word = in_full((span){in->word, singular_length(in->word, word.length)});
    all->hashes[all->count] = hash_map_hash(word);
    all->senses[all->count] = sense_of(word);
    if (!in->is_head_settled && all->senses[all->count] != SENSE_NEUTRAL &&
        all->senses[all->count] != SENSE_FIGURE)
        all->head = all->count;
    all->count++;
}

typedef enum { KIND_GAP, KIND_DIGIT, KIND_LOWER, KIND_UPPER, KIND_SIGN } character_kind;

static character_kind kind_of(int32_t c)
{
    utf8proc_category_t category = utf8proc_category(c);
    if (c == '%' || c == '#')
        return KIND_SIGN;
    if (category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_ND)
        return category == UTF8PROC_CATEGORY_LU ? KIND_UPPER : KIND_DIGIT;
    return category == UTF8PROC_CATEGORY_LL || category == UTF8PROC_CATEGORY_LO ? KIND_LOWER
                                                                                : KIND_GAP;
}

/* Adds a character to the word in hand, or starts another. A capital after a small letter starts
 * one, as in StartDate. */
static void take_character(word_reader *in, int32_t c, character_kind *before)
{
    character_kind kind = kind_of(c);
    if (kind == KIND_SIGN || (kind != *before && !(*before == KIND_UPPER && kind == KIND_LOWER)))
        end_word(in);
    in->has_currency_sign |= utf8proc_category(c) == UTF8PROC_CATEGORY_SC;
    in->is_head_settled |= (c == '(' || c == '[') && in->result.count > 0;
    if (kind != KIND_GAP && in->length + 4 <= LONGEST_WORD)
        in->length += (size_t)utf8proc_encode_char(utf8proc_tolower(c),
                                                   (utf8proc_uint8_t *)in->word + in->length);
    *before = kind;
}

/* Adds the word "price" if a currency sign goes with "unit", as in "Unit $" and "$/Unit". Elsewhere
 * the sign says nothing. */
static void take_currency_sign(word_reader *in)
{
    const heading_words *all = &in->result;
    if (all->count && all->count <= 2 &&
        all->hashes[all->count - 1] == hash_map_hash(SPAN("unit"))) {
        memcpy(in->word, "price", sizeof "price");
        in->length = strlen(in->word);
        end_word(in);
    }
}

heading_words heading_words_of(span text)
{
    int32_t characters[LONGEST_HEADING];
    utf8proc_ssize_t count =
        text.length > LONGEST_HEADING
            ? -1
            : utf8proc_decompose((const utf8proc_uint8_t *)text.bytes,
                                 (utf8proc_ssize_t)text.length, characters, LONGEST_HEADING,
                                 UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK);
    word_reader in = {.result.is_too_long = count < 0 || count > LONGEST_HEADING};
    character_kind before = KIND_GAP;
    for (utf8proc_ssize_t i = 0; i < count && !in.result.is_too_long; i++)
        take_character(&in, characters[i], &before);
    end_word(&in);
    if (in.has_currency_sign)
        take_currency_sign(&in);
    return in.result;
}

heading_words heading_words_joined(heading_words upper, heading_words lower)
{
    upper.is_too_long |= lower.is_too_long || upper.count + lower.count > MOST_HEADING_WORDS;
    if (upper.is_too_long || lower.count == 0)
        return upper;
    memcpy(upper.hashes + upper.count, lower.hashes, lower.count * sizeof *lower.hashes);
    memcpy(upper.senses + upper.count, lower.senses, lower.count);
    upper.head = (uint8_t)(upper.count + lower.head);
    upper.count += lower.count;
    return upper;
}

static bool has_word(const heading_words *words, uint32_t hash)
{
    for (size_t i = 0; i < words->count; i++)
        if (words->hashes[i] == hash)
            return true;
    return false;
}

/* What one word that the name lacks does to the fit. Beyond its sense, "per" adds nothing to a rate
 * or a unit price, and a "cost to date" is what was spent, which is another thing than a cost. */
static words_fit fit_of_extra(const heading_words *heading, const heading_words *name, size_t index)
{
    bool is_of_unit =
        has_word(name, hash_map_hash(SPAN("unit"))) || has_word(name, hash_map_hash(SPAN("rate")));
    if (heading->hashes[index] == hash_map_hash(SPAN("date")) && index > 0 &&
        (heading->hashes[index - 1] == hash_map_hash(SPAN("cost")) ||
         heading->hashes[index - 1] == hash_map_hash(SPAN("expense"))))
        return WORDS_OF_OTHER_THING;
    if (heading->senses[index] == SENSE_OTHER)
        return is_of_unit && heading->hashes[index] == hash_map_hash(SPAN("per"))
                   ? WORDS_WITH_NEUTRAL
                   : WORDS_OF_OTHER_THING;
    return heading->senses[index] == SENSE_PLAIN ? WORDS_WITH_MORE : WORDS_WITH_NEUTRAL;
}

words_fit heading_words_fit(const heading_words *heading, const heading_words *name)
{
    if (heading->is_too_long || name->is_too_long || name->count == 0)
        return WORDS_APART;
    for (size_t i = 0; i < name->count; i++)
        if (!has_word(heading, name->hashes[i]))
            return WORDS_APART;
    words_fit worst = WORDS_SAME;
    for (size_t i = 0; i < heading->count; i++) {
        words_fit own =
            has_word(name, heading->hashes[i]) ? WORDS_SAME : fit_of_extra(heading, name, i);
        worst = own > worst ? own : worst;
    }
    return worst;
}

bool heading_words_add_measure(const heading_words *heading, const heading_words *name)
{
    for (size_t i = 0; i < heading->count; i++)
        if (heading->senses[i] == SENSE_MEASURE && !has_word(name, heading->hashes[i]))
            return true;
    return false;
}

bool heading_words_share_head(const heading_words *heading, const heading_words *name)
{
    for (size_t i = heading->head; i < heading->count; i++)
        if (has_word(name, heading->hashes[i]) &&
            (i == heading->head || heading->senses[i] == SENSE_NEUTRAL))
            return true;
    return false;
}

static size_t next_in_label(const heading_words *words, size_t index)
{
    while (index < words->count && (words->senses[index] == SENSE_FIGURE ||
                                    words->hashes[index] == hash_map_hash(SPAN("percent"))))
        index++;
    return index;
}

bool heading_words_are_same_label(const heading_words *a, const heading_words *b)
{
    size_t i = next_in_label(a, 0);
    size_t j = next_in_label(b, 0);
    if (a->is_too_long || b->is_too_long || i == a->count)
        return false;
    for (; i < a->count && j < b->count && a->hashes[i] == b->hashes[j];
         j = next_in_label(b, j + 1))
        i = next_in_label(a, i + 1);
    return i == a->count && j == b->count;
}
