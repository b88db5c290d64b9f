#include "gate/readers/text_readers.h"

#include "base/limits.h"
#include "formats/decode.h"
#include "formats/json_reader.h"
#include "formats/reply_reader.h"
#include "formats/toml_reader.h"
#include "formats/yaml_reader.h"

/* Makes the UTF-8 form of `bytes` the text that the result's offsets point into. */
static bool decode(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    return decode_text(bytes, options.encoding, pool, &result->source.text, error);
}

/* The parsers of JSON and TOML check that it is UTF-8 as they go, which saves a pass. */
bool json_file_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    return (!options.encoding || decode(bytes, options, pool, result, error)) &&
           json_read(result->source.text, LIMIT_DEPTH, pool, &result->root, error);
}

bool toml_file_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    return (!options.encoding || decode(bytes, options, pool, result, error)) &&
           toml_read(result->source.text, pool, &result->root, error);
}

bool yaml_file_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    return decode(bytes, options, pool, result, error) &&
           yaml_read(options.errata, pool, result, error);
}

bool reply_file_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    return decode(bytes, options, pool, result, error) &&
           reply_read(result->source.text, options.errata, pool, result, error);
}
