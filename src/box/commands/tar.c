/* tar, whose mode decides what its paths are for. */
#include "box/commands/options.h"

static const name_set options_with_value =
    "-f --file -C --directory -T --files-from -X --exclude-from -I --use-compress-program -b -H "
    "-N -g --exclude --transform --strip-components --owner --group --mode --mtime --format --sort";

typedef struct {
    bool packs, unpacks, prints;
} tar_mode;

static void add_short_option(inspector *self, name_list *words, char letter, word_list *rest)
{
    const char *name = arena_printf(&self->pool, "-%c", letter);
    if (inspector_add_word(self, words, name) && **rest &&
        set_has(options_with_value, span_of(name)))
        inspector_add_word(self, words, *(*rest)++);
}

/* Rewrites `tar czf a.tgz` as `tar -c -z -f a.tgz`. Returns NULL once the inspector has stopped. */
static word_list with_dashes(inspector *self, word_list arguments)
{
    if (!*arguments || !ascii_is_letter(**arguments))
        return arguments;
    name_list words = {0};
    word_list rest = arguments + 1;
    for (const char *letter = *arguments; *letter && inspector_spend(self, 0); letter++)
        add_short_option(self, &words, *letter, &rest);
    for (; *rest; rest++)
        inspector_add_word(self, &words, *rest);
    return self->has_stopped ? NULL : words.each;
}

static tar_mode read_mode(option_reader reader)
{
    tar_mode mode = {0};
    for (option found; option_next(&reader, &found);) {
        mode.packs |= set_has("-c -r -u --create --append --update", found.name);
        mode.unpacks |= set_has("-x --extract --get", found.name);
        mode.prints |= set_has("-O --to-stdout", found.name);
    }
    return mode;
}

void inspect_tar(inspector *self, shell_state *shell, word_list arguments)
{
    option_reader reader = {.rest = with_dashes(self, arguments),
                            .with_value = {options_with_value}};
    if (!reader.rest)
        return;
    tar_mode mode = read_mode(reader);
    const char *folder = shell->folders.current;
    const char *members_folder = folder;
    for (option found; option_next(&reader, &found);) {
        if (word_is(found.value, "-"))
            continue;
        if (set_has("-C --directory", found.name))
            members_folder = inspect_folder(self, members_folder, found.value);
        else if (set_has("-f --file", found.name))
            inspect_path(self, folder, found.value, mode.packs ? USE_WRITE : USE_READ);
        else if (set_has("-T --files-from -X --exclude-from", found.name))
            inspect_path(self, folder, found.value, USE_READ);
        else if (!found.name.length && mode.packs)
            inspect_path(self, members_folder, found.value, USE_READ);
    }
    if (mode.unpacks && !mode.prints && members_folder)
        inspect_path(self, NULL, members_folder, USE_WRITE);
}
