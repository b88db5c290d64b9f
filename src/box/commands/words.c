/* Expanding words as far as that can be done without running anything.
 *
 * A word first becomes a pattern, in which a backslash protects each quoted byte that would
 * otherwise be special. Braces, `~` and wildcards are then read from the pattern. */
#include "box/commands/inspector.h"
#include "box/shell/braces.h"

#include "base/stack.h"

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

static const char *parameter_value(const inspector *self, const shell_state *shell, span name)
{
    if (span_is(name, "HOME"))
        return known_or_computed(self->reach->zones->home);
    return known_or_computed(span_is(name, "PWD") ? shell->folders.current : NULL);
}

static const char *inspect_substitution(inspector *self, const shell_state *shell,
                                        const shell_part *part)
{
    shell_state own = *shell;
    own.forks += part->kind != PART_OUTPUT;
    if (part->kind == PART_PIPE_TO)
        own.input = (shell_input){.is_pipe = true};
    size_t downloads = self->downloads;
    self->last_printed_setup = false;
    inspect_commands(self, &own, part->script);

    const shell_command *script = part->script;
    bool is_one_program = script && script->kind == SHELL_SIMPLE && script->words && !script->next;
    bool has_downloaded = self->downloads != downloads;
    if (is_one_program && self->last_printed_setup && !has_downloaded)
        return MARK_SETUP;
    if (part->kind != PART_OUTPUT)
        return MARK_PIPE;
    if (is_one_program && span_is(script->words->source, "pwd"))
        return known_or_computed(shell->folders.current);
    return has_downloaded ? MARK_FED : MARK_COMPUTED;
}

static const char *expansion_value(inspector *self, const shell_state *shell,
                                   const shell_part *part)
{
    if (part->kind == PART_COMPUTED)
        return MARK_COMPUTED;
    return part->kind == PART_PARAMETER ? parameter_value(self, shell, part->text)
                                        : inspect_substitution(self, shell, part);
}

static void add_parts(inspector *self, const shell_state *shell, const shell_part *part, draft *out)
{
    for (; part && inspector_spend(self, 0); part = part->next) {
        if (part->inner)
            inspect_expand_text(self, shell, &(shell_word){.parts = part->inner});
        if (part->kind == PART_BARE) {
            buffer_add(&out->text, part->text);
        } else if (part->kind == PART_QUOTED) {
            add_literal(out, part->text);
        } else {
            span value = span_of(expansion_value(self, shell, part));
            if (inspector_spend(self, value.length))
                add_literal(out, value);
        }
    }
}

const char *inspect_expand_text(inspector *self, const shell_state *shell, const shell_word *word)
{
    draft out = {0};
    add_parts(self, shell, word->parts, &out);
    return inspector_keep(self, &out.text);
}

/* Adds what a leading `~` stands for, and returns the rest of the pattern. */
static const char *expand_tilde(const inspector *self, const shell_state *shell,
                                const char *pattern, buffer *out)
{
    span prefix = {pattern, strcspn(pattern, "/")};
    if (*pattern != '~')
        return pattern;
    span name = span_is(prefix, "~") ? SPAN("HOME") : span_is(prefix, "~+") ? SPAN("PWD") : prefix;
    buffer_add_string(out, parameter_value(self, shell, name));
    return pattern + prefix.length;
}

static const char *finish_word(inspector *self, const shell_state *shell, const char *pattern)
{
    buffer out = {0};
    const char *last_bracket = strrchr(pattern, ']');
    for (const char *at = expand_tilde(self, shell, pattern, &out); *at; at++) {
        if (*at == '*' || *at == '?' || (*at == '[' && last_bracket && at < last_bracket))
            buffer_add_string(&out, MARK_WILDCARD);
        at += at[0] == '\\' && at[1];
        buffer_add_byte(&out, *at);
    }
    return inspector_keep(self, &out);
}

OWN_FRAME static bool add_expansions(inspector *self, const shell_state *shell, const char *pattern,
                                     name_list *words)
{
    brace_result made = {0};
    fault error;
    bool is_whole = shell_expand_braces(pattern, &self->pool, &made, &error);
    if (!is_whole)
        inspector_refuse_unparsed(self, &error);
    inspector_spend(self, made.bytes);
    for (size_t i = 0; i < made.words.count; i++)
        if (*made.words.each[i] &&
            !inspector_add_word(self, words, finish_word(self, shell, made.words.each[i])))
            return false;
    return is_whole || inspector_add_word(self, words, MARK_COMPUTED);
}

bool inspect_expand(inspector *self, const shell_state *shell, const shell_word *word,
                    name_list *words)
{
    draft out = {.is_pattern = true};
    add_parts(self, shell, word->parts, &out);
    const char *pattern = inspector_keep(self, &out.text);
    if (!pattern)
        return false;
    return strchr(pattern, '{')
               ? add_expansions(self, shell, pattern, words)
               : inspector_add_word(self, words, finish_word(self, shell, pattern));
}

const char *inspect_replace(inspector *self, const char *word, const char *placeholder,
                            const char *mark)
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
    return inspector_keep(self, &out);
}
