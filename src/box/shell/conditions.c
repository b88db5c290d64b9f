/* The inside of [[ ]], where `<`, `&&` and parentheses mean something else. */
#include "box/shell/parser.h"

static bool parse_operand(shell_parser *p, shell_command *test)
{
    return scan_sees_keyword(p, "]]") ? scan_unexpected(p) : parse_add_data(test, parse_word(p));
}

static bool take_binary_operator(shell_parser *p)
{
    static const char *const operators[] = {"==",  "=",   "!=",  "-eq", "-ne", "-lt",
                                            "-le", "-gt", "-ge", "-nt", "-ot", "-ef"};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (scan_take_keyword(p, operators[i]))
            return true;
    return scan_take(p, "<") || scan_take(p, ">");
}

static bool is_unary_operator(span word)
{
    return word.length == 2 && word.bytes[0] == '-' &&
           byte_is_one_of(word.bytes[1], "abcdefghknoprstuvwxzGLNORS");
}

static bool parse_comparison(shell_parser *p, shell_command *test)
{
    if (!parse_operand(p, test))
        return false;
    if (is_unary_operator(test->data->source) || take_binary_operator(p))
        return parse_operand(p, test);
    return !scan_take_keyword(p, "=~") || parse_add_data(test, parse_regex(p));
}

static bool parse_terms(shell_parser *p, shell_command *test);

static bool parse_term(shell_parser *p, shell_command *test)
{
    do {
        if (!scan_skip_lines(p))
            return false;
    } while (scan_take_keyword(p, "!"));
    if (!scan_take(p, "("))
        return parse_comparison(p, test);
    return scan_enter(p) && scan_leave(p, parse_terms(p, test) && scan_expect(p, ")"));
}

static bool parse_terms(shell_parser *p, shell_command *test)
{
    do {
        if (!parse_term(p, test) || !scan_skip_lines(p))
            return false;
    } while (scan_take(p, "&&") || scan_take(p, "||"));
    return true;
}

bool parse_test(shell_parser *p, shell_command *test)
{
    return parse_terms(p, test) && scan_expect_keyword(p, "]]");
}
