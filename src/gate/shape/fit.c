/* Holds a document against a shape. Each fit_ function reports the misfits of one value, and
 * returns what the rules see in its place; see shape_fit(). */
#include "gate/shape/shape.h"

#include "formats/builder.h"
#include "gate/shape/near_keys.h"
#include "gate/shape/plain_values.h"
#include "model/equality.h"
#include "model/show.h"

#include <stdio.h>

/* The state of fitting one document. */
typedef struct {
    finding_stream *stream;
    buffer *message;
    tree_builder out;
    buffer work;
    size_t misfits, suggestion_tries;
} fitting;

/* An object, and for each field of its table the member that stands for it. */
typedef struct {
    const shape_table *table;
    const value *node;
    const trail *where;
    const value **members;
} filling;

static value fit_object(fitting *f, const shape_table *table, const value *node,
                        const trail *where);

/* Sends the message in hand as a finding. No waiver applies to it: rules cannot judge what does not
 * fit, so to waive a misfit would waive them all. */
static void send(fitting *f, shape_finding kind, const value *at, const trail *where)
{
    char id[sizeof SHAPE_ID_PREFIX + 12];
    snprintf(id, sizeof id, SHAPE_ID_PREFIX "-%03u", (unsigned)kind);
    finding_subject subject = {.rule_id = span_of(id),
                               .where = where,
                               .at = at,
                               .is_about_shape = kind != SHAPE_FITS && kind <= SHAPE_WRONG_VALUE};
    f->misfits += kind != SHAPE_FITS;
    stream_send(f->stream, &subject, kind == SHAPE_FITS ? OUTCOME_OK : OUTCOME_NOT_OK,
                buffer_span(f->message));
    buffer_clear(f->message);
}

static void add_name(fitting *f, const shape_field *field, const trail *where)
{
    buffer_printf(f->message, "%s%s", where->key.bytes ? "" : "an entry of ",
                  text_show(field->key).text);
}

/* Fits a value that should be plain. For a misfit it returns the value that was meant, or else
 * null. */
static value fit_plain(fitting *f, const shape_field *field, const value *node, const trail *where)
{
    shape_finding result = plain_judge(field, node);
    if (result == SHAPE_FITS)
        return *node;
    value meant = value_make(VALUE_NULL, NULL, 0, node->offset);
    add_name(f, field, where);
    if (result == SHAPE_SAYS_NOTHING) {
        buffer_printf(f->message, " is %s%s; write what it really is%s",
                      value_is_empty(node) ? "blank" : "the placeholder ",
                      value_is_empty(node) ? "" : value_show(node).text,
                      field->is_optional ? ", or if there is none, leave it out" : "");
    } else {
        buffer_printf(f->message, " is %s, but must be ", value_describe(node).text);
        plain_add_expected(f->message, field);
        if (plain_find_meant(field, node, &meant))
            buffer_printf(f->message, "; write %s", value_show(&meant).text);
        else
            meant = value_make(VALUE_NULL, NULL, 0, node->offset);
    }
    send(f, result, node, where);
    return meant;
}

static value fit_one(fitting *f, const shape_field *field, const value *node, const trail *where)
{
    return field->table && node->kind == VALUE_OBJECT ? fit_object(f, field->table, node, where)
                                                      : fit_plain(f, field, node, where);
}

static void report_repeats(fitting *f, const shape_field *field, const value *list,
                           const trail *where)
{
    value_map seen;
    f->out.failed |= !value_map_init(&seen, f->out.pool, value_length(list));
    for (size_t i = 0; !f->out.failed && i < value_length(list); i++) {
        const value *item = value_item(list, i);
        const void **slot = value_map_slot(&seen, item, &f->work);
        f->out.failed |= !slot;
        if (slot && *slot && !value_is_empty(item)) {
            buffer_printf(f->message, "%s has %s twice; give it once", text_show(field->key).text,
                          value_show(item).text);
            send(f, SHAPE_REPEATS, item, &(trail){where, .index = i});
        }
        if (slot)
            *slot = item;
    }
}

