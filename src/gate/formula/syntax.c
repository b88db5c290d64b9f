#include "gate/formula/syntax.h"

#include "base/pieces.h"
#include "gate/formula/digits.h"

/* How tightly operators bind, from the loosest. A sign binds more tightly than a power, so -2^2 is
 * 4. */
typedef enum {
    RANK_UNION,
    RANK_COMPARISON,
    RANK_JOIN,
    RANK_SUM,
    RANK_PRODUCT,
    RANK_POWER,
    RANK_SIGN,
    RANK_INTERSECTION,
    RANK_RANGE,
    RANK_NONE,
} operator_rank;

static const struct {
    const char *spelling;
    operator_rank rank;
} operators[] = {
    [OPERATOR_NONE] = {"", RANK_NONE},
    [OPERATOR_NOT_EQUAL] = {"<>", RANK_COMPARISON},
    [OPERATOR_AT_MOST] = {"<=", RANK_COMPARISON},
    [OPERATOR_AT_LEAST] = {">=", RANK_COMPARISON},
    [OPERATOR_EQUAL] = {"=", RANK_COMPARISON},
    [OPERATOR_LESS] = {"<", RANK_COMPARISON},
    [OPERATOR_MORE] = {">", RANK_COMPARISON},
    [OPERATOR_JOIN] = {"&", RANK_JOIN},
    [OPERATOR_ADD] = {"+", RANK_SUM},
    [OPERATOR_SUBTRACT] = {"-", RANK_SUM},
    [OPERATOR_MULTIPLY] = {"*", RANK_PRODUCT},
    [OPERATOR_DIVIDE] = {"/", RANK_PRODUCT},
    [OPERATOR_POWER] = {"^", RANK_POWER},
    [OPERATOR_UNION] = {",", RANK_UNION},
    [OPERATOR_INTERSECT] = {"", RANK_INTERSECTION},
    [OPERATOR_RANGE] = {":", RANK_RANGE},
};

static formula_node *take_expression(formula_parser *in, operator_rank loosest);

static void *refuse(formula_parser *in, doubt_kind limit)
{
    in->refusal = limit;
    return NULL;
}

void *parser_allocate(formula_parser *in, size_t size)
{
    in->bytes += size;
    if (in->bytes > LIMIT_FORMULA_SCRATCH_BYTES)
        return refuse(in, DOUBT_TOO_LARGE);
    void *block = arena_alloc(in->pool, size);
    in->lacks_memory |= !block;
    return block;
}

formula_node *parser_new_node(formula_parser *in, node_kind kind)
{
    formula_node *made = parser_allocate(in, sizeof *made);
    if (made)
        *made = (formula_node){.kind = kind, .sheet = in->sheet};
    return made;
}

formula_node *parser_new_value(formula_parser *in, operand constant)
{
    formula_node *made = parser_new_node(in, NODE_VALUE);
    if (made)
        made->value = constant;
    return made;
}

/* Counts a new child of `parent`. Returns false if the child is NULL, or makes the tree too
 * high. */
static bool adopt(formula_parser *in, formula_node *parent, const formula_node *child)
{
    if (!child)
        return false;
    parent->count++;
    parent->height = child->height < parent->height ? parent->height : child->height + 1;
    return parent->height < LIMIT_FORMULA_DEPTH || refuse(in, DOUBT_TOO_DEEP);
}

static formula_node *wrap(formula_parser *in, node_kind kind, formula_node *child)
{
    formula_node *made = child ? parser_new_node(in, kind) : NULL;
    if (!made || !adopt(in, made, child))
        return NULL;
    made->first = child;
    return made;
}

static bool take(formula_parser *in, const char *mark)
{
    span rest = in->rest;
    span_take_while(&rest, ascii_is_space);
    bool found = span_take(&rest, mark);
    in->rest = found ? rest : in->rest;
    return found;
}

