#include "arguments.h"

#include "base/suggest.h"
#include "gate/validate/today.h"

bool is_help_flag(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static const option_spec *find_option(const command *chosen, span name, fault *error)
{
    suggestion hint = {.typed = name};
    for (const option_spec *option = chosen->options; option->name; option++) {
        if (span_is(name, option->name) ||
            (option->short_name && span_is(name, option->short_name)))
            return option;
        suggestion_offer(&hint, span_of(option->name));
    }
    fault_set(error, "unknown option %s%s", text_quote(name).text, suggestion_nearest(&hint).text);
    return NULL;
}

/* Reads one option with its value, and leaves `*words` at the last word that it used. */
static bool take_option(const command *chosen, char ***words, arena *pool, arguments *given,
                        fault *error)
{
    const char *word = **words;
    const char *equals = strchr(word, '=');
    const option_spec *option =
        find_option(chosen, equals ? span_between(word, equals) : span_of(word), error);
    if (!option)
        return false;
    const char **place = &given->options[option - chosen->options];
    if (!option->value) {
        *place = word;
        return !equals || fault_set(error, "%s takes no value", option->name);
    }
    const char *setting = equals ? equals + 1 : *++*words;
    if (!setting || (!equals && span_starts_with(span_of(setting), SPAN("--"))))
        return fault_set(error, "%s needs a value: %s %s", option->name, option->name,
                         option->value);
    if (option->repeats && !names_add(&given->lists[option - chosen->options], pool, setting))
        return fault_out_of_memory(error);
    /* An option that is given twice is refused. Letting the last one win would drop a policy or a
     * pin in silence. */
    if (*place && !option->repeats && strcmp(*place, setting) != 0)
        return fault_set(error, "%s is given twice; it takes one %s", option->name, option->value);
    *place = setting;
    return true;
}

static bool check_complete(const command *chosen, const arguments *given, fault *error)
{
    size_t most = chosen->takes_two ? 2 : chosen->operand ? 1 : 0;
    if (!chosen->takes_many && given->operand_count > most)
        return fault_set(error, "unexpected argument %s",
                         text_quote(span_of(given->operands[most])).text);
    if (chosen->operand && !chosen->may_lack_operand && given->operand_count == 0)
        return fault_set(error, "no %s is given", chosen->operand);
    for (const option_spec *option = chosen->options; option->name; option++)
        if (option->required && !given->options[option - chosen->options])
            return fault_set(error, "%s %s is required", option->name, option->value);
    return true;
}

bool arguments_parse(const command *chosen, char **words, arena *pool, arguments *given,
                     fault *error)
{
    size_t count = 0;
    while (words[count])
        count++;
    *given = (arguments){.operands = arena_zeroed(pool, count, sizeof(char *))};
    if (!given->operands)
        return fault_out_of_memory(error);
    for (bool options_ended = false; *words && !given->wants_help && !given->program; words++) {
        const char *word = *words;
        if (options_ended && chosen->runs_program)
            given->program = (const char *const *)words;
        else if (options_ended || word[0] != '-' || !word[1])
            given->operands[given->operand_count++] = word;
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else if (is_help_flag(word))
            given->wants_help = true;
        else if (!take_option(chosen, &words, pool, given, error))
            return false;
    }
    return given->wants_help || check_complete(chosen, given, error);
}

bool arguments_read_as_of(const char *typed, moment *as_of, fault *error)
{
    *as_of = (moment){0};
    return !typed || moment_read_as_of("--as-of", typed, as_of, error);
}
