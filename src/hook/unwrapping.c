#include "hook/unwrapping.h"

#include "base/macros.h"
#include "base/text.h"
#include "hook/spaces.h"

static const char *const posix_shells[] = {"sh", "bash", "zsh"};
static const char *const windows_shells[] = {"cmd",      "cmd.exe",    "pwsh",
                                             "pwsh.exe", "powershell", "powershell.exe"};

/* Takes the first word off `line`, which must be trimmed and stays so. */
static span take_word(span *line)
{
    size_t length = 0;
    for (int32_t ignored; length < line->length;) {
        span rest = {line->bytes + length, line->length - length};
        size_t size = text_decode(rest, &ignored);
        span character = {rest.bytes, size ? size : 1};
        if (!spaces_trim_as_javascript(character).length)
            break;
        length += character.length;
    }
    span word = {line->bytes, length};
    *line = spaces_trim_as_javascript((span){line->bytes + length, line->length - length});
    return word;
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

/* The name without its folders or quotes. */
static span program_of(span word)
{
    const char *end = word.bytes + word.length;
    while (end > word.bytes && is_quote(end[-1]))
        end--;
    const char *start = end;
    while (start > word.bytes && !strchr("/\\\"'", start[-1]))
        start--;
    return span_between(start, end);
}

/* A quoted path may hold spaces, as "C:\Program Files\PowerShell\pwsh.exe" does. */
static span take_program(span *line)
{
    const char *closing = line->length && is_quote(line->bytes[0])
                              ? memchr(line->bytes + 1, line->bytes[0], line->length - 1)
                              : NULL;
    const char *start = line->bytes;
    if (closing)
        *line = span_between(closing, line->bytes + line->length);
    span last = take_word(line);
    return program_of(span_between(start, last.bytes + last.length));
}

/* The entry of `shells` that equals `name` in any letter case, or NULL. */
static const char *find_shell(span name, const char *const *shells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_equals_ignoring_case(name, span_of(shells[i])))
            return shells[i];
    return NULL;
}

static bool has_command_flag(span rest)
{
    while (rest.length) {
        span flag = take_word(&rest);
        if (span_equals_ignoring_case(flag, SPAN("/c")) ||
            span_equals_ignoring_case(flag, SPAN("-c")) ||
            span_equals_ignoring_case(flag, SPAN("-command")))
            return true;
    }
    return false;
}

static bool refuse(span wrapper, fault *error)
{
    return fault_set(error,
                     "Gemini CLI would take %s off this line and run the rest as a command; give "
                     "that command by itself",
                     text_quote(wrapper).text);
}

/* A quoted command means the same with its wrapper or without. But it may begin with another
 * wrapper, so the loop goes on inside the quotes. */
bool unwrapping_check(const char *line, fault *error)
{
    for (span rest = span_of(line);;) {
        rest = spaces_trim_as_javascript(rest);
        span name = take_program(&rest);
        if (find_shell(name, windows_shells, COUNT_OF(windows_shells)))
            return !has_command_flag(rest) || refuse(name, error);
        const char *shell = find_shell(name, posix_shells, COUNT_OF(posix_shells));
        span flag = take_word(&rest);
        if (!shell || !span_equals_ignoring_case(flag, SPAN("-c")) || !rest.length)
            return true;
        if (!span_is(name, shell) || !span_is(flag, "-c"))
            return refuse(name, error);
        if (!is_quote(rest.bytes[0])) {
            span first = take_word(&rest);
            return !rest.length || strchr("-+", first.bytes[0]) || refuse(name, error);
        }
        rest = (span){rest.bytes + 1, rest.length - 1};
    }
}
