#include "formats/toml_reader.h"

#include "base/limits.h"
#include "formats/toml_pending.h"
#include "formats/toml_scalar.h"

typedef pending *(*enter_step)(pending_set *unfrozen, pending *parent, const value *key);

static bool read_value(pending_set *unfrozen, size_t depth, value *result);

/* Skips blanks and a comment. A control character ends the comment, and whoever looks next refuses
 * it. */
static void skip_blanks_and_comment(scanner *in)
{
    toml_skip_blanks(in);
    if (*in->at == '#')
        while (!toml_is_control(*in->at))
            in->at++;
}

static void skip_empty_lines(scanner *in)
{
    do
        skip_blanks_and_comment(in);
    while (toml_take_newline(in));
}

/* Reads a dotted key. Returns the table that holds its last part, which it leaves in `key`. */
static pending *read_key_path(pending_set *unfrozen, pending *parent, enter_step enter, value *key)
{
    while (parent) {
        toml_skip_blanks(unfrozen->in);
        if (!toml_read_key(unfrozen->in, key))
            return NULL;
        toml_skip_blanks(unfrozen->in);
        if (!scanner_take(unfrozen->in, '.'))
            break;
        parent = enter(unfrozen, parent, key);
    }
    return parent;
}

static bool read_pair(pending_set *unfrozen, pending *section)
{
    value key;
    pending *parent = read_key_path(unfrozen, section, pending_enter_for_dotted_key, &key);
    if (!parent)
        return false;
    if (!scanner_take(unfrozen->in, '='))
        return scanner_expected(unfrozen->in, "'=' after the key", NULL);
    toml_skip_blanks(unfrozen->in);
    pending *member = pending_define_value(unfrozen, parent, &key);
    return member && read_value(unfrozen, member->depth, &member->contents);
}

static bool read_inline_members(pending_set *unfrozen, pending *members)
{
    scanner *in = unfrozen->in;
    do {
        const char *before = in->at - 1;
        toml_skip_blanks(in);
        if (*in->at == '}')
            return scanner_fail(in, before, "trailing comma before '}'; remove it");
        if (*in->at != '\n' && *in->at != '\r' && !read_pair(unfrozen, members))
            return false;
        toml_skip_blanks(in);
    } while (scanner_take(in, ','));
    return scanner_take(in, '}') ||
           scanner_expected(in, "',' or '}'", "a table in braces must stay on one line");
}

static bool read_inline_table(pending_set *unfrozen, size_t depth, value *result)
{
    pending *members = pending_new_table(unfrozen, depth);
    if (!members)
        return false;
    unfrozen->in->at++;
    toml_skip_blanks(unfrozen->in);
    return (scanner_take(unfrozen->in, '}') || read_inline_members(unfrozen, members)) &&
           pending_freeze(unfrozen, members, result);
}

static bool read_array(pending_set *unfrozen, size_t depth, value *result)
{
    scanner *in = unfrozen->in;
    if (depth > LIMIT_DEPTH)
        return scanner_fail_too_deep(in);
    *result = value_make(VALUE_LIST, NULL, 0, scanner_offset(in, in->at++));
    size_t mark = in->gathered.length;
    for (skip_empty_lines(in); !scanner_take(in, ']'); skip_empty_lines(in)) {
        value item;
        if (!read_value(unfrozen, depth + 1, &item))
            return false;
        scanner_gather(in, &item);
        skip_empty_lines(in);
        if (!scanner_take(in, ',') && *in->at != ']')
            return scanner_expected(in, "',' or ']'", NULL);
    }
    return scanner_close(in, result, mark);
}

static bool read_value(pending_set *unfrozen, size_t depth, value *result)
{
    switch (*unfrozen->in->at) {
    case '"':
    case '\'':
        return toml_read_string(unfrozen->in, result);
    case '[':
        return read_array(unfrozen, depth, result);
    case '{':
        return read_inline_table(unfrozen, depth, result);
    default:
        return toml_read_bare_value(unfrozen->in, result);
    }
}

static pending *read_header(pending_set *unfrozen, pending *root)
{
    scanner *in = unfrozen->in;
    size_t offset = scanner_offset(in, in->at++);
    bool is_list = scanner_take(in, '[');
    value key;
    pending *parent = read_key_path(unfrozen, root, pending_enter_for_header, &key);
    if (!parent)
        return NULL;
    if (!scanner_take(in, ']') || (is_list && !scanner_take(in, ']'))) {
        scanner_expected(in, "']' to close the header", NULL);
        return NULL;
    }
    return is_list ? pending_append_table(unfrozen, parent, &key, offset)
                   : pending_define_table(unfrozen, parent, &key, offset);
}

static bool read_document(pending_set *unfrozen, value *result)
{
    scanner *in = unfrozen->in;
    pending *root = pending_new_table(unfrozen, 1);
    pending *section = root;
    for (skip_empty_lines(in); section && in->at < in->end; skip_empty_lines(in)) {
        if (*in->at == '[')
            section = read_header(unfrozen, root);
        else if (!read_pair(unfrozen, section))
            return false;
        skip_blanks_and_comment(in);
        if (section && in->at < in->end && !toml_take_newline(in))
            return scanner_expected(in, "the end of the line", NULL);
    }
    return section && pending_freeze(unfrozen, root, result);
}

bool toml_read(span source, arena *pool, value *root, fault *error)
{
    scanner in;
    pending_set unfrozen = {.in = &in};
    bool ok = scanner_start(&in, source, pool, error) && read_document(&unfrozen, root);
    pending_set_free(&unfrozen);
    scanner_free(&in);
    return ok;
}
