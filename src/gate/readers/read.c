#include "gate/readers/read.h"

#include "base/limits.h"
#include "formats/decode.h"
#include "formats/json_reader.h"
#include "formats/reply_reader.h"
#include "formats/toml_reader.h"
#include "formats/yaml_reader.h"
#include "gate/schedule/mspdi_reader.h"
#include "gate/schedule/xer_reader.h"

/* The readers of JSON and TOML check that it is UTF-8 themselves. */
static bool read_text(const input *in, const char *encoding, arena *pool, reading *result,
                      fault *error)
{
    bool checks_itself = in->format == FORMAT_JSON || in->format == FORMAT_TOML;
    span *text = &result->source.text;
    if ((encoding || !checks_itself) && !decode_text(*text, encoding, pool, text, error))
        return false;
    switch (in->format) {
    case FORMAT_JSON:
        return json_read(*text, LIMIT_DEPTH, pool, &result->root, error);
    case FORMAT_TOML:
        return toml_read(*text, pool, &result->root, error);
    case FORMAT_YAML:
        return yaml_read(*text, 0, pool, &result->root, error);
    case FORMAT_REPLY:
        return reply_read(*text, pool, result, error);
    default:
        return fault_set(error, "a %s file cannot be used here", input_format_name(in->format));
    }
}

bool read_input(const input *in, read_options options, arena *pool, reading *result, fault *error)
{
    *result = (reading){.source.text = input_bytes(in), .size = in->contents.length};
    if (in->unreadable)
        return fault_set(error, "%s", in->unreadable);
    if (in->format == FORMAT_XER)
        return xer_read(result->source.text, options, pool, result, error);
    if (in->format == FORMAT_MSPDI)
        return mspdi_read(result->source.text, options, pool, result, error);
    return read_text(in, options.encoding, pool, result, error);
}

bool read_tree(const input *in, arena *pool, value *root, fault *error)
{
    reading result;
    bool ok = read_input(in, (read_options){0}, pool, &result, error);
    *root = result.root;
    return ok;
}
