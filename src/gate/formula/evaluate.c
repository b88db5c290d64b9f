#include "gate/formula/evaluate.h"

#include "base/pieces.h"
#include "gate/formula/functions.h"

enum { LONGEST_FUNCTION_NAME = 32 };

static operand evaluate(evaluation *run, const formula_node *node);

bool evaluate_start(evaluation *run)
{
    static const function_spec *const tables[] = {
        formula_array_functions,     formula_criteria_functions, formula_date_functions,
        formula_finance_functions,   formula_format_functions,   formula_logic_functions,
        formula_lookup_functions,    formula_math_functions,     formula_reference_functions,
        formula_statistic_functions, formula_text_functions,     formula_workday_functions};
    if (!hash_map_init(&run->functions, &run->lasting, 256))
        return false;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const function_spec *each = tables[i]; each->name; each++) {
            const void **slot = hash_map_slot(&run->functions, span_of(each->name));
            if (!slot)
                return false;
            *slot = each;
        }
    }
    return true;
}

/* A function's name without the prefix that a file gives to those that came after Excel 2007. */
static span without_prefix(span name)
{
    span_take(&name, "_xlfn.");
    span_take(&name, "_xlws.");
    return name;
}

static const function_spec *find_function(const evaluation *run, span name)
{
    char upper[LONGEST_FUNCTION_NAME];
    if (name.length > sizeof upper)
        return NULL;
    for (size_t i = 0; i < name.length; i++)
        upper[i] = (char)(name.bytes[i] >= 'a' && name.bytes[i] <= 'z' ? name.bytes[i] - 'a' + 'A'
                                                                       : name.bytes[i]);
    return hash_map_get(&run->functions, (span){upper, name.length});
}

/* Turns an area into one value, or in an array formula into all its values. */
static operand as_values(evaluation *run, operand any)
{
    if (any.kind != OPERAND_AREA)
        return any;
    return run->now.takes_arrays ? items_as_values(run, any) : item_single(run, any);
}

/* Computes an argument in the way that its letter of `takes` asks. See function_spec. */
static operand evaluate_argument(evaluation *run, const formula_node *node, char letter)
{
    bool took_arrays = run->now.takes_arrays;
    run->now.takes_arrays |= letter == 'a';
    operand result = evaluate(run, node);
    run->now.takes_arrays = took_arrays;
    return letter == 'a' || letter == 'r' ? result : as_values(run, result);
}

/* Whether programs differ on this condition of IF. Inside SUMPRODUCT, Excel gives IF a whole area
 * only if the formula was entered as an array, and LibreOffice always does. */
static bool is_disputed(const evaluation *run, const formula_node *condition, operand given)
{
    return run->now.takes_arrays && !run->own->rows && given.kind == OPERAND_MATRIX &&
           !(condition->kind == NODE_VALUE && condition->value.kind == OPERAND_MATRIX);
}

static operand call_function(evaluation *run, const function_spec *spec, const formula_node *node)
{
    function_call call = {run, spec, .count = node->count};
    operand *arguments = evaluation_allocate(run, (node->count + 1) * sizeof *arguments);
    size_t index = 0;
    for (const formula_node *each = node->first; arguments && each; each = each->next, index++) {
        char letter = function_letter(spec, index);
        call.omitted |= each->kind == NODE_OMITTED && index < 32 ? 1U << index : 0;
        if (letter == 'd' && arguments[0].kind != OPERAND_MATRIX)
            arguments[index] = (operand){.node = each, .kind = OPERAND_DEFERRED};
        else
            arguments[index] = evaluate_argument(run, each, letter);
    }
    if (!arguments || run->now.is_halted)
        return ERROR_VALUE;
    if (strcmp(spec->name, "IF") == 0 && is_disputed(run, node->first, arguments[0]))
        return evaluation_halt(run, DOUBT_UNSURE,
                               SPAN("IF over a range, outside an array formula"));
    operand result = function_apply(call, arguments);
    return result.kind == OPERAND_DEFERRED ? evaluate(run, result.node) : result;
}

static operand evaluate_let(evaluation *run, const formula_node *node)
{
    const binding *outer = run->now.bindings;
    const formula_node *each = node->first;
    for (; each && each->kind == NODE_NAME && each->next; each = each->next->next) {
        binding *added = evaluation_allocate(run, sizeof *added);
        if (!added)
            return ERROR_VALUE;
        *added = (binding){run->now.bindings, each->name, evaluate_argument(run, each->next, 'a')};
        run->now.bindings = added;
    }
    operand result = each && !each->next ? evaluate_argument(run, each, 'a')
                                         : evaluation_halt(run, DOUBT_SYNTAX, SPAN(""));
    run->now.bindings = outer;
    return result;
}

