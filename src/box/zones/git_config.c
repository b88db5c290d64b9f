#include "box/zones/git_config.h"

#include "base/pieces.h"
#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

/* Counting files, not their depth, also bounds a file that includes itself many times. */
enum { LONGEST_FILE = 1 << 20, MOST_FILES = 48, LONGEST_WORD = 40 };

static void read_file(git_config_reader *reader, const char *path, bool is_trusted);

static bool is_of_name(char c)
{
    return ascii_is_digit(c) || c == '-' || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static char take_byte(span *rest)
{
    char first = span_first(*rest);
    *rest = span_after(*rest, rest->length > 0);
    return first;
}

/* Takes a section's header, which `rest` starts in after its opening bracket, and returns its name.
 * A bracket in a quoted subsection does not end it. */
static span take_section(span *rest)
{
    span name = span_take_while(rest, is_of_name);
    bool is_quoted = false;
    while (rest->length && span_first(*rest) != '\n') {
        char c = take_byte(rest);
        if (c == ']' && !is_quoted)
            break;
        if (c == '\\')
            take_byte(rest);
        is_quoted ^= c == '"';
    }
    return name;
}

/* Takes what follows a backslash in a value. A backslash before the end of a line joins the next
 * line on. */
static void take_escape(span *rest, buffer *value)
{
    static const char letters[] = "ntb";
    static const char meanings[] = "\n\t\b";
    span_take(rest, "\r");
    char c = take_byte(rest);
    const char *letter = c ? strchr(letters, c) : NULL;
    if (letter)
        buffer_add_byte(value, meanings[letter - letters]);
    else if (c != '\n')
        buffer_add_byte(value, c);
}

static void take_value(span *rest, buffer *value)
{
    bool is_quoted = false;
    size_t without_blanks = 0;
    buffer_clear(value);
    span_take_while(rest, is_blank);
    span_take(rest, "=");
    span_take_while(rest, is_blank);
    while (rest->length && span_first(*rest) != '\n' &&
           (is_quoted || !strchr("#;", span_first(*rest)))) {
        char c = take_byte(rest);
        if (c == '"')
            is_quoted = !is_quoted;
        else if (c == '\\')
            take_escape(rest, value);
        else
            buffer_add_byte(value, c);
        if (is_quoted || !is_blank(c))
            without_blanks = value->length;
    }
    value->length = without_blanks;
}

bool git_config_is_include(const git_config_item *item)
{
    return strcmp(item->name, "include.path") == 0 || strcmp(item->name, "includeif.path") == 0;
}

static void pass_on(git_config_reader *reader, git_config_item item, span section, span key)
{
    char name[2 * LONGEST_WORD];
    if (section.length >= LONGEST_WORD || key.length >= LONGEST_WORD)
        return;
    snprintf(name, sizeof name, "%.*s.%.*s", (int)section.length, section.bytes, (int)key.length,
             key.bytes);
    for (char *at = name; *at; at++)
        *at = ascii_lower(*at);
    item.name = name;
    reader->take(reader->context, &item);
    if (reader->is_thorough ? git_config_is_include(&item) : strcmp(name, "include.path") == 0)
        read_file(reader,
                  git_config_path(reader->zones, path_parent(item.file).text, item.value).text,
                  item.is_trusted);
}

static void read_items(git_config_reader *reader, git_config_item item, span rest)
{
    span section = SPAN("");
    buffer value = {0};
    rest = span_after(rest, text_bom_length(rest));
    for (span_take_while(&rest, ascii_is_space); rest.length;
         span_take_while(&rest, ascii_is_space)) {
        if (span_take(&rest, "[")) {
            section = take_section(&rest);
            continue;
        }
        span key = span_take_while(&rest, is_of_name);
        if (key.length) {
            take_value(&rest, &value);
            item.value = buffer_string(&value);
            pass_on(reader, item, section, key);
        }
        span_take_until(&rest, '\n');
    }
    reader->failed |= value.failed;
    buffer_free(&value);
}

static bool resolve(git_config_reader *reader, const char *path, arena *pool, const char **resolved)
{
    fault cause = {0};
    const sandbox *zones = reader->zones;
    sandbox without_agents = {.home = zones->home};
    bool ok = sandbox_resolve(reader->is_thorough ? &without_agents : zones, "/", path, NULL, pool,
                              resolved, &cause);
    reader->failed |= cause.kind == FAULT_OUT_OF_MEMORY;
    return ok;
}

/* Git takes a relative include from the folder of the file as it was named, even if that is a link.
 */
static void read_file(git_config_reader *reader, const char *path, bool is_trusted)
{
    arena pool = {0};
    buffer contents = {0};
    const char *resolved;
    if (reader->files_read < MOST_FILES && access(path, F_OK) == 0 &&
        resolve(reader, path, &pool, &resolved) &&
        path_read_start(resolved, LONGEST_FILE, &contents) && contents.bytes) {
        reader->files_read++;
        is_trusted = is_trusted && !sandbox_is_agents_ground(reader->zones, resolved);
        read_items(reader, (git_config_item){path, .is_trusted = is_trusted},
                   buffer_span(&contents));
    }
    reader->failed |= contents.failed;
    buffer_free(&contents);
    arena_free(&pool);
}

void git_config_read(git_config_reader *reader, const char *path)
{
    read_file(reader, path, true);
}

path_text git_config_path(const sandbox *zones, const char *folder, const char *value)
{
    if (value[0] == '~' && (!value[1] || value[1] == '/'))
        return path_join(zones->home, value + (value[1] ? 2 : 1));
    return value[0] == '/' ? path_join("/", value + 1) : path_join(folder, value);
}

/* Zones that were put together after a run has ended have no environment. */
static const char *variable(const sandbox *zones, const char *name)
{
    return zones->environment ? sandbox_variable(zones, name) : NULL;
}

path_text git_config_callers_file(const sandbox *zones, const char *name)
{
    const char *chosen = variable(zones, "XDG_CONFIG_HOME");
    path_text settings = git_config_path(zones, "/", chosen ? chosen : "~/.config");
    return path_join(path_join(settings.text, "git").text, name);
}

void git_config_read_callers(git_config_reader *reader)
{
    const char *chosen = variable(reader->zones, "GIT_CONFIG_GLOBAL");
    git_config_read(reader, "/etc/gitconfig");
    if (!chosen)
        git_config_read(reader, git_config_callers_file(reader->zones, "config").text);
    git_config_read(reader,
                    git_config_path(reader->zones, "/", chosen ? chosen : "~/.gitconfig").text);
}

void git_config_add_quoted(buffer *out, const char *text)
{
    buffer_add_byte(out, '"');
    for (; *text; text++) {
        buffer_add_string(out, strchr("\"\\\n", *text) ? "\\" : "");
        buffer_add(out, (span){*text == '\n' ? "n" : text, 1});
    }
    buffer_add_byte(out, '"');
}
