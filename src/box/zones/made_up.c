#include "box/zones/made_up.h"

static const char *add(made_up_files *files, const char *name, buffer *contents, bool is_program)
{
    made_up_file file = {
        .path = name[0] == '/' ? name : arena_printf(files->pool, "%s/%s", files->folder, name),
        .contents = {arena_string(files->pool, buffer_span(contents)), contents->length},
        .is_program = is_program,
    };
    if (file.path && file.contents.bytes)
        buffer_add(&files->each, (span){(const char *)&file, sizeof file});
    files->failed |= !file.path || !file.contents.bytes || contents->failed || files->each.failed;
    buffer_clear(contents);
    return file.path ? file.path : "";
}

const char *made_up_add(made_up_files *files, const char *name, buffer *contents)
{
    return add(files, name, contents, false);
}

const char *made_up_add_program(made_up_files *files, const char *name, buffer *contents)
{
    return add(files, name, contents, true);
}