static value fit_list(fitting *f, const shape_field *field, const value *node, const trail *where)
{
    if (node->kind != VALUE_LIST || (field->is_nonempty && value_length(node) == 0)) {
        bool is_list = node->kind == VALUE_LIST;
        buffer_printf(f->message, "%s is %s, but must be a list%s", text_show(field->key).text,
                      is_list ? "empty" : value_describe(node).text,
                      is_list ? " with at least one entry" : ", in square brackets");
        send(f, SHAPE_WRONG_VALUE, node, where);
        return value_make(VALUE_NULL, NULL, 0, node->offset);
    }
    size_t mark = builder_open(&f->out);
    for (size_t i = 0; i < value_length(node) && !f->stream->is_full; i++) {
        value item = fit_one(f, field, value_item(node, i), &(trail){where, .index = i});
        f->out.offset = item.offset;
        if (item.kind == VALUE_NULL && field->table)
            item = builder_close_object(&f->out, builder_open(&f->out));
        builder_add(&f->out, item);
    }
    f->out.offset = node->offset;
    value list = builder_close_list(&f->out, mark);
    if (field->is_unique && list.kind == VALUE_LIST)
        report_repeats(f, field, &list, where);
    return list;
}

/* The field that has exactly the key of the member at `index`, or NULL. */
static const shape_field *field_at(const filling *object, size_t index)
{
    return hash_map_get(&object->table->by_key, value_span(value_key_at(object->node, index)));
}

static const value **slot_of(const filling *object, const shape_field *field)
{
    return &object->members[field - object->table->fields];
}

/* Whether a member whose key is so near to the field's may be taken for it. A list or an object
 * under a key that is only spelt alike must suit the field. Under a key that only shares a word, as
 * estimate_date does with date, a plain value must fit too. */
static bool could_hold(const shape_field *field, const value *member, nearness near)
{
    if (near == NEAR_BY_NAME || (near == NEAR_BY_SPELLING && !value_is_container(member)))
        return true;
    if (member->kind == VALUE_LIST || field->is_list)
        return field->is_list && member->kind == VALUE_LIST;
    return member->kind == VALUE_OBJECT ? field->table != NULL
                                        : plain_judge(field, member) == SHAPE_FITS;
}

/* The first field whose nearness to the key at `index` is `wanted`. Unless `may_be_taken`, it must
 * have no member yet. */
static const shape_field *find_near(fitting *f, const filling *object, size_t index,
                                    nearness wanted, bool may_be_taken)
{
    span key = value_span(value_key_at(object->node, index));
    const shape_field *field = object->table->fields;
    for (; field < object->table->fields + object->table->count; field++)
        if ((may_be_taken || !*slot_of(object, field)) &&
            f->suggestion_tries++ < LIMIT_SUGGESTION_TRIES && key_nearness(key, field) == wanted &&
            could_hold(field, value_member_at(object->node, index), wanted))
            return field;
    return NULL;
}

static const shape_field *field_taken_by(const filling *object, const value *member)
{
    for (size_t i = 0; i < object->table->count; i++)
        if (object->members[i] == member)
            return &object->table->fields[i];
    return NULL;
}

/* Whether another unknown key shares a word with the field too. Of labor_rate and material_rate,
 * neither is taken for rate. */
static bool has_rival(fitting *f, const filling *object, size_t index, const shape_field *field)
{
    for (size_t i = 0; i < value_length(object->node); i++)
        if (i != index && !field_at(object, i) &&
            !field_taken_by(object, value_member_at(object->node, i)) &&
            f->suggestion_tries++ < LIMIT_SUGGESTION_TRIES &&
            key_nearness(value_span(value_key_at(object->node, i)), field) == NEAR_BY_WORD &&
            could_hold(field, value_member_at(object->node, i), NEAR_BY_WORD))
            return true;
    return false;
}

/* Gives each unknown key the field that it was meant for, if any. The surest matches are made
 * first, so that a loose one cannot take their field. */
static void match_unknown_keys(fitting *f, const filling *object)
{
    for (nearness wanted = 0; wanted < NEAR_NOT; wanted++) {
        for (size_t i = 0; i < value_length(object->node); i++) {
            const value *member = value_member_at(object->node, i);
            if (f->suggestion_tries >= LIMIT_SUGGESTION_TRIES)
                return;
            if (field_at(object, i) || field_taken_by(object, member))
                continue;
            const shape_field *field = find_near(f, object, i, wanted, false);
            if (field && !(wanted == NEAR_BY_WORD && has_rival(f, object, i, field)))
                *slot_of(object, field) = member;
        }
    }
}

