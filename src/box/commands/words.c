/* Expanding words as far as that can be done without running anything.
 *
 * A word first becomes a pattern, in which a backslash protects each quoted byte that would
 * otherwise be special. Braces, `~` and wildcards are then read from the pattern. */
#include "box/commands/judge.h"
#include "box/shell/braces.h"

typedef struct {
    buffer text;
    bool is_pattern;
} draft;

static void add_literal(draft *out, span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (out->is_pattern && strchr("\\{},.~*?[", text.bytes[i]))
            buffer_add_byte(&out->text, '\\');
        buffer_add_byte(&out->text, text.bytes[i]);
    }
}

static const char *known_or_computed(const char *text)
{
    return text ? text : MARK_COMPUTED;
}

static const char *parameter_value(const judge *j, const shell_state *shell, span name)
{
    if (span_is(name, "HOME"))
        return known_or_computed(j->reach->zones->home);
    return known_or_computed(span_is(name, "PWD") ? shell->folders.current : NULL);
}

static const char *judge_substitution(judge *j, const shell_state *shell, const shell_part *part)
{
    shell_state own = *shell;
    own.forks += part->kind != PART_OUTPUT;
    if (part->kind == PART_PIPE_TO)
        own.input = (shell_input){.is_pipe = true};
    size_t downloads = j->downloads;
    j->last_printed_setup = false;
    judge_commands(j, &own, part->script);

    const shell_command *script = part->script;
    bool is_one_program = script && script->kind == SHELL_SIMPLE && script->words && !script->next;
    bool has_downloaded = j->downloads != downloads;
    if (is_one_program && j->last_printed_setup && !has_downloaded)
        return MARK_SETUP;
    if (part->kind != PART_OUTPUT)
        return MARK_PIPE;
    if (is_one_program && span_is(script->words->source, "pwd"))
        return known_or_computed(shell->folders.current);
    return has_downloaded ? MARK_FED : MARK_COMPUTED;
}

static const char *expansion_value(judge *j, const shell_state *shell, const shell_part *part)
{
    if (part->kind == PART_COMPUTED)
        return MARK_COMPUTED;
    return part->kind == PART_PARAMETER ? parameter_value(j, shell, part->text)
                                        : judge_substitution(j, shell, part);
}

static void add_parts(judge *j, const shell_state *shell, const shell_part *part, draft *out)
{
    for (; part && judge_spend(j, 0); part = part->next) {
        if (part->inner)
            judge_expand_text(j, shell, &(shell_word){.parts = part->inner});
        if (part->kind == PART_BARE) {
            buffer_add(&out->text, part->text);
        } else if (part->kind == PART_QUOTED) {
            add_literal(out, part->text);
        } else {
            span value = span_of(expansion_value(j, shell, part));
            if (judge_spend(j, value.length))
                add_literal(out, value);
        }
    }
}

const char *judge_expand_text(judge *j, const shell_state *shell, const shell_word *word)
{
    draft out = {0};
    add_parts(j, shell, word->parts, &out);
    return judge_keep(j, &out.text);
}

/* Returns the rest of the pattern. */
static const char *expand_tilde(const judge *j, const shell_state *shell, const char *pattern,
                                buffer *out)
{
    span prefix = {pattern, strcspn(pattern, "/")};
    if (*pattern != '~')
        return pattern;
    span name = span_is(prefix, "~") ? SPAN("HOME") : span_is(prefix, "~+") ? SPAN("PWD") : prefix;
    buffer_add_string(out, parameter_value(j, shell, name));
    return pattern + prefix.length;
}

static const char *finish_word(judge *j, const shell_state *shell, const char *pattern)
{
    buffer out = {0};
    const char *last_bracket = strrchr(pattern, ']');
    for (const char *at = expand_tilde(j, shell, pattern, &out); *at; at++) {
        if (*at == '*' || *at == '?' || (*at == '[' && last_bracket && at < last_bracket))
            buffer_add_string(&out, MARK_WILDCARD);
        at += at[0] == '\\' && at[1];
        buffer_add_byte(&out, *at);
    }
    return judge_keep(j, &out);
}

/* Apart from its caller, so that the fault is off the stack during the recursion. */
__attribute__((noinline)) static bool add_expansions(judge *j, const shell_state *shell,
                                                     const char *pattern, name_list *words)
{
    brace_result made = {0};
    fault error;
    bool is_whole = shell_expand_braces(pattern, &j->pool, &made, &error);
    if (!is_whole)
        judge_refuse_unparsed(j, &error);
    judge_spend(j, made.bytes);
    for (size_t i = 0; i < made.words.count; i++)
        if (*made.words.each[i] &&
            !judge_add_word(j, words, finish_word(j, shell, made.words.each[i])))
            return false;
    return is_whole || judge_add_word(j, words, MARK_COMPUTED);
}

bool judge_expand(judge *j, const shell_state *shell, const shell_word *word, name_list *words)
{
    draft out = {.is_pattern = true};
    add_parts(j, shell, word->parts, &out);
    const char *pattern = judge_keep(j, &out.text);
    if (!pattern)
        return false;
    return strchr(pattern, '{') ? add_expansions(j, shell, pattern, words)
                                : judge_add_word(j, words, finish_word(j, shell, pattern));
}

const char *judge_replace(judge *j, const char *word, const char *placeholder, const char *mark)
{
    buffer out = {0};
    buffer_reserve(&out, strlen(word));
    for (const char *found = strstr(word, placeholder); *placeholder && found;
         found = strstr(word, placeholder)) {
        buffer_add(&out, span_between(word, found));
        buffer_add_string(&out, mark);
        word = found + strlen(placeholder);
    }
    buffer_add_string(&out, word);
    return judge_keep(j, &out);
}
