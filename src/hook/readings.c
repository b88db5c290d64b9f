#include "hook/readings.h"

#include "base/ascii.h"
#include "base/text.h"
#include "hook/spaces.h"

#include <stdio.h>
#include <unistd.h>

#define NARROW_SPACE "\xe2\x80\xaf"

static path_text taken_literally(const path_reader *in, const char *written)
{
    return written[0] == '/' ? path_join("/", written + 1) : path_join(in->folder, written);
}

path_text reading_as_shell(const path_reader *in, const char *written)
{
    if (written[0] == '~' && (!written[1] || written[1] == '/'))
        return path_join(in->home, written + (written[1] ? 2 : 1));
    return taken_literally(in, written);
}

/* Strikes out each `..` with the step before it, as the agents' tools do. The kernel would instead
 * take `link/..` for the folder above the link's target. `path` must fit in a path_text, and an
 * empty one stays empty. */
static path_text without_steps_back(const char *path)
{
    path_text result = {""};
    size_t length = 0;
    if (!path[0])
        return result;
    for (const char *at = path; *at == '/';) {
        span step = {at, 1 + strcspn(at + 1, "/")};
        at += step.length;
        if (span_is(step, "/..")) {
            result.text[length] = '\0';
            const char *slash = strrchr(result.text, '/');
            length = slash ? (size_t)(slash - result.text) : 0;
        } else if (!span_is(step, "/") && !span_is(step, "/.")) {
            memcpy(result.text + length, step.bytes, step.length);
            length += step.length;
        }
    }
    result.text[length ? length : 1] = '\0';
    result.text[0] = '/';
    return result;
}

static bool add_unless_last(const path_reader *in, const char *written, const char *path,
                            reading_list *found)
{
    size_t count = found->paths.count;
    return (count && strcmp(found->paths.each[count - 1], path) == 0) ||
           (names_add(&found->written, in->pool, written) &&
            names_add(&found->paths, in->pool, arena_string(in->pool, span_of(path)))) ||
           fault_out_of_memory(in->error);
}

bool readings_add_path(const path_reader *in, const char *written, const char *path,
                       reading_list *found)
{
    if (strlen(path) >= sizeof(path_text))
        return add_unless_last(in, written, "", found);
    return add_unless_last(in, written, path, found) &&
           (!strstr(path, "/..") ||
            add_unless_last(in, written, without_steps_back(path).text, found));
}

/* macOS puts a narrow space into the name of a screenshot. Where "9.00 AM.png" is absent, Claude
 * Code reads the file with the other kind of space. */
static bool add_other_screenshot(const path_reader *in, const char *written, const char *path,
                                 reading_list *found)
{
    static const struct {
        const char *ending, *other;
    } endings[] = {
        {" AM.png", NARROW_SPACE "AM.png"},
        {" PM.png", NARROW_SPACE "PM.png"},
        {NARROW_SPACE "AM.png", " AM.png"},
        {NARROW_SPACE "PM.png", " PM.png"},
    };
    size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t ending = strlen(endings[i].ending);
        if (!span_ends_with(span_of(path), span_of(endings[i].ending)))
            continue;
        const char *other =
            arena_printf(in->pool, "%.*s%s", (int)(length - ending), path, endings[i].other);
        return other ? readings_add_path(in, written, other, found)
                     : fault_out_of_memory(in->error);
    }
    return true;
}

static bool add_those_of_claude(const path_reader *in, const char *written, reading_list *found)
{
    const char *trimmed = arena_string(in->pool, spaces_trim_as_javascript(span_of(written)));
    if (!trimmed)
        return fault_out_of_memory(in->error);
    path_text path = reading_as_shell(in, trimmed);
    return readings_add_path(in, written, path.text, found) &&
           add_other_screenshot(in, written, path.text, found);
}

static bool exists(const path_reader *in, const char *written)
{
    return access(without_steps_back(taken_literally(in, written).text).text, F_OK) == 0;
}

/* Users point Gemini CLI at a file with @name, and its model copies that. The tools drop the sign
 * and any slashes after it, unless something really has that name. */
static const char *without_at_sign(const path_reader *in, const char *written)
{
    if (written[0] != '@' || exists(in, written))
        return written;
    const char *rest = written + 1 + strspn(written + 1, "/\\");
    path_text first_step;
    snprintf(first_step.text, sizeof first_step.text, "%.*s", (int)strcspn(written, "/\\"),
             written);
    bool is_a_name = rest == written + 1 && exists(in, first_step.text);
    return *rest && !is_a_name ? rest : written;
}

/* Gemini CLI decodes a whole path as if it were part of an address, so %2e%2e is a step back. If
 * any part cannot be decoded, it leaves all as it was. */
static path_text percent_decoded(const char *path)
{
    path_text plain = without_steps_back(path);
    path_text decoded;
    size_t length = 0;
    for (const char *at = plain.text; *at; at += *at == '%' ? 3 : 1) {
        if (*at == '%' && !(ascii_is_hex_digit(at[1]) && ascii_is_hex_digit(at[2])))
            return plain;
        decoded.text[length++] = (char)(*at == '%' ? ascii_fixed_number(at + 1, 2, 16) : *at);
    }
    decoded.text[length] = '\0';
    bool is_text =
        strlen(decoded.text) == length && text_valid_length(span_of(decoded.text)) == length;
    return is_text ? without_steps_back(decoded.text) : plain;
}

/* Gemini CLI's `replace` decodes a path, follows its links, and then decodes the result once more.
 * Both stages are readings. */
static bool add_decoded(const path_reader *in, const char *written, const char *name,
                        reading_list *found)
{
    path_text once = percent_decoded(taken_literally(in, name).text);
    path_text resolved;
    fault ignored;
    return readings_add_path(in, written, once.text, found) &&
           (!once.text[0] || !path_resolve("/", once.text, NULL, &resolved, &ignored) ||
            readings_add_path(in, written, percent_decoded(resolved.text).text, found));
}

static bool add_those_of_gemini(const path_reader *in, const char *written, reading_list *found)
{
    const char *name = without_at_sign(in, written);
    return add_decoded(in, written, written, found) &&
           (name == written || add_decoded(in, written, name, found));
}

/* Only Claude Code knows ~. The others take it for a folder of that name. */
bool readings_add(const path_reader *in, const char *written, reading_list *found)
{
    if (!readings_add_path(in, written, reading_as_shell(in, written).text, found))
        return false;
    if (in->dialect == PATHS_OF_CLAUDE)
        return add_those_of_claude(in, written, found);
    return readings_add_path(in, written, taken_literally(in, written).text, found) &&
           (in->dialect != PATHS_OF_GEMINI || add_those_of_gemini(in, written, found));
}

path_text reading_of_command_folder(const path_reader *in, const char *written)
{
    return in->dialect == PATHS_OF_GEMINI ? without_steps_back(taken_literally(in, written).text)
                                          : reading_as_shell(in, written);
}

bool reading_is_searched_for(const path_reader *in, const char *written)
{
    path_text direct = percent_decoded(taken_literally(in, without_at_sign(in, written)).text);
    return written[0] != '/' && access(direct.text, F_OK) != 0;
}
