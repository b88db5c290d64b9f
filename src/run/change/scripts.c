#include "run/change/scripts.h"

#include "base/pieces.h"
#include "base/system/file.h"
#include "box/shell/parse.h"

/* Words after which the next one that is no option says what is run. */
#define STARTERS                                                                                   \
    "sh bash dash zsh . source python pypy node deno bun tsx ruby perl php "                       \
    "env exec time timeout nice npx uv poetry pipenv coverage run"

static bool is_part_of_version(char c)
{
    return ascii_is_digit(c) || c == '.';
}

static bool is_starter(const char *word)
{
    span name = span_of(file_base_name(word));
    while (name.length > 1 && is_part_of_version(name.bytes[name.length - 1]))
        name.length--;
    return span_is_among(name, STARTERS);
}

static bool is_duration(const char *word)
{
    span unit = span_of(word);
    return span_take_while(&unit, ascii_is_digit).length && unit.length <= 1;
}

/* Adds the script of one simple command, if it has one. Python's -m and a shell's -c take something
 * other than a file. */
static bool add_script_of(const name_list *words, arena *pool, name_list *found)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->each[i];
        if (span_is_among(span_of(word), "-m -c"))
            return true;
        if (is_starter(word) || word[0] == '-' || strchr(word, '=') || is_duration(word))
            continue;
        return (i == 0 && !strchr(word, '/')) || names_add(found, pool, word);
    }
    return true;
}

/* What only the running shell knows is left out, as the start of `$PWD/check.sh` is. */
static const char *known_text_of(const shell_word *word, arena *pool)
{
    const char *text = "";
    for (const shell_part *part = word->parts; text && part; part = part->next) {
        bool is_known = part->kind == PART_BARE || part->kind == PART_QUOTED;
        text = is_known
                   ? arena_printf(pool, "%s%.*s", text, (int)part->text.length, part->text.bytes)
                   : "";
    }
    return text;
}

static bool add_scripts_in(const shell_command *command, arena *pool, name_list *found)
{
    for (; command; command = command->next) {
        name_list words = {0};
        for (const shell_word *word = command->words; word; word = word->next)
            if (!names_add(&words, pool, known_text_of(word, pool)))
                return false;
        if (!add_script_of(&words, pool, found) || !add_scripts_in(command->body, pool, found))
            return false;
    }
    return true;
}

bool scripts_find(const verify_settings *command, arena *pool, name_list *found)
{
    if (!command->command_line)
        return add_script_of(&command->command, pool, found);
    shell_command *parsed = NULL;
    fault cause = {0};
    return (shell_parse(span_of(command->command_line), pool, &parsed, &cause) ||
            cause.kind != FAULT_OUT_OF_MEMORY) &&
           add_scripts_in(parsed, pool, found);
}

static bool ends_with_steps(const char *path, const char *steps)
{
    size_t length = strlen(path);
    size_t wanted = strlen(steps);
    return wanted <= length && strcmp(path + length - wanted, steps) == 0 &&
           (wanted == length || path[length - wanted - 1] == '/');
}

bool scripts_lead_to(const name_list *scripts, const char *path)
{
    for (size_t i = 0; i < scripts->count; i++) {
        span script = span_of(scripts->each[i]);
        while (span_take(&script, "./") || span_take(&script, "../") || span_take(&script, "/"))
            ;
        if (ends_with_steps(path, script.bytes) ||
            (scripts->each[i][0] == '/' && ends_with_steps(script.bytes, path)))
            return true;
    }
    return false;
}
