/* What the names in an expression mean: variables, members of `vars`, functions and loops. */
#include "gate/expr/parser.h"

#include "base/stack.h"
#include "base/suggest.h"

typedef struct {
    const char *name;
    expr_kind kind;
    uint64_t uses;
} builtin_name;

static const builtin_name variables[] = {
    {"self", EXPR_SELF, USES_SELF},
    {"parent", EXPR_PARENT, USES_PARENT},
    {"as_of", EXPR_AS_OF, 0},
    {"vars", EXPR_POLICY_VALUE, 0},
    {"true", EXPR_CONSTANT, 0},
    {"false", EXPR_CONSTANT, 0},
    {"null", EXPR_CONSTANT, 0},
    {"format", EXPR_FORMAT, 0},
    {0},
};

static const builtin_name macros[] = {
    {"has", EXPR_HAS, 0},
    {"all", EXPR_ALL, 0},
    {"exists", EXPR_EXISTS, 0},
    {"exists_one", EXPR_EXISTS_ONE, 0},
    {"filter", EXPR_FILTER, 0},
    {"map", EXPR_MAP, 0},
    {0},
};

static const builtin_name *find_name(const builtin_name *names, span name)
{
    for (; names->name; names++)
        if (span_is(name, names->name))
            return names;
    return NULL;
}

static void offer_names(suggestion *hint, const builtin_name *names)
{
    for (; names->name; names++)
        suggestion_offer(hint, span_of(names->name));
}

OWN_FRAME static expr *unknown_name(parser *p, span name)
{
    suggestion hint = {.typed = name};
    offer_names(&hint, variables);
    for (const derived_spec *const *spec = p->in.compiler->derived; *spec; spec++)
        suggestion_offer(&hint, span_of((*spec)->name));
    for (size_t i = 0; i < p->loop_depth; i++)
        suggestion_offer(&hint, p->variables[i]);
    if (span_is(name, "not"))
        lexer_fail(&p->in, name.bytes, "unknown name 'not'; write !");
    else
        lexer_fail(&p->in, name.bytes, "unknown name %s%s; a field is self.%s, and text has quotes",
                   text_quote(name).text, suggestion_nearest(&hint).text, text_show(name).text);
    return NULL;
}

static expr *make_item(parser *p, span name, size_t depth)
{
    expr *node = parser_make(p, EXPR_ITEM, name.bytes, NULL, 0);
    if (node) {
        node->depth = depth;
        node->uses = (uint64_t)USES_ITEM << depth;
    }
    return node;
}

static expr *make_derived(parser *p, span name, const derived_spec *spec)
{
    expr *node = parser_make(p, EXPR_DERIVED, name.bytes, NULL, 0);
    if (node)
        node->derived = spec;
    p->in.compiler->uses_baseline |= spec->reads_baseline;
    p->in.compiler->whole_refs_read += span_is(name, DERIVED_REFS_NAME);
    return node;
}

expr *parse_name(parser *p, span name)
{
    static const value no_vars = {.kind = VALUE_OBJECT};
    for (size_t depth = p->loop_depth; depth-- > 0;)
        if (span_equals(name, p->variables[depth]))
            return make_item(p, name, depth);
    for (const derived_spec *const *spec = p->in.compiler->derived; *spec; spec++)
        if (span_is(name, (*spec)->name))
            return make_derived(p, name, *spec);
    const builtin_name *found = find_name(variables, name);
    expr *node = found ? parser_make(p, found->kind, name.bytes, NULL, 0) : unknown_name(p, name);
    if (!node)
        return NULL;
    node->uses = found->uses;
    p->in.compiler->uses_as_of |= node->kind == EXPR_AS_OF;
    if (node->kind == EXPR_POLICY_VALUE)
        node->policy_value = p->in.compiler->vars ? p->in.compiler->vars : &no_vars;
    else if (node->kind == EXPR_CONSTANT && !span_is(name, "null"))
        datum_set_flag(&node->constant, span_is(name, "true"));
    return node;
}

