/* The backslash escapes of $'...'. */
#include "base/text.h"
#include "box/shell/parser.h"

/* Reads a number of at most that many digits. Returns -1 if there is no digit. */
static int64_t take_number(shell_parser *p, int base, int most_digits)
{
    int64_t number = -1;
    for (; most_digits && p->at < p->end; most_digits--, p->at++) {
        int digit = ascii_hex_value(*p->at);
        if (digit < 0 || digit >= base)
            break;
        number = (number < 0 ? 0 : number * base) + digit;
    }
    return number;
}

static bool decode_number(shell_parser *p, char letter, buffer *out)
{
    int64_t number = take_number(p, 16, letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
    if (number < 0)
        return false;
    if (letter == 'x' || !text_encode(out, number))
        buffer_add_byte(out, (char)number);
    return true;
}

/* Decodes the escape after a backslash. At least one byte must be left. */
static void decode_escape(shell_parser *p, buffer *out)
{
    static const char letters[] = "abeEfnrtv\\'\"?";
    static const char meanings[] = "\a\b\033\033\f\n\r\t\v\\'\"?";
    int64_t octal = take_number(p, 8, 3);
    if (octal >= 0) {
        buffer_add_byte(out, (char)octal);
        return;
    }
    char letter = *p->at++;
    const char *known = strchr(letters, letter);
    if (known)
        buffer_add_byte(out, meanings[known - letters]);
    else if (letter == 'c' && p->at < p->end)
        buffer_add_byte(out, (char)(*p->at++ & 0x1f));
    else if (!byte_is_one_of(letter, "xuU") || !decode_number(p, letter, out))
        buffer_printf(out, "\\%c", letter);
}

/* Returns the decoded text, or NULL when memory runs out. As in bash, a NUL ends the text. */
static const char *decode(shell_parser *p)
{
    buffer out = {0};
    while (p->at < p->end) {
        char byte = *p->at++;
        if (byte == '\\' && p->at < p->end)
            decode_escape(p, &out);
        else
            buffer_add_byte(&out, byte);
    }
    const char *text = out.failed ? NULL : arena_string(p->pool, buffer_span(&out));
    buffer_free(&out);
    return text;
}

bool parse_escaped_string(shell_parser *p, part_tail *tail)
{
    const char *start = p->at;
    for (; p->at < p->end && *p->at != '\''; p->at++)
        p->at += *p->at == '\\' && p->at + 1 < p->end;
    shell_parser inside = scan_nested(p, span_between(start, p->at));
    if (!scan_expect(p, "'"))
        return false;
    const char *text = decode(&inside);
    return text ? parse_add_part(p, tail, PART_QUOTED, span_of(text)) != NULL
                : fault_out_of_memory(p->error);
}
