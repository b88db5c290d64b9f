/* Subshells, groups, conditionals and loops. */
#include "box/shell/parser.h"

static bool parse_filled_list(shell_parser *p, shell_command **first)
{
    return parse_list(p, first) && (*first || scan_unexpected(p));
}

/* Makes `*slot` a group, and reads a list into it. */
static bool parse_branch(shell_parser *p, shell_command **slot)
{
    *slot = parse_new_command(p, SHELL_GROUP);
    return *slot && parse_filled_list(p, &(*slot)->body);
}

/* A condition and what it guards make one branch, since a `cd` in the first holds in the second. */
static bool parse_guarded_branch(shell_parser *p, shell_command **slot, const char *keyword)
{
    *slot = parse_new_command(p, SHELL_GROUP);
    return *slot && parse_branch(p, &(*slot)->body) && scan_expect_keyword(p, keyword) &&
           parse_filled_list(p, &(*slot)->body->next);
}

static bool parse_subshell(shell_parser *p, shell_command *command)
{
    return parse_filled_list(p, &command->body) && scan_expect(p, ")");
}

static bool parse_group(shell_parser *p, shell_command *command)
{
    return parse_filled_list(p, &command->body) && scan_expect_keyword(p, "}");
}

static bool parse_sum(shell_parser *p, shell_command *command)
{
    command->data = scan_allocate(p, sizeof *command->data);
    return command->data && parse_arithmetic(p, &(part_tail){&command->data->parts});
}

static bool parse_if(shell_parser *p, shell_command *command)
{
    shell_command **slot = &command->body;
    do {
        if (!parse_guarded_branch(p, slot, "then"))
            return false;
        slot = &(*slot)->next;
    } while (scan_take_keyword(p, "elif"));
    return (!scan_take_keyword(p, "else") || parse_branch(p, slot)) && scan_expect_keyword(p, "fi");
}

static bool parse_while(shell_parser *p, shell_command *command)
{
    return parse_guarded_branch(p, &command->body, "do") && scan_expect_keyword(p, "done");
}

bool parse_add_data(shell_command *command, shell_word *word)
{
    if (word) {
        word->next = command->data;
        command->data = word;
    }
    return word != NULL;
}

static bool add_data(shell_parser *p, shell_command *command)
{
    return parse_add_data(command, parse_word(p));
}

static bool parse_loop_values(shell_parser *p, shell_command *command)
{
    if (!add_data(p, command) || !scan_skip_lines(p))
        return false;
    if (scan_take_keyword(p, "in"))
        while (scan_sees_word(p))
            if (!add_data(p, command))
                return false;
    return true;
}

static bool parse_for(shell_parser *p, shell_command *command)
{
    scan_skip_blanks(p);
    if (!(scan_match(p, "((") ? parse_sum(p, command) : parse_loop_values(p, command)))
        return false;
    scan_skip_blanks(p);
    scan_take(p, ";");
    if (!scan_skip_lines(p))
        return false;
    bool has_braces = scan_take_keyword(p, "{");
    return (has_braces || scan_expect_keyword(p, "do")) && parse_branch(p, &command->body) &&
           scan_expect_keyword(p, has_braces ? "}" : "done");
}

static bool parse_patterns(shell_parser *p, shell_command *command)
{
    scan_take(p, "(");
    do {
        if (!add_data(p, command))
            return false;
        scan_skip_blanks(p);
    } while (scan_take(p, "|"));
    return scan_expect(p, ")");
}

static bool parse_case(shell_parser *p, shell_command *command)
{
    if (!add_data(p, command) || !scan_skip_lines(p) || !scan_expect_keyword(p, "in"))
        return false;
    for (shell_command **slot = &command->body; scan_skip_lines(p); slot = &(*slot)->next) {
        if (scan_take_keyword(p, "esac"))
            return true;
        *slot = parse_new_command(p, SHELL_GROUP);
        if (!*slot || !parse_patterns(p, command) || !parse_list(p, &(*slot)->body))
            return false;
        if (!scan_take(p, ";;&") && !scan_take(p, ";;") && !scan_take(p, ";&"))
            return scan_expect_keyword(p, "esac");
    }
    return false;
}

typedef struct {
    const char *opener;
    shell_command_kind kind;
    bool (*parse_rest)(shell_parser *p, shell_command *command);
} compound_form;

static const compound_form subshell_form = {"(", SHELL_SUBSHELL, parse_subshell};
static const compound_form arithmetic_form = {"", SHELL_GROUP, parse_sum};
static const compound_form keyword_forms[] = {
    {"{", SHELL_GROUP, parse_group},      {"[[", SHELL_GROUP, parse_test},
    {"if", SHELL_CHOICE, parse_if},       {"case", SHELL_CHOICE, parse_case},
    {"while", SHELL_CHOICE, parse_while}, {"until", SHELL_CHOICE, parse_while},
    {"for", SHELL_CHOICE, parse_for},     {"select", SHELL_CHOICE, parse_for},
};

static const compound_form *find_form(shell_parser *p)
{
    for (size_t i = 0; i < COUNT_OF(keyword_forms); i++)
        if (scan_sees_keyword(p, keyword_forms[i].opener))
            return &keyword_forms[i];
    return scan_peek(p) == '(' ? &subshell_form : NULL;
}

bool parse_sees_compound(shell_parser *p)
{
    return find_form(p) != NULL;
}

shell_command *parse_compound(shell_parser *p)
{
    const compound_form *form = parse_sees_arithmetic(p) ? &arithmetic_form : find_form(p);
    shell_command *command = parse_new_command(p, form->kind);
    if (!command || !scan_enter(p))
        return NULL;
    scan_take(p, form->opener);
    return scan_leave(p, form->parse_rest(p, command)) ? command : NULL;
}