OWN_FRAME static expr *unknown_key(parser *p, span name, const expr *holder, const value *known)
{
    suggestion hint = {.typed = name};
    for (size_t i = 0; known && i < value_length(known); i++)
        suggestion_offer(&hint, value_span(value_key_at(known, i)));
    lexer_fail(&p->in, name.bytes, "%s has no key %s%s%s", text_show(holder->source).text,
               text_quote(name).text, suggestion_nearest(&hint).text,
               holder->kind == EXPR_DERIVED ? "; declare each as [refs.NAME]" : "");
    return NULL;
}

/* Adds `name` to `read` unless it is there. Only names that the policy declares come here, so the
 * list stays short. */
static bool note_read(expr_compiler *compiler, name_list *read, span name)
{
    return names_have_span(read, name) ||
           names_add(read, compiler->pool, arena_string(compiler->pool, name)) ||
           fault_out_of_memory(compiler->error);
}

/* If `receiver` is `refs`, demands that the policy declares the reference `name`. */
static bool check_reference(parser *p, span name, const expr *receiver)
{
    expr_compiler *compiler = p->in.compiler;
    if (receiver->kind != EXPR_DERIVED || !span_is(receiver->source, DERIVED_REFS_NAME))
        return true;
    compiler->whole_refs_read--;
    return value_get(compiler->refs, name) ? note_read(compiler, &compiler->refs_read, name)
                                           : unknown_key(p, name, receiver, compiler->refs) != NULL;
}

/* A member of `vars` or `refs` is looked up now, so that a slip in its name shows at load. */
expr *parse_member(parser *p, span name, expr *receiver)
{
    const value *holder = receiver->kind == EXPR_POLICY_VALUE ? receiver->policy_value : NULL;
    const value *known = value_get(holder, name);
    if (!known && value_is(holder, VALUE_OBJECT) && !p->asks_for_vars)
        return unknown_key(p, name, receiver, holder);
    expr_compiler *compiler = p->in.compiler;
    bool is_var = known && holder == compiler->vars && compiler->notes_vars;
    if (!check_reference(p, name, receiver) ||
        (is_var && !note_read(compiler, &compiler->vars_read, name)))
        return NULL;
    expr *node = parser_make(p, known ? EXPR_POLICY_VALUE : EXPR_MEMBER, receiver->source.bytes,
                             &receiver, 1);
    if (node) {
        node->name = name;
        node->policy_value = known;
    }
    return node;
}

static expr *parse_has(parser *p, span name)
{
    operand_list given = {0};
    p->asks_for_vars |= lexer_is_at(&p->in, "vars");
    if (!parser_add_operands(p, &given, ")"))
        return NULL;
    expr *member = given.count == 1 ? given.each[0] : NULL;
    if (!member || !member->count ||
        (member->kind != EXPR_MEMBER && member->kind != EXPR_POLICY_VALUE)) {
        lexer_fail(&p->in, name.bytes,
                   "has takes 1 argument, a field such as self.rate; for any other key, write "
                   "'key' in self");
        return NULL;
    }
    member->kind = EXPR_HAS;
    member->source = span_between(name.bytes, p->in.taken_until);
    return member;
}

OWN_FRAME static bool misused_loop(parser *p, span name)
{
    return lexer_fail(&p->in, name.bytes,
                      "%s follows a list and takes %s arguments, a name and an expression, as in "
                      "self.items.%s(x, x.amount > 0)",
                      text_show(name).text, span_is(name, "map") ? "2 or 3" : "2",
                      text_show(name).text);
}

/* Parses the loop's variable, and then the expressions in which it is known. */
static bool parse_loop_operands(parser *p, span name, operand_list *operands)
{
    if (p->loop_depth == LIMIT_EXPR_LOOP_DEPTH)
        return lexer_fail(&p->in, name.bytes, "loops are nested deeper than the limit of %d",
                          LIMIT_EXPR_LOOP_DEPTH);
    span variable = p->in.text;
    const builtin_name *hidden = find_name(variables, variable);
    if (p->in.kind != TOKEN_NAME || (hidden && hidden->kind == EXPR_CONSTANT))
        return misused_loop(p, name);
    if (!lexer_advance(&p->in))
        return false;
    if (!lexer_is_at(&p->in, ","))
        return misused_loop(p, name);
    p->variables[p->loop_depth++] = variable;
    bool ok = lexer_advance(&p->in) && parser_add_operands(p, operands, ")");
    p->loop_depth--;
    return ok;
}

