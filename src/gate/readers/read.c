#include "gate/readers/read.h"

#include "gate/readers/readers.h"

bool read_input(const input *in, read_options options, arena *pool, reading *result, fault *error)
{
    const input_format *format = input_format_of(in);
    *result = (reading){
        .family = format->family, .source.text = input_bytes(in), .size = in->contents.length};
    if (in->unreadable)
        return fault_set(error, "%s", in->unreadable);
    if (input_format_has_lines(format) || (format->family == FAMILY_SHEET && !options.mapping))
        return fault_set(error, "a %s file cannot be used here", format->name);
    return format->read(input_bytes(in), options, pool, result, error);
}

bool read_tree(const input *in, errata_set *met, arena *pool, value *root, fault *error)
{
    reading result;
    bool ok = read_input(in, (read_options){.errata = met}, pool, &result, error);
    *root = result.root;
    return ok;
}
