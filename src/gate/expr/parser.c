/* The grammar of expressions, parsed by recursive descent. It reads from parse_expression(), near
 * the end, upwards. */
#include "gate/expr/parser.h"

#include "base/stack.h"

typedef struct {
    const char *symbol;
    expr_kind kind;
    int tightness;
} binary_operator;

static const binary_operator binary_operators[] = {
    {"||", EXPR_OR, 1},      {"&&", EXPR_AND, 2},      {"==", EXPR_EQUAL, 3},
    {"!=", EXPR_UNEQUAL, 3}, {"<", EXPR_BELOW, 3},     {"<=", EXPR_AT_MOST, 3},
    {">", EXPR_ABOVE, 3},    {">=", EXPR_AT_LEAST, 3}, {"in", EXPR_IN, 3},
    {"+", EXPR_ADD, 4},      {"-", EXPR_SUBTRACT, 4},  {"*", EXPR_MULTIPLY, 5},
    {"/", EXPR_DIVIDE, 5},   {"%", EXPR_REMAINDER, 5},
};

/* The advice for a token that someone who knows spreadsheets or Python would write, or "". */
static const char *advice_on(span token)
{
    static const char *const advice[][2] = {
        {"=", "; write == to compare"},
        {"and", "; write &&"},
        {"&", "; write &&"},
        {"or", "; write ||"},
        {"|", "; write ||"},
        {"not", "; write !(a in b)"},
        {"if", "; write condition ? a : b"},
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (span_equals_ignoring_case(token, span_of(advice[i][0])))
            return advice[i][1];
    return "";
}

OWN_FRAME bool parser_expected(parser *p, const char *what)
{
    span found = p->in.text;
    if (p->in.kind == TOKEN_END)
        return lexer_fail(&p->in, found.bytes, "expected %s, but the expression ends", what);
    return lexer_fail(&p->in, found.bytes, "expected %s, but found %s%s", what,
                      p->in.kind == TOKEN_CONSTANT ? text_show(found).text : text_quote(found).text,
                      advice_on(found));
}

OWN_FRAME bool parser_take(parser *p, const char *symbol)
{
    return lexer_is_at(&p->in, symbol) ? lexer_advance(&p->in)
                                       : parser_expected(p, text_quote(span_of(symbol)).text);
}

static bool too_deep(parser *p)
{
    return lexer_fail(&p->in, p->in.text.bytes,
                      "the expression is nested deeper than the limit of %d levels; split the rule",
                      LIMIT_EXPR_DEPTH);
}

expr *parser_make(parser *p, expr_kind kind, const char *start, expr *const *operands, size_t count)
{
    expr *node = arena_alloc(p->in.compiler->pool, sizeof *node + count * sizeof(expr *));
    if (!node) {
        fault_out_of_memory(p->in.compiler->error);
        return NULL;
    }
    *node = (expr){.kind = kind,
                   .hides_source = p->in.compiler->hides_source,
                   .source = span_between(start, p->in.taken_until),
                   .operands = (expr **)(node + 1),
                   .count = count};
    for (size_t i = 0; i < count; i++) {
        node->operands[i] = operands[i];
        node->uses |= operands[i]->uses;
        if (operands[i]->height >= node->height)
            node->height = operands[i]->height + 1;
    }
    return node->height <= LIMIT_EXPR_DEPTH || too_deep(p) ? node : NULL;
}

bool parser_add_operand(parser *p, operand_list *list, expr *operand)
{
    if (!operand)
        return false;
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 4;
        expr **larger = arena_alloc(p->in.compiler->pool, list->capacity * sizeof(expr *));
        if (!larger)
            return fault_out_of_memory(p->in.compiler->error);
        if (list->count)
            memcpy(larger, list->each, list->count * sizeof(expr *));
        list->each = larger;
    }
    list->each[list->count++] = operand;
    return true;
}

bool parser_add_operands(parser *p, operand_list *list, const char *closer)
{
    bool has_keys = *closer == '}';
    while (!lexer_is_at(&p->in, closer)) {
        if (has_keys && !(parser_add_operand(p, list, parse_expression(p)) && parser_take(p, ":")))
            return false;
        if (!parser_add_operand(p, list, parse_expression(p)))
            return false;
        if (!lexer_is_at(&p->in, ","))
            break;
        if (!lexer_advance(&p->in))
            return false;
    }
    return parser_take(p, closer);
}

static expr *parse_collection(parser *p, expr_kind kind, const char *closer)
{
    const char *start = p->in.text.bytes;
    operand_list parts = {0};
    if (!lexer_advance(&p->in) || !parser_add_operands(p, &parts, closer))
        return NULL;
    return parser_make(p, kind, start, parts.each, parts.count);
}

static expr *parse_constant(parser *p)
{
    const char *start = p->in.text.bytes;
    datum constant = p->in.constant;
    expr *node = lexer_advance(&p->in) ? parser_make(p, EXPR_CONSTANT, start, NULL, 0) : NULL;
    if (node)
        node->constant = constant;
    return node;
}

static expr *parse_bracketed(parser *p)
{
    const char *start = p->in.text.bytes;
    expr *inner = lexer_advance(&p->in) ? parse_expression(p) : NULL;
    if (!inner || !parser_take(p, ")"))
        return NULL;
    inner->source = span_between(start, p->in.taken_until);
    return inner;
}

