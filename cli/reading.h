/* The flags that say how to read a document, which several commands share. */
#pragma once

#include "gate/readers/flags.h"

/* clang-format off */
#define INPUT_FORMAT_OPTION \
    {"--input-format", "FORMAT", .choice = input_format_at}
#define ENCODING_OPTION \
    {"--encoding", "NAME", .help = "the text's encoding, as in windows-1252 or utf-16"}
#define PROJECT_OPTION \
    {"--project", "NAME", .help = "the one project to read, of an XER file with several"}
/* clang-format on */
