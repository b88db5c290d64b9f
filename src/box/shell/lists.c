/* Lists, pipelines, simple commands and functions. */
#include "base/limits.h"
#include "box/shell/parser.h"

#include "base/pieces.h"

shell_command *parse_new_command(shell_parser *p, shell_command_kind kind)
{
    shell_command *command = scan_allocate(p, sizeof *command);
    if (command)
        command->kind = kind;
    return command;
}

static shell_command *wrap(shell_parser *p, shell_command_kind kind, shell_command *body)
{
    shell_command *outer = body ? parse_new_command(p, kind) : NULL;
    if (outer)
        outer->body = body;
    return outer;
}

static bool sees_end_of_list(shell_parser *p)
{
    static const char *const closers[] = {"then", "elif", "else", "fi", "do", "done", "esac", "}"};
    for (size_t i = 0; i < COUNT_OF(closers); i++)
        if (scan_sees_keyword(p, closers[i]))
            return true;
    return !scan_peek(p) || *p->at == ')' || scan_match(p, ";;") || scan_match(p, ";&");
}

static bool takes_assignments(const shell_word *name)
{
    return span_is_among(name->source, "declare typeset local export readonly");
}

typedef struct {
    shell_word **words, **data;
    shell_redirect **redirects;
} command_tails;

static bool add_word(shell_word ***tail, shell_word *word)
{
    if (word) {
        **tail = word;
        *tail = &word->next;
    }
    return word != NULL;
}

static bool add_redirect(shell_parser *p, shell_redirect ***tail)
{
    shell_redirect *redirect = parse_redirect(p);
    if (redirect) {
        **tail = redirect;
        *tail = &redirect->next;
    }
    return redirect != NULL;
}

static bool add_element(shell_parser *p, const shell_command *command, command_tails *tails)
{
    if (parse_sees_redirect(p))
        return add_redirect(p, &tails->redirects);
    if ((!command->words || takes_assignments(command->words)) &&
        parse_sees_assignment(p, !command->words))
        return add_word(&tails->data, parse_assignment(p));
    return add_word(&tails->words, parse_word(p));
}

static shell_command *parse_redirected_compound(shell_parser *p)
{
    shell_command *command = parse_compound(p);
    if (!command)
        return NULL;
    for (shell_redirect **tail = &command->redirects; parse_sees_redirect(p);)
        if (!add_redirect(p, &tail))
            return NULL;
    return command;
}

static bool take_empty_parentheses(shell_parser *p)
{
    scan_skip_blanks(p);
    shell_parser ahead = *p;
    if (!scan_take(&ahead, "("))
        return false;
    scan_skip_blanks(&ahead);
    if (!scan_take(&ahead, ")"))
        return false;
    p->at = ahead.at;
    return true;
}

/* POSIX wants a compound command as the body, but dash and zsh take any. */
static shell_command *parse_function(shell_parser *p, shell_word *name)
{
    if (!name || !scan_skip_lines(p))
        return NULL;
    shell_command *body = NULL;
    if (parse_sees_compound(p)) {
        body = parse_redirected_compound(p);
    } else if (scan_enter(p)) {
        body = parse_command(p);
        scan_leave(p, true);
    }
    shell_command *function = wrap(p, SHELL_FUNCTION, body);
    if (function)
        function->words = name;
    return function;
}

static shell_command *parse_simple_or_function(shell_parser *p)
{
    shell_command *command = parse_new_command(p, SHELL_SIMPLE);
    if (!command)
        return NULL;
    command_tails tails = {&command->words, &command->data, &command->redirects};
    if (!add_element(p, command, &tails))
        return NULL;
    if (command->words && take_empty_parentheses(p))
        return parse_function(p, command->words);
    while (parse_sees_redirect(p) || scan_sees_word(p))
        if (!add_element(p, command, &tails))
            return NULL;
    return command;
}