static void add_known_keys(fitting *f, const shape_table *table)
{
    enum { MOST_LISTED = 24 };
    buffer_add_string(f->message, "move what it holds to a known key: ");
    for (size_t i = 0; i < table->count && i < MOST_LISTED; i++)
        buffer_printf(f->message, "%s%s", i ? ", " : "", text_show(table->fields[i].key).text);
    if (table->count > MOST_LISTED)
        buffer_printf(f->message, " and %zu more", table->count - MOST_LISTED);
}

/* Reports an unknown key with advice, and returns the field that it was meant for, or NULL. */
static const shape_field *report_unknown_key(fitting *f, const filling *object, const trail *where)
{
    const value *member = value_member_at(object->node, where->index);
    const shape_field *meant = field_taken_by(object, member);
    const shape_field *twin = NULL;
    for (nearness wanted = 0; !meant && !twin && wanted < NEAR_BY_WORD; wanted++)
        twin = find_near(f, object, where->index, wanted, true);
    buffer_printf(f->message, "the key %s is unknown; ", text_quote(where->key).text);
    if (meant)
        buffer_printf(f->message, "rename it to %s", text_quote(meant->key).text);
    else if (twin)
        buffer_printf(f->message, "give only %s", text_quote(twin->key).text);
    else
        add_known_keys(f, object->table);
    send(f, SHAPE_UNKNOWN_KEY, member, where);
    return meant;
}

static void fit_member(fitting *f, const filling *object, size_t index)
{
    const value *member = value_member_at(object->node, index);
    trail where = {object->where, value_span(value_key_at(object->node, index)), .index = index};
    const shape_field *field = field_at(object, index);
    field = field ? field : report_unknown_key(f, object, &where);
    if (!field || member->kind == VALUE_NULL)
        return;
    value fitted = (field->is_list ? fit_list : fit_one)(f, field, member, &where);
    if (fitted.kind != VALUE_NULL || field->is_optional)
        builder_put(&f->out, field->key, fitted.kind == VALUE_NULL ? *member : fitted);
}

static void report_missing(fitting *f, const filling *object, const shape_field *field)
{
    const value *member = *slot_of(object, field);
    if (field->is_optional || !value_is_absent_or_null(member))
        return;
    buffer_printf(f->message, "%s is %s; give ", text_show(field->key).text,
                  member ? "null" : "missing");
    if (field->is_list)
        buffer_add_string(f->message, field->is_nonempty ? "a list" : "a list, or [] for none");
    else
        plain_add_expected(f->message, field);
    send(f, SHAPE_MISSING_KEY, member ? member : object->node, object->where);
}

static value fit_object(fitting *f, const shape_table *table, const value *node, const trail *where)
{
    const value *members[LIMIT_SHAPE_FIELDS];
    filling object = {table, node, where, members};
    memset((void *)members, 0, table->count * sizeof *members);
    bool has_unknown_key = false;
    for (size_t i = 0; i < value_length(node); i++) {
        const shape_field *field = field_at(&object, i);
        has_unknown_key |= !field;
        if (field)
            *slot_of(&object, field) = value_member_at(node, i);
    }
    if (has_unknown_key)
        match_unknown_keys(f, &object);
    for (size_t i = 0; i < table->count; i++)
        report_missing(f, &object, &table->fields[i]);
    size_t mark = builder_open(&f->out);
    for (size_t i = 0; i < value_length(node) && !f->stream->is_full; i++)
        fit_member(f, &object, i);
    f->out.offset = node->offset;
    return builder_close_object(&f->out, mark);
}

bool shape_fit(const shape_table *document, const value *root, finding_stream *stream, arena *pool,
               value *fitted, bool *fits)
{
    fitting f = {stream, &stream->message, .out = {.pool = pool, .offset = root->offset}};
    if (root->kind == VALUE_OBJECT) {
        *fitted = fit_object(&f, document, root, NULL);
    } else {
        buffer_printf(f.message, "the document is %s, but must be an object",
                      value_describe(root).text);
        send(&f, SHAPE_WRONG_VALUE, root, NULL);
        *fitted = builder_close_object(&f.out, builder_open(&f.out));
    }
    *fits = f.misfits == 0;
    if (*fits) {
        buffer_add_string(f.message, "the document has the policy's shape");
        send(&f, SHAPE_FITS, root, NULL);
    }
    f.out.failed |= f.work.failed;
    buffer_free(&f.work);
    fault error;
    return builder_finish(&f.out, &error);
}
