/* Reads values as people write them in cells, such as 1.234,50 € or 8 Mar 27. There is a file each
 * for numbers, for dates, and for words and lists. */
#pragma once

#include "formats/builder.h"
#include "gate/sheet/mapping.h"
#include "model/errata.h"

/* Reads text under one reading, and adds the value as a document spells it. Returns false if the
 * text does not fit the reading, and `out` then holds nothing of use. */
typedef bool (*spelling_reader)(span text, stated_reading reading, buffer *out);

bool spelling_read_number(span text, stated_reading reading, buffer *out);
bool spelling_read_date(span text, stated_reading reading, buffer *out);

/* Whether a date starts with the name of a weekday that is not English. */
bool spelling_has_foreign_weekday(span text);

/* Whether `text` fits under either reading. `scratch` is cleared first. */
static inline bool spelling_fits(spelling_reader read, span text, buffer *scratch)
{
    buffer_clear(scratch);
    return read(text, READING_FIRST, scratch) || read(text, READING_SECOND, scratch);
}

/* The sign or code of the currency in a number, which is empty if it has none. */
span spelling_currency(span number);

/* Whether the word is a code such as USD, in any case. */
bool spelling_is_currency_code(span word);

/* Whether the text is only hyphens or dashes, which stand for nothing. */
bool spelling_is_dash(span text);

/* Whether one of the ASCII words of `text` is among `words`, whatever its case. */
bool spelling_has_word(span text, const char *words);
bool spelling_speaks_of_total(span text);

bool spelling_read_flag(span text, bool *flag);

/* Reads entries that are parted by commas, semicolons, bars or line ends. As links they may be
 * written as schedulers do, as in A1020SS+2d or 3CC+2 días. Returns false for a lag that cannot be
 * read. */
bool spelling_read_list(span text, bool as_links, errata_set *met, tree_builder *out, value *list);