static bool take_name(parser *p, const char *what, span *name)
{
    *name = p->in.text;
    return p->in.kind == TOKEN_NAME ? lexer_advance(&p->in) : parser_expected(p, what);
}

static expr *parse_primary(parser *p)
{
    if (p->in.kind == TOKEN_CONSTANT)
        return parse_constant(p);
    if (lexer_is_at(&p->in, "("))
        return parse_bracketed(p);
    if (lexer_is_at(&p->in, "["))
        return parse_collection(p, EXPR_LIST, "]");
    if (lexer_is_at(&p->in, "{"))
        return parse_collection(p, EXPR_OBJECT, "}");
    span name;
    if (!take_name(p, "a value", &name))
        return NULL;
    return lexer_is_at(&p->in, "(") ? parse_call(p, name, NULL) : parse_name(p, name);
}

static expr *parse_dotted(parser *p, expr *receiver)
{
    span name;
    if (!lexer_advance(&p->in) || !take_name(p, "a key or a function after the dot", &name))
        return NULL;
    return lexer_is_at(&p->in, "(") ? parse_call(p, name, receiver)
                                    : parse_member(p, name, receiver);
}

/* Parses a.?b.orValue(c), the one use of CEL's optional values that is supported. */
static expr *parse_optional(parser *p, expr *receiver)
{
    span name;
    if (!lexer_advance(&p->in) || !take_name(p, "a key after .?", &name))
        return NULL;
    if (!parser_take(p, ".") || !parser_take(p, "orValue") || !parser_take(p, "(")) {
        fault_add_context(p->in.compiler->error, "write a.?b.orValue(c)");
        return NULL;
    }
    expr *operands[] = {receiver, parse_expression(p)};
    if (!operands[1] || !parser_take(p, ")"))
        return NULL;
    expr *node = parser_make(p, EXPR_MEMBER_OR, receiver->source.bytes, operands, 2);
    if (node)
        node->name = name;
    return node;
}

static expr *parse_index(parser *p, expr *receiver)
{
    expr *operands[] = {receiver, lexer_advance(&p->in) ? parse_expression(p) : NULL};
    if (!operands[1] || !parser_take(p, "]"))
        return NULL;
    return parser_make(p, EXPR_INDEX, receiver->source.bytes, operands, 2);
}

static expr *parse_postfix(parser *p)
{
    expr *node = parse_primary(p);
    while (node) {
        if (lexer_is_at(&p->in, "."))
            node = parse_dotted(p, node);
        else if (lexer_is_at(&p->in, ".?"))
            node = parse_optional(p, node);
        else if (lexer_is_at(&p->in, "["))
            node = parse_index(p, node);
        else
            break;
    }
    return node;
}

/* Calls `parse` one level deeper, unless that is beyond the limit. */
static expr *nested(parser *p, expr *(*parse)(parser *))
{
    expr *node = p->nesting++ <= LIMIT_EXPR_DEPTH || too_deep(p) ? parse(p) : NULL;
    p->nesting--;
    return node;
}

static expr *parse_unary(parser *p)
{
    const char *start = p->in.text.bytes;
    if (!lexer_is_at(&p->in, "!") && !lexer_is_at(&p->in, "-"))
        return parse_postfix(p);
    expr *operand = lexer_advance(&p->in) ? nested(p, parse_unary) : NULL;
    return operand ? parser_make(p, *start == '!' ? EXPR_NOT : EXPR_NEGATE, start, &operand, 1)
                   : NULL;
}

static const binary_operator *operator_at(const parser *p, int least_tightness)
{
    for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
        if (binary_operators[i].tightness >= least_tightness &&
            lexer_is_at(&p->in, binary_operators[i].symbol))
            return &binary_operators[i];
    return NULL;
}

static expr *parse_binary(parser *p, int least_tightness)
{
    expr *left = parse_unary(p);
    while (left) {
        const binary_operator *found = operator_at(p, least_tightness);
        if (!found)
            break;
        expr *operands[] = {left,
                            lexer_advance(&p->in) ? parse_binary(p, found->tightness + 1) : NULL};
        left = operands[1] ? parser_make(p, found->kind, left->source.bytes, operands, 2) : NULL;
    }
    return left;
}

static expr *parse_choice(parser *p)
{
    expr *condition = parse_binary(p, 0);
    if (!condition || !lexer_is_at(&p->in, "?"))
        return condition;
    expr *if_true = lexer_advance(&p->in) ? parse_expression(p) : NULL;
    expr *if_false = if_true && parser_take(p, ":") ? parse_expression(p) : NULL;
    expr *operands[] = {condition, if_true, if_false};
    return if_false ? parser_make(p, EXPR_CHOICE, condition->source.bytes, operands, 3) : NULL;
}

expr *parse_expression(parser *p)
{
    return nested(p, parse_choice);
}

const expr *parser_read(parser *p, expr_compiler *compiler, span source, size_t offset)
{
    *p = (parser){0};
    compiler->error_offset = 0;
    expr *root = lexer_start(&p->in, compiler, source, offset) ? parse_expression(p) : NULL;
    if (!root)
        return NULL;
    root = expr_optimise(root, compiler->pool);
    return root || fault_out_of_memory(compiler->error) ? root : NULL;
}

const expr *expr_compile(expr_compiler *compiler, span text)
{
    parser p;
    const expr *root = parser_read(&p, compiler, text, 0);
    return root && (p.in.kind == TOKEN_END || parser_expected(&p, "an operator")) ? root : NULL;
}
