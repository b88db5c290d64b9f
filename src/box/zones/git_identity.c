/* Git is not asked: the supervisor runs no program that it would have to find on PATH. */
#include "box/zones/git_identity.h"

#include <stdio.h>

enum { LONGEST_SETTINGS = 1 << 20, MOST_NESTED_INCLUDES = 4 };

static void copy_identity(const plan *reach, const char *folder, const char *path, int depth,
                          buffer *out);

static bool starts_with_word(span line, const char *word)
{
    size_t length = strlen(word);
    return line.length > length &&
           span_equals_ignoring_case((span){line.bytes, length}, span_of(word)) &&
           strchr(" \t=]", line.bytes[length]);
}

static void follow_include(const plan *reach, const char *file, span line, int depth, buffer *out)
{
    const char *name = line.bytes + strlen("path");
    name += strspn(name, " \t=\"");
    path_text included;
    snprintf(included.text, sizeof included.text, "%.*s", (int)strcspn(name, "\"\r\n"), name);
    if (depth < MOST_NESTED_INCLUDES)
        copy_identity(reach, path_parent(file).text, included.text, depth + 1, out);
}

/* Lines are copied whole, so that git itself reads their quoting, and the last one still wins. */
static void copy_lines(const plan *reach, const char *file, const char *at, int depth, buffer *out)
{
    span section = SPAN("");
    for (at += strspn(at, " \t\r\n"); *at; at += strspn(at, " \t\r\n")) {
        span line = {at, strcspn(at, "\r\n")};
        at += line.length;
        if (line.bytes[0] == '[') {
            section = line;
        } else if (starts_with_word(section, "[user") &&
                   (starts_with_word(line, "name") || starts_with_word(line, "email"))) {
            buffer_add(out, line);
            buffer_add_byte(out, '\n');
        } else if (starts_with_word(section, "[include") && starts_with_word(line, "path")) {
            follow_include(reach, file, line, depth, out);
        }
    }
}

static void copy_identity(const plan *reach, const char *folder, const char *path, int depth,
                          buffer *out)
{
    arena pool = {0};
    buffer links = {0};
    buffer contents = {0};
    const char *file;
    fault ignored;
    if (sandbox_resolve(reach->zones, folder, path, &links, &pool, &file, &ignored) &&
        path_read_start(file, LONGEST_SETTINGS, &contents))
        copy_lines(reach, file, buffer_string(&contents), depth, out);
    buffer_free(&contents);
    buffer_free(&links);
    arena_free(&pool);
}

static void add_identity(const plan *reach, buffer *out)
{
    const char *chosen = sandbox_variable(reach->zones, "GIT_CONFIG_GLOBAL");
    const char *settings = sandbox_variable(reach->zones, "XDG_CONFIG_HOME");
    buffer_add_string(out, "[user]\n");
    copy_identity(reach, "/", "/etc/gitconfig", 0, out);
    if (!chosen)
        copy_identity(reach, "/", path_join(settings ? settings : "~/.config", "git/config").text,
                      0, out);
    copy_identity(reach, "/", chosen ? chosen : "~/.gitconfig", 0, out);
}

const char *git_make_up_settings(const plan *reach, made_up_files *files)
{
    buffer text = {0};
    add_identity(reach, &text);
    const char *path =
        made_up_add(files, reach->zones->mode == MODE_FULL ? "/etc/gitconfig" : "gitconfig", &text);
    buffer_free(&text);
    return path;
}
