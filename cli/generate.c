#include "generate.h"

#include "base/suggest.h"
#include "gate/validate/bundled.h"

/* The kind follows from the name that --help gives the value. A name in small letters, such as
 * claude|codex, is the list of choices itself. */
completion_kind completion_of(const option_spec *option)
{
    static const struct {
        const char *value;
        completion_kind kind;
    } kinds[] = {
        {"FILE", COMPLETE_FILE},     {"PATH", COMPLETE_FILE},   {"DOC", COMPLETE_FILE},
        {"TRACE", COMPLETE_FILE},    {"KEY", COMPLETE_FILE},    {"DIR", COMPLETE_FOLDER},
        {"POLICY", COMPLETE_POLICY}, {"AGENT", COMPLETE_AGENT},
    };
    if (!option->value)
        return COMPLETE_NOTHING;
    if (option->choice || ascii_lower(option->value[0]) == option->value[0])
        return COMPLETE_CHOICE;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(option->value, kinds[i].value) == 0)
            return kinds[i].kind;
    return option->name && strcmp(option->name, "--env") == 0 ? COMPLETE_VARIABLE
                                                              : COMPLETE_NOTHING;
}

void completion_add_choices(buffer *out, const option_spec *option)
{
    for (size_t i = 0; option->choice && option->choice(i); i++)
        buffer_printf(out, "%s%s", i ? " " : "", option->choice(i));
    for (const char *at = option->value; !option->choice && *at; at++)
        buffer_add(out, *at == '|' ? SPAN(" ") : (span){at, 1});
}

void completion_add_bundled(buffer *out)
{
    for (const bundled_policy *each = bundled_policies; each->name; each++)
        buffer_printf(out, "%s" BUNDLED_PREFIX "%s", each == bundled_policies ? "" : " ",
                      each->name);
}

static exit_code run(const arguments *given, console *io)
{
    static const struct {
        const char *name;
        void (*add)(buffer *out, const command *const *commands);
    } kinds[] = {{"man", manual_add}, {"bash", bash_completion_add}, {"zsh", zsh_completion_add}};
    suggestion hint = {.typed = span_of(given->operands[0])};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (span_is(hint.typed, kinds[i].name)) {
            kinds[i].add(&io->out.pending, all_commands);
            return EXIT_PASS;
        }
        suggestion_offer(&hint, span_of(kinds[i].name));
    }
    return console_error(io, "cannot generate %s%s", text_quote(hint.typed).text,
                         suggestion_or_choices(&hint).text);
}

static const option_spec options[] = {{0}};

const command generate_command = {
    .name = "generate",
    .summary = "print the manual page, or the completions for a shell",
    .operand = "man|bash|zsh",
    .options = options,
    .details = "Prints the manual page, or the completions for bash or zsh. `make install` puts\n"
               "all three in place, so this is for other ways of installing.",
    .example = "source <(vetbox generate bash)",
    .run = run,
};