static expr *parse_loop(parser *p, span name, expr_kind kind, expr *list)
{
    operand_list operands = {0};
    if (!list) {
        misused_loop(p, name);
        return NULL;
    }
    if (!parser_add_operand(p, &operands, list) || !parse_loop_operands(p, name, &operands) ||
        !(operands.count == 2 || (kind == EXPR_MAP && operands.count == 3) ||
          misused_loop(p, name)))
        return NULL;
    expr *node = parser_make(p, kind, list->source.bytes, operands.each, operands.count);
    if (node) {
        node->depth = p->loop_depth;
        node->name = p->variables[p->loop_depth];
        node->uses &= ~((uint64_t)USES_ITEM << node->depth);
    }
    return node;
}

OWN_FRAME static const expr_function *find_function(parser *p, span name)
{
    const expr_function *const families[] = {
        list_functions, number_functions,  text_functions,
        time_functions, wording_functions, p->in.compiler->more_functions,
        NULL,
    };
    suggestion hint = {.typed = name};
    for (const expr_function *const *family = families; *family; family++)
        for (const expr_function *function = *family; function->name; function++)
            if (span_is(name, function->name))
                return function;
    for (const expr_function *const *family = families; *family; family++)
        for (const expr_function *function = *family; function->name; function++)
            suggestion_offer(&hint, span_of(function->name));
    offer_names(&hint, macros);
    lexer_fail(&p->in, name.bytes, "unknown function %s%s", text_quote(name).text,
               suggestion_or_choices(&hint).text);
    return NULL;
}

static bool text_known_at_load(const expr *node, span *text)
{
    if (node->kind == EXPR_CONSTANT && node->constant.kind == DATUM_TEXT)
        *text = node->constant.text;
    else if (node->kind == EXPR_POLICY_VALUE && node->policy_value->kind == VALUE_TEXT)
        *text = value_span(node->policy_value);
    else
        return false;
    return true;
}

/* Lets the function check a pattern, a date or the like at load, if that is known by then. */
static bool check_last_argument(parser *p, expr *call)
{
    const expr *last = call->operands[call->count - 1];
    span text;
    if (!call->function->check_text || !text_known_at_load(last, &text) ||
        call->function->check_text(call, text, p->in.compiler))
        return true;
    p->in.compiler->error_offset = (size_t)(last->source.bytes - p->in.source.bytes);
    return false;
}

/* Checks the number of arguments. A receiver is the first of them, but the error does not count it,
 * since its writer would not. */
OWN_FRAME static bool check_count(parser *p, span name, const expr_function *function, size_t given,
                                  bool has_receiver)
{
    size_t most = function->count - has_receiver;
    given -= has_receiver;
    if (given == most || given + function->last_is_optional == most)
        return true;
    if (function->last_is_optional)
        return lexer_fail(&p->in, name.bytes,
                          "%s takes %zu or %zu arguments here, not %zu; write %s", function->name,
                          most - 1, most, given, function->usage);
    return lexer_fail(&p->in, name.bytes, "%s takes %zu argument%s here, not %zu; write %s",
                      function->name, most, most == 1 ? "" : "s", given, function->usage);
}

static expr *parse_function(parser *p, span name, expr *receiver)
{
    const expr_function *function = find_function(p, name);
    operand_list given = {0};
    if (!function || (receiver && !parser_add_operand(p, &given, receiver)) ||
        !parser_add_operands(p, &given, ")") ||
        !check_count(p, name, function, given.count, receiver != NULL))
        return NULL;
    const char *start = receiver ? receiver->source.bytes : name.bytes;
    expr *call = parser_make(p, EXPR_CALL, start, given.each, given.count);
    if (!call)
        return NULL;
    call->function = function;
    call->pattern = NULL;
    return check_last_argument(p, call) ? call : NULL;
}

expr *parse_call(parser *p, span name, expr *receiver)
{
    const builtin_name *macro = find_name(macros, name);
    if (!parser_take(p, "("))
        return NULL;
    if (!macro)
        return parse_function(p, name, receiver);
    if (macro->kind != EXPR_HAS)
        return parse_loop(p, name, macro->kind, receiver);
    if (!receiver)
        return parse_has(p, name);
    lexer_fail(&p->in, name.bytes, "has stands before its field, as in has(self.rate)");
    return NULL;
}
