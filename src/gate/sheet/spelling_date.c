/* Reads dates and times as people write them in cells, and spells them as ISO 8601 does. */
#include "gate/sheet/spelling.h"

#include "base/civil.h"
#include "base/pieces.h"

/* The months in English, German, French, Spanish, Italian, Portuguese and Dutch. A name may be cut
 * short to three letters or more, where that leaves no doubt. */
static const char *const month_names[12] = {
    "january januar j\u00e4nner janvier enero gennaio janeiro januari",
    "february februar f\u00e9vrier febrero febbraio fevereiro februari",
    "march m\u00e4rz mrz mars marzo mar\u00e7o maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august ao\u00fbt agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember d\u00e9cembre diciembre dicembre dezembro",
};

static const char weekday_names[] = "monday tuesday wednesday thursday friday saturday sunday";

/* The weekdays in those other languages, in which two letters may stand for one. */
static const char foreign_weekdays[] =
    "montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi "
    "vendredi "
    "samedi dimanche lunes martes mi\u00e9rcoles miercoles jueves viernes s\u00e1bado sabado "
    "domingo "
    "luned\u00ec marted\u00ec mercoled\u00ec gioved\u00ec venerd\u00ec sabato domenica segunda "
    "ter\u00e7a quarta quinta sexta maandag dinsdag woensdag donderdag vrijdag zaterdag zondag";

/* A day, a month or a year, before it is known which. */
typedef struct {
    int64_t number;
    size_t digits; /* 0 for the name of a month */
} date_part;

static bool is_in_word(char c)
{
    return ascii_is_letter(c) || (unsigned char)c >= 0xc3;
}

static span take_word(span *text)
{
    const char *start = text->bytes;
    while (is_in_word(span_first(*text)) && span_first(*text) != '\xe2')
        *text = span_after(*text, text_prefix(*text, 1).length);
    return span_between(start, text->bytes);
}

static bool begins_one_of(span word, const char *names, size_t least)
{
    for (span rest = span_of(names); word.length >= least && rest.length;) {
        span name = span_take_until(&rest, ' ');
        if (name.length >= word.length &&
            span_equals_ignoring_case(word, (span){name.bytes, word.length}))
            return true;
    }
    return false;
}

/* The month, from 1, whose name starts with `word`. It is 0 if there is none, and -1 for
 * several. */
static int64_t month_called(span word)
{
    int64_t found = 0;
    for (int64_t month = 1; month <= 12; month++)
        if (begins_one_of(word, month_names[month - 1], 3))
            found = found ? -1 : month;
    return found;
}

static bool is_between_parts(char c)
{
    return c == ' ' || c == '-' || c == '/' || c == '.' || c == ',';
}

static void take_gap(span *text)
{
    do
        span_take_while(text, is_between_parts);
    while (span_take(text, "\u00a0") || span_take(text, "\u202f") || span_take(text, "de ") ||
           span_take(text, "of "));
}

static bool take_part(span *text, date_part *part)
{
    take_gap(text);
    if (!ascii_is_digit(span_first(*text))) {
        *part = (date_part){month_called(take_word(text)), 0};
        return part->number > 0;
    }
    size_t before = text->length;
    bool ok = span_take_number(text, &part->number);
    part->digits = before - text->length;
    span rest = *text;
    if (span_is_among(take_word(&rest), "st nd rd th er"))
        *text = rest;
    return ok;
}

/* The year that a part stands for, or 0. Two digits are a year from 1969 to 2068, as in POSIX. */
static int64_t year_of(date_part part)
{
    if (part.digits == 2)
        return part.number + (part.number < 69 ? 2000 : 1900);
    return part.digits == 4 ? part.number : 0;
}

static bool take_date(span *text, stated_reading stated, civil_date *date)
{
    date_part parts[3];
    if (!take_part(text, &parts[0]))
        return false;
    int64_t first = parts[0].number;
    *date = (civil_date){first / 10000, first / 100 % 100, first % 100};
    if (parts[0].digits == 8)
        return true;
    if (!take_part(text, &parts[1]) || !take_part(text, &parts[2]))
        return false;
    bool is_year_first = parts[0].digits == 4;
    bool is_month_first =
        !is_year_first && parts[1].digits && (!parts[0].digits || stated == READING_SECOND);
    date_part day = parts[is_year_first ? 2 : is_month_first];
    date_part month = parts[!is_month_first];
    *date = (civil_date){year_of(parts[is_year_first ? 0 : 2]), month.number, day.number};
    return day.digits >= 1 && day.digits <= 2 && month.digits <= 2;
}

static bool take_time(span *text, int64_t *seconds)
{
    int64_t hour;
    int64_t minute;
    int64_t second = 0;
    if (!span_take_number(text, &hour) || !span_take(text, ":") ||
        !span_take_number(text, &minute) ||
        (span_take(text, ":") && !span_take_number(text, &second)))
        return false;
    if (span_take(text, "."))
        span_take_while(text, ascii_is_digit);
    span rest = *text;
    take_gap(&rest);
    span half = take_word(&rest);
    bool is_afternoon = span_equals_ignoring_case(half, SPAN("pm"));
    if (is_afternoon || span_equals_ignoring_case(half, SPAN("am"))) {
        hour = hour >= 1 && hour <= 12 ? hour % 12 + (is_afternoon ? 12 : 0) : 24;
        *text = rest;
    }
    *seconds = hour * 3600 + minute * 60 + second;
    return hour < 24 && minute < 60 && second < 60;
}

/* Takes a weekday that is not English, if a whole date follows it. "mar" is Tuesday in some
 * languages, but it is March if only a day and a year follow. */
static bool take_foreign_weekday(span *text)
{
    span rest = *text;
    span word = take_word(&rest);
    span_take(&rest, "-feira");
    span after = rest;
    date_part part;
    if (!begins_one_of(word, foreign_weekdays, 2) || begins_one_of(word, weekday_names, 3) ||
        !take_part(&after, &part) || !take_part(&after, &part) || !take_part(&after, &part) ||
        span_first(after) == ':')
        return false;
    *text = rest;
    return true;
}

bool spelling_has_foreign_weekday(span text)
{
    return take_foreign_weekday(&text);
}

static void skip_weekday(span *text)
{
    span rest = *text;
    if (begins_one_of(take_word(&rest), weekday_names, 3))
        *text = rest;
    else
        take_foreign_weekday(text);
}

static bool is_gap_before_time(char c)
{
    return c == ' ' || c == ',' || c == 'T';
}

bool spelling_read_date(span text, stated_reading stated, buffer *out)
{
    moment iso = moment_parse(text);
    if (iso.is_valid && iso.has_zone) {
        buffer_add(out, text);
        return true;
    }
    civil_date date;
    int64_t seconds = 0;
    skip_weekday(&text);
    if (!take_date(&text, stated, &date) || date.year < 1000 ||
        !date_exists(date.year, date.month, date.day))
        return false;
    span_take_while(&text, is_gap_before_time);
    if (ascii_is_digit(span_first(text)) && !take_time(&text, &seconds))
        return false;
    if (seconds)
        civil_add_time(out, civil_day_number(date) * SECONDS_PER_DAY + seconds);
    else
        civil_add_date(out, civil_day_number(date));
    /* P6 marks an actual date with an A, and a constrained one with a star. */
    return span_is_among(span_trimmed(text), " A *");
}