/* A coprocess has a name only if a compound command follows. */
static shell_command *parse_coprocess(shell_parser *p)
{
    if (!parse_sees_compound(p)) {
        shell_parser ahead = *p;
        ahead.at = scan_name_end(p, p->at);
        if (!byte_ends_word(scan_peek(&ahead)) || !parse_sees_compound(&ahead))
            return parse_simple_or_function(p);
        p->at = ahead.at;
    }
    return parse_redirected_compound(p);
}

shell_command *parse_command(shell_parser *p)
{
    if (parse_sees_compound(p))
        return parse_redirected_compound(p);
    if (scan_take_keyword(p, "coproc"))
        return wrap(p, SHELL_BACKGROUND, parse_coprocess(p));
    if (scan_take_keyword(p, "function")) {
        shell_word *name = parse_word(p);
        take_empty_parentheses(p);
        return parse_function(p, name);
    }
    if (!sees_end_of_list(p))
        return parse_simple_or_function(p);
    scan_unexpected(p);
    return NULL;
}

/* Before an option other than -p, `time` is left to be read as the program of that name. */
static bool take_time(shell_parser *p)
{
    shell_parser ahead = *p;
    if (!scan_take_keyword(&ahead, "time"))
        return false;
    scan_take_keyword(&ahead, "-p");
    scan_skip_blanks(&ahead);
    if (!scan_peek(&ahead) || byte_is_one_of(*ahead.at, "-;\n"))
        return false;
    p->at = ahead.at;
    return true;
}

static bool take_pipe(shell_parser *p)
{
    scan_skip_blanks(p);
    return !scan_match(p, "||") && (scan_take(p, "|&") || scan_take(p, "|"));
}

static shell_command *parse_pipeline(shell_parser *p)
{
    while (scan_take_keyword(p, "!") || take_time(p))
        continue;
    shell_command *first = parse_command(p);
    shell_command *last = first;
    while (last && take_pipe(p)) {
        last->next = scan_skip_lines(p) ? parse_command(p) : NULL;
        last = last->next;
    }
    if (!last)
        return NULL;
    return last == first ? first : wrap(p, SHELL_PIPELINE, first);
}

/* Reads pipelines that are joined by && and ||, and returns the last. */
static shell_command *parse_chain(shell_parser *p, shell_command **slot)
{
    for (shell_condition condition = RUNS_ALWAYS; scan_skip_lines(p); slot = &(*slot)->next) {
        *slot = parse_pipeline(p);
        if (!*slot)
            return NULL;
        (*slot)->condition = condition;
        if (scan_take(p, "&&"))
            condition = RUNS_ON_SUCCESS;
        else if (scan_take(p, "||"))
            condition = RUNS_ON_FAILURE;
        else
            return *slot;
    }
    return NULL;
}

bool parse_list(shell_parser *p, shell_command **first)
{
    for (shell_command **slot = first; scan_skip_lines(p);) {
        if (sees_end_of_list(p))
            return true;
        shell_command *last = parse_chain(p, slot);
        if (last && scan_take(p, "&"))
            last = *slot = wrap(p, SHELL_BACKGROUND, *slot);
        else if (last && !sees_end_of_list(p) && scan_peek(p) != '\n' && !scan_take(p, ";"))
            return scan_unexpected(p);
        if (!last)
            return false;
        slot = &last->next;
    }
    return false;
}

bool parse_script(shell_parser *p, shell_command **first)
{
    return parse_list(p, first) && (scan_peek(p) ? scan_unexpected(p) : parse_pending_documents(p));
}

bool shell_parse(span line, arena *pool, shell_command **script, fault *error)
{
    *script = NULL;
    if (line.length > LIMIT_SHELL_BYTES)
        return fault_set(error, "it is longer than %d bytes", LIMIT_SHELL_BYTES);
    if (!line.length)
        return true;
    if (memchr(line.bytes, '\0', line.length))
        return fault_set(error, "it holds a NUL byte");
    size_t lookahead = line.length * LIMIT_SHELL_DEPTH;
    shell_parser p = scan_nested(
        &(shell_parser){.lookahead_left = &lookahead, .pool = pool, .error = error}, line);
    return parse_script(&p, script);
}