bool parser_take_quoted(formula_parser *in, char mark, span *text)
{
    size_t end = 0;
    size_t doubled = 0;
    for (const char *bytes = in->rest.bytes; end < in->rest.length; end++) {
        if (bytes[end] == mark && (end + 1 == in->rest.length || bytes[end + 1] != mark))
            break;
        doubled += bytes[end] == mark;
        end += bytes[end] == mark;
    }
    char *copy = end < in->rest.length ? parser_allocate(in, end - doubled + 1) : NULL;
    if (!copy)
        return false;
    *text = (span){copy, end - doubled};
    for (size_t i = 0; i < end; i += in->rest.bytes[i] == mark ? 2 : 1)
        *copy++ = in->rest.bytes[i];
    in->rest = span_after(in->rest, end + 1);
    return true;
}

static bool is_flag(span name, operand *flag)
{
    *flag = operand_of_flag(span_equals_ignoring_case(name, SPAN("TRUE")));
    return flag->number != 0 || span_equals_ignoring_case(name, SPAN("FALSE"));
}

/* Takes a number, text or an error. */
static bool take_constant(formula_parser *in, operand *constant)
{
    span text;
    double number;
    if (span_take(&in->rest, "\"")) {
        bool is_closed = parser_take_quoted(in, '"', &text);
        *constant = operand_of_text(is_closed ? text : SPAN(""));
        return is_closed;
    }
    if (span_first(in->rest) == '#')
        return operand_take_error(&in->rest, constant) > 0;
    bool is_number = digits_take_number(&in->rest, &number);
    *constant = operand_of_number(number);
    return is_number;
}

static bool take_array_item(formula_parser *in, operand *item)
{
    bool is_negative = !take(in, "+") && take(in, "-");
    span_take_while(&in->rest, ascii_is_space);
    if (ascii_is_letter(span_first(in->rest)))
        return is_flag(span_take_while(&in->rest, ascii_is_letter), item);
    bool ok = take_constant(in, item);
    if (ok && is_negative && item->kind == OPERAND_NUMBER)
        *item = operand_of_number(-item->number);
    return ok;
}

/* Takes the rest of {1,2;3,4}, and gathers its items in the parser's `key`. */
static bool take_array_items(formula_parser *in, extent *size)
{
    buffer_clear(&in->key);
    do {
        uint32_t columns = 0;
        do {
            operand item;
            if (!take_array_item(in, &item))
                return false;
            buffer_add(&in->key, (span){(const char *)&item, sizeof item});
            columns++;
        } while (take(in, ","));
        if (size->rows++ && columns != size->columns)
            return false;
        size->columns = columns;
    } while (take(in, ";"));
    size->kept_rows = size->rows;
    in->lacks_memory |= in->key.failed;
    return take(in, "}") && !in->key.failed;
}

static formula_node *take_array(formula_parser *in)
{
    extent size = {0};
    matrix *made =
        take_array_items(in, &size) ? parser_allocate(in, sizeof *made + in->key.length) : NULL;
    if (!made)
        return NULL;
    made->size = size;
    memcpy(made->items, in->key.bytes, in->key.length);
    return parser_new_value(in, (operand){.matrix = made, .kind = OPERAND_MATRIX});
}

static formula_node *take_arguments(formula_parser *in, formula_node *call)
{
    if (take(in, ")"))
        return call;
    formula_node **last = &call->first;
    do {
        char next = span_first(span_trimmed(in->rest));
        *last = next == ',' || next == ')' ? parser_new_node(in, NODE_OMITTED)
                                           : take_expression(in, RANK_COMPARISON);
        if (!adopt(in, call, *last))
            return NULL;
        last = &(*last)->next;
    } while (take(in, ","));
    return take(in, ")") ? call : NULL;
}

static formula_node *take_named(formula_parser *in)
{
    span name = span_take_while(&in->rest, address_is_name_byte);
    bool is_call = span_take(&in->rest, "(");
    operand flag;
    if (!is_call && is_flag(name, &flag))
        return parser_new_value(in, flag);
    formula_node *made = is_call ? NULL : parser_find_table(in, name);
    if (made || name.length == 0)
        return made;
    made = parser_new_node(in, is_call ? NODE_CALL : NODE_NAME);
    if (made)
        made->name = name;
    return made && is_call ? take_arguments(in, made) : made;
}

