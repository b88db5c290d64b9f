#include "model/selector.h"

#include "base/text.h"

typedef struct {
    const char *at;
    selector_step *steps;
    size_t count;
    arena *pool;
    fault *error;
} selector_reader;

static void add_step(selector_reader *in, step_kind kind, span key)
{
    in->steps[in->count++] = (selector_step){kind, key};
}

static bool read_quoted_key(selector_reader *in)
{
    const char *closer = in->at + 1;
    for (; *closer != '"'; closer += closer[0] == '\\' && closer[1] ? 2 : 1)
        if (!*closer)
            return fault_set(in->error, "a double quote is not closed");
    char *key = arena_alloc(in->pool, (size_t)(closer - in->at));
    if (!key)
        return fault_out_of_memory(in->error);
    size_t length = 0;
    for (in->at++; in->at < closer; in->at++) {
        in->at += in->at[0] == '\\' && (in->at[1] == '"' || in->at[1] == '\\');
        key[length++] = *in->at;
    }
    in->at++;
    add_step(in, STEP_MEMBER, (span){key, length});
    return true;
}

static bool read_key(selector_reader *in)
{
    if (*in->at == '"')
        return read_quoted_key(in);
    span key = {in->at, strcspn(in->at, ".[]")};
    if (key.length == 0)
        return fault_set(in->error, "a key is missing beside a dot or bracket");
    add_step(in, span_is(key, "*") ? STEP_EACH_MEMBER : STEP_MEMBER, key);
    in->at += key.length;
    return true;
}

static bool starts_with_brackets(const char *text)
{
    return text[0] == '[' && text[1] == ']';
}

static bool read_steps(selector_reader *in)
{
    if (*in->at && !starts_with_brackets(in->at) && !read_key(in))
        return false;
    while (*in->at) {
        if (starts_with_brackets(in->at)) {
            add_step(in, STEP_EACH_ITEM, (span){0});
            in->at += 2;
        } else if (*in->at++ != '.') {
            return fault_set(in->error, "write [] for each item of a list, a dot between keys, and "
                                        "double quotes around a key that holds a dot or bracket");
        } else if (!read_key(in)) {
            return false;
        }
    }
    return true;
}

static size_t most_steps(span text)
{
    size_t count = 1;
    for (size_t i = 0; i < text.length; i++)
        count += text.bytes[i] == '.' || text.bytes[i] == '[';
    return count;
}

bool selector_parse_scope(span text, arena *pool, selector *scope, fault *error)
{
    if (memchr(text.bytes, '\0', text.length))
        return fault_set(error, "it holds a NUL character");
    selector_reader in = {
        .at = arena_string(pool, text),
        .steps = arena_zeroed(pool, most_steps(text), sizeof(selector_step)),
        .pool = pool,
        .error = error,
    };
    const char *name = text.length ? arena_string(pool, span_of(text_show(text).text)) : "value";
    if (!in.at || !in.steps || !name)
        return fault_out_of_memory(error);
    if (!read_steps(&in))
        return false;
    *scope = (selector){in.steps, in.count, name};
    return true;
}

bool selector_parse_field(span text, arena *pool, selector *field, fault *error)
{
    if (!selector_parse_scope(text, pool, field, error))
        return false;
    for (size_t i = 0; i < field->count; i++)
        if (field->steps[i].kind != STEP_MEMBER)
            return fault_set(error, "[] and * belong in a scope; a field names one value");
    return true;
}

static bool needs_quotes(span key)
{
    for (size_t i = 0; i < key.length; i++)
        if (key.bytes[i] == '.' || key.bytes[i] == '[' || key.bytes[i] == ']')
            return true;
    return key.length == 0 || key.bytes[0] == '"' || span_is(key, "*");
}

static void add_quoted_key(buffer *out, span key)
{
    buffer_add_byte(out, '"');
    size_t start = 0;
    for (size_t i = 0; i < key.length; i++) {
        if (key.bytes[i] == '"' || key.bytes[i] == '\\') {
            text_add_escaped(out, (span){key.bytes + start, i - start});
            buffer_add_byte(out, '\\');
            start = i;
        }
    }
    text_add_escaped(out, (span){key.bytes + start, key.length - start});
    buffer_add_byte(out, '"');
}

static void add_key(buffer *out, span whole_key)
{
    span key = text_prefix(whole_key, LIMIT_SHOWN_KEY_CHARACTERS);
    if (needs_quotes(key))
        add_quoted_key(out, key);
    else
        text_add_escaped(out, key);
    if (key.length < whole_key.length)
        buffer_add(out, SPAN("..."));
}

const char unshown_key[] = "";

void trail_add_path(buffer *out, const trail *where)
{
    if (!where) {
        buffer_add_byte(out, '$');
        return;
    }
    trail_add_path(out, where->parent);
    if (where->key.bytes == unshown_key)
        return;
    if (where->key.bytes) {
        buffer_add_byte(out, '.');
        add_key(out, where->key);
    } else {
        buffer_add_byte(out, '[');
        buffer_add_count(out, where->index);
        buffer_add_byte(out, ']');
    }
}

void trail_add_scope(buffer *out, const trail *where)
{
    if (!where)
        return;
    trail_add_scope(out, where->parent);
    if (where->key.bytes && where->parent)
        buffer_add_byte(out, '.');
    if (where->key.bytes)
        add_key(out, where->key);
    else
        buffer_add(out, SPAN("[]"));
}

typedef struct {
    const selector_step *end;
    node_visitor visit;
    void *context;
} walk;

static bool walk_from(const walk *w, const selector_step *step, const value *node,
                      const trail *where)
{
    if (step == w->end)
        return w->visit(node, where, w->context);
    trail next = {.parent = where, .key = step->key, .holder = node};
    if (step->kind == STEP_MEMBER) {
        const value *member = value_get(node, step->key);
        return !member || walk_from(w, step + 1, member, &next);
    }
    bool is_list = step->kind == STEP_EACH_ITEM;
    if (!value_is(node, is_list ? VALUE_LIST : VALUE_OBJECT))
        return true;
    for (; next.index < value_length(node); next.index++) {
        if (!is_list)
            next.key = value_span(value_key_at(node, next.index));
        const value *child =
            is_list ? value_item_in_turn(node, next.index) : value_member_at(node, next.index);
        if (!walk_from(w, step + 1, child, &next))
            return false;
    }
    return true;
}

bool selector_walk_from(const selector *scope, const value *node, const trail *where,
                        node_visitor visit, void *context)
{
    if (scope->count == 0)
        return visit(node, where, context);
    walk w = {scope->steps + scope->count, visit, context};
    return walk_from(&w, scope->steps, node, where);
}

bool selector_walk(const selector *scope, const value *root, node_visitor visit, void *context)
{
    return selector_walk_from(scope, root, NULL, visit, context);
}
