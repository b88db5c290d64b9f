#include "gate/readers/text_readers.h"

#include "base/limits.h"
#include "formats/decode.h"
#include "formats/json_reader.h"
#include "formats/reply_reader.h"
#include "formats/toml_reader.h"
#include "formats/yaml_reader.h"
#include "gate/sheet/markdown_cells.h"
#include "gate/sheet/read.h"

/* Makes the UTF-8 form of `bytes` the text that the result's offsets point into. */
static bool decode(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    return decode_text(bytes, options.encoding, pool, &result->source.text, error);
}

/* JSON and TOML are decoded only if an encoding is given. Their parsers check for UTF-8 as they go,
 * which saves a pass. */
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
    reply_table table;
    if (!decode(bytes, options, pool, result, error) ||
        !reply_read(result->source.text, options.errata, pool, result, &table, error))
        return false;
    if (!table.lines.bytes)
        return true;
    if (!options.mapping)
        return fault_set(error, "a table cannot be used here");
    const workbook *book = markdown_cells_read(table, pool, error);
    return book && table_read(book, options, pool, result, error);
}