static formula_node *take_primary(formula_parser *in)
{
    span_take_while(&in->rest, ascii_is_space);
    char first = span_first(in->rest);
    operand constant;
    if (span_take(&in->rest, "(")) {
        formula_node *inside = take_expression(in, RANK_UNION);
        return take(in, ")") ? wrap(in, NODE_BRACKETS, inside) : NULL;
    }
    if (span_take(&in->rest, "{"))
        return take_array(in);
    if (parser_is_at_reference(in))
        return parser_take_reference(in);
    if (first == '"' || first == '#' || first == '.' || ascii_is_digit(first))
        return take_constant(in, &constant) ? parser_new_value(in, constant) : NULL;
    return take_named(in);
}

/* Takes an operand with its signs and percent signs. The signs are counted, so that a long run of
 * them needs no recursion. An even number of minus signs still turns text into a number. */
static formula_node *take_signed(formula_parser *in)
{
    size_t minus_signs = 0;
    for (bool is_minus = take(in, "-"); is_minus || take(in, "+"); is_minus = take(in, "-"))
        minus_signs += is_minus;
    in->depth--; /* The caller has counted this operand already. */
    formula_node *result = take_expression(in, RANK_INTERSECTION);
    in->depth++;
    if (minus_signs)
        result = wrap(in, NODE_NEGATION, result);
    if (minus_signs && minus_signs % 2 == 0)
        result = wrap(in, NODE_NEGATION, result);
    while (result && take(in, "%"))
        result = wrap(in, NODE_PERCENT, result);
    return result;
}

/* The operator that comes next, which is not taken. A space between two operands intersects
 * them. */
static formula_operator next_operator(const formula_parser *in)
{
    span rest = in->rest;
    bool has_space = span_take_while(&rest, ascii_is_space).length > 0;
    char first = span_first(rest);
    if (first == '\0' || first == ')')
        return OPERATOR_NONE;
    if (has_space && (address_is_name_byte(first) || first == '$' || first == '\'' || first == '('))
        return OPERATOR_INTERSECT;
    for (size_t each = OPERATOR_NONE + 1; each < COUNT_OF(operators); each++)
        if (first == operators[each].spelling[0] && span_take(&rest, operators[each].spelling))
            return (formula_operator)each;
    return OPERATOR_NONE;
}

static formula_node *take_chain(formula_parser *in, formula_node *first, operator_rank rank)
{
    formula_node *chain = wrap(in, NODE_CHAIN, first);
    formula_node *last = first;
    for (formula_operator next = next_operator(in); chain && operators[next].rank == rank;
         next = next_operator(in)) {
        take(in, operators[next].spelling);
        last = last->next = take_expression(in, (operator_rank)(rank + 1));
        if (!adopt(in, chain, last))
            return NULL;
        last->joined_by = next;
    }
    return chain;
}

static formula_node *take_expression(formula_parser *in, operator_rank loosest)
{
    if (in->depth >= LIMIT_FORMULA_DEPTH)
        return refuse(in, DOUBT_TOO_DEEP);
    in->depth++;
    formula_node *result = loosest <= RANK_SIGN ? take_signed(in) : take_primary(in);
    while (result) {
        operator_rank rank = operators[next_operator(in)].rank;
        if (rank == RANK_NONE || rank < loosest)
            break;
        result = take_chain(in, result, rank);
    }
    in->depth--;
    return result;
}

const formula_node *formula_parse(formula_parser *in, span text)
{
    in->rest = text;
    in->depth = in->bytes = 0;
    in->references = NULL;
    in->picks_own_row = false;
    in->refusal = DOUBT_SYNTAX;
    if (text.length > LIMIT_FORMULA_BYTES)
        return refuse(in, DOUBT_TOO_LONG);
    take(in, "=");
    const formula_node *root = take_expression(in, RANK_UNION);
    return span_trimmed(in->rest).length == 0 && !in->lacks_memory ? root : NULL;
}
