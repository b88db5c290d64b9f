/* TOML's strings, numbers, dates and booleans. */
#pragma once

#include "formats/scanner.h"

/* Reads one part of a dotted key: bare, or a string on one line. */
bool toml_read_key(scanner *in, value *key);

/* Reads any of the four kinds of string. The scanner stands at the opening quote. */
bool toml_read_string(scanner *in, value *result);

/* Reads a value without quotes. Numbers are respelt in JSON's syntax, and dates and times become
 * ISO 8601 text. */
bool toml_read_bare_value(scanner *in, value *result);

static inline bool toml_is_control(char byte)
{
    return ((unsigned char)byte < ' ' && byte != '\t') || byte == 0x7f;
}

static inline void toml_skip_blanks(scanner *in)
{
    in->at += strspn(in->at, " \t");
}

static inline bool toml_take_newline(scanner *in)
{
    return scanner_take(in, '\n') || scanner_take_word(in, "\r\n");
}
