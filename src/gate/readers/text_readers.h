/* The parsers of src/formats as rows of the table of readers, which takes bytes in any encoding. */
#pragma once

#include "model/reading.h"

bool json_file_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
bool toml_file_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
bool yaml_file_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
bool reply_file_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
