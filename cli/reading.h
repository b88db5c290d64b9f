/* The flags that say how to read and judge a document, which several commands share. */
#pragma once

#include "gate/readers/flags.h"

/* clang-format off */
#define POLICY_OPTION \
    {"--policy", "POLICY", "a TOML file, or builtin:NAME (see `vetbox domains`)", .required = true}
#define BASELINE_OPTION \
    {"--baseline", "FILE", .help = "an earlier document, which rules see as baseline"}
#define BASELINE_PROJECT_OPTION \
    {"--baseline-project", "NAME", .help = "the baseline's project, in --baseline or else in DOC"}
#define REF_OPTION \
    {"--ref", "NAME=FILE", "a further document, which rules see as refs.NAME", .repeats = true}
#define AS_OF_OPTION \
    {"--as-of", "DATE", .help = "judge as of this date, in place of the policy's as_of"}
#define INPUT_FORMAT_OPTION \
    {"--input-format", "FORMAT", .choice = input_format_at}
#define ENCODING_OPTION \
    {"--encoding", "NAME", .help = "the text's encoding, as in windows-1252 or utf-16"}
#define PROJECT_OPTION \
    {"--project", "NAME", .help = "the one project to read, of an export of P6 with several"}
#define SHEET_OPTION \
    {"--sheet", "NAME", .help = "the sheet of a workbook that holds the table"}
#define COLUMN_OPTION \
    {"--column", "FIELD=HEADING", "the heading, or the letter, of a field's column", .repeats = true}
/* clang-format on */