static operand evaluate_call(evaluation *run, const formula_node *node)
{
    span name = without_prefix(node->name);
    const function_spec *spec = find_function(run, name);
    if (!spec && span_equals_ignoring_case(name, SPAN("LET")))
        return evaluate_let(run, node);
    if (!spec)
        return evaluation_halt(run,
                               span_is_among_ignoring_case(name, "rand randbetween randarray")
                                   ? DOUBT_CHANCE
                                   : DOUBT_FUNCTION,
                               name);
    if (node->count < spec->least || (node->count && !function_letter(spec, node->count - 1)))
        return evaluation_halt(run, DOUBT_SYNTAX, SPAN(""));
    return call_function(run, spec, node);
}

static operand evaluate_root(evaluation *run, const formula_node *root, const formula_parser *from)
{
    return root ? evaluate(run, root) : evaluation_halt(run, from->refusal, SPAN(""));
}

static const span *find_definition(evaluation *run, uint32_t scope, span name)
{
    buffer_clear(&run->key);
    grid_add_name_key(&run->key, scope, name);
    return hash_map_get(&run->book->names, buffer_span(&run->key));
}

/* Computes a name that LET has bound or the workbook defines. A definition is written as for the
 * cell A1, and is computed as an array formula is. */
static operand evaluate_name(evaluation *run, const formula_node *node)
{
    for (const binding *each = run->now.bindings; each; each = each->outer, run->steps++)
        if (span_equals_ignoring_case(each->name, node->name))
            return each->value;
    const span *definition = find_definition(run, node->sheet, node->name);
    definition = definition ? definition : find_definition(run, WHOLE_BOOK, node->name);
    if (!definition)
        return ERROR_NAME;
    const grid_cell *here = &run->book->cells[run->own->cell];
    bool took_arrays = run->now.takes_arrays;
    run->now.takes_arrays = true;
    operand result = evaluate_root(
        run, evaluation_parse(run, *definition, (shift){(int32_t)here->row, here->column}),
        &run->parser);
    run->now.takes_arrays = took_arrays;
    return result;
}

static operand apply_operator(evaluation *run, formula_operator which, operand left, operand right)
{
    operand arguments[] = {left, right};
    return function_apply((function_call){run, &formula_operator_functions[which], .count = 2},
                          arguments);
}

/* Excel takes a sum or a difference for zero if it is the formula's last step, and the two numbers
 * cancel to within their last binary digits. */
static operand snap_to_zero(operand result, operand left)
{
    bool cancels = result.kind == OPERAND_NUMBER && left.kind == OPERAND_NUMBER &&
                   fabs(result.number) < fabs(left.number) * 0x1p-50;
    return cancels ? operand_of_number(0) : result;
}

static operand evaluate_chain(evaluation *run, const formula_node *node)
{
    char letter = node->first->next->joined_by >= OPERATOR_UNION ? 'r' : 'e';
    operand result = evaluate_argument(run, node->first, letter);
    for (const formula_node *each = node->first->next; each; each = each->next) {
        operand left = result;
        result = apply_operator(run, each->joined_by, left, evaluate_argument(run, each, letter));
        bool is_sum = each->joined_by == OPERATOR_ADD || each->joined_by == OPERATOR_SUBTRACT;
        if (is_sum && !each->next && run->now.depth == 1)
            result = snap_to_zero(result, left);
    }
    return result;
}

static operand evaluate_node(evaluation *run, const formula_node *node)
{
    switch (node->kind) {
    case NODE_NAME:
        return evaluate_name(run, node);
    case NODE_CALL:
        return evaluate_call(run, node);
    case NODE_CHAIN:
        return evaluate_chain(run, node);
    case NODE_NEGATION:
        return apply_operator(run, OPERATOR_MULTIPLY, evaluate_argument(run, node->first, 'e'),
                              operand_of_number(-1));
    case NODE_PERCENT:
        return apply_operator(run, OPERATOR_DIVIDE, evaluate_argument(run, node->first, 'e'),
                              operand_of_number(100));
    case NODE_BRACKETS:
        return evaluate(run, node->first);
    case NODE_OTHER_BOOK:
        return evaluation_halt(run, DOUBT_OTHER_BOOK, SPAN(""));
    default:
        return node->value;
    }
}

static operand evaluate(evaluation *run, const formula_node *node)
{
    if (run->now.depth >= LIMIT_FORMULA_DEPTH)
        evaluation_halt(run, DOUBT_TOO_DEEP, SPAN(""));
    if (!evaluation_spend(run, 1))
        return ERROR_VALUE;
    run->now.depth++;
    operand result = evaluate_node(run, node);
    run->now.depth--;
    return result;
}

operand evaluate_formula(evaluation *run)
{
    if (!evaluation_spend(run, run->own->text.length))
        return ERROR_VALUE;
    const formula_node *root =
        formula_trees_get(&run->trees, run->own, &run->book->cells[run->own->cell]);
    run->lacks_memory |= run->trees.parser.lacks_memory;
    return evaluate_root(run, evaluation_count_bytes(run, run->trees.last->bytes) ? root : NULL,
                         &run->trees.parser);
}
