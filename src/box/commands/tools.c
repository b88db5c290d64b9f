/* Which arguments of the common file tools are paths, and what is done to them. */
#include "box/commands/options.h"

typedef struct {
    name_set names;
    path_use operands;
    path_use first, last; /* where these differ from the others; `last` only of two or more */

    name_set valued;   /* options whose value is no path */
    name_set reads;    /* options whose value is read */
    name_set writes;   /* options whose value is written */
    name_set targets;  /* the same, in place of the last operand */
    name_set attached; /* options with an optional value */
    name_set paired;   /* options with two values, which must also be in `valued` */

    bool has_script;     /* the first operand is a pattern, a script or a mode */
    name_set scripts;    /* options that give it instead */
    name_set in_place;   /* options with which the operands are written */
    name_set only_reads; /* options with which they are only read */
    name_set no_paths;   /* options with which, apart from `last`, they are mere text */
    name_set recursive;  /* options that set `lists_here` */
    bool lists_here;     /* with no operand it reads the current folder */
} file_tool;

#define TARGET "-t --target-directory"

static const file_tool tools[] = {
    {"cat tac rev less more zcat bzcat xzcat wc md5sum sha1sum sha256sum sha512sum b2sum cksum "
     "comm",
     .operands = USE_READ},
    {"head tail", USE_READ, .valued = "-n -c -s --lines --bytes --pid"},
    {"ls", USE_READ, .valued = "-I -w -T --ignore --hide --sort --time-style", .lists_here = true},
    {"tree", USE_READ, .valued = "-L -I -P --filelimit", .writes = "-o", .lists_here = true},
    {"du", USE_READ, .valued = "-d -B -t --max-depth --exclude --threshold", .lists_here = true},
    {"stat", USE_READ, .valued = "-c --format --printf"},
    {"file", USE_READ, .valued = "-e -F -P", .reads = "-f -m"},
    {"cut", USE_READ, .valued = "-b -c -d -f --delimiter --fields --output-delimiter"},
    {"paste", USE_READ, .valued = "-d --delimiters"},
    {"join", USE_READ, .valued = "-t -a -e -j -o -v -1 -2"},
    {"column", USE_READ, .valued = "-s -o -c -N"},
    {"nl", USE_READ, .valued = "-b -n -s -v -w -i"},
    {"od hexdump strings", USE_READ, .valued = "-A -j -N -t -n -s -e"},
    {"base64 shasum fold", USE_READ, .valued = "-w -a"},
    {"cmp", USE_READ, .valued = "-i -n"},
    {"diff", USE_READ, .valued = "-U -C -I -x -F -W -L --exclude --label", .reads = "-X"},
    {"sort", USE_READ, .valued = "-k -t -S --key --field-separator", .writes = "-o -T --output"},
    {"shuf", USE_READ, .valued = "-n -i", .writes = "-o --output", .no_paths = "-e --echo"},
    {"iconv", USE_READ, .valued = "-f -t", .writes = "-o --output"},
    {"uniq", USE_READ, .last = USE_WRITE, .valued = "-f -s -w"},
    {"xxd", USE_READ, .last = USE_WRITE, .valued = "-c -g -l -s -o -n"},
    {"split", USE_READ, .last = USE_WRITE, .valued = "-a -b -C -l -n -t"},

    {"grep egrep fgrep zgrep", USE_READ,
     .valued = "-e -m -A -B -C -d -D --regexp --max-count --context --after-context "
               "--before-context --include --exclude --exclude-dir --label",
     .reads = "-f --file --exclude-from", .has_script = true, .scripts = "-e -f --regexp --file",
     .recursive = "-r -R --recursive"},
    {"rg", USE_READ,
     .valued = "-e -m -A -B -C -g -t -T -r -j -M -E -d --regexp --max-count --context --glob "
               "--after-context --before-context --iglob --type --type-not --type-add --replace "
               "--color --colors --sort --sortr --max-depth --max-columns --max-filesize "
               "--threads --encoding --engine",
     .reads = "-f --file --ignore-file", .has_script = true,
     .scripts = "-e -f --regexp --file --files", .lists_here = true},
    {"sed", USE_READ, .valued = "-e -l --expression", .reads = "-f --file", .attached = "-i",
     .has_script = true, .scripts = "-e -f --expression --file", .in_place = "-i --in-place"},
    {"awk gawk mawk", USE_READ, .valued = "-F -v -e -i --field-separator --assign --source",
     .reads = "-f --file", .has_script = true, .scripts = "-e -f --source --file",
     .in_place = "-i"},
    {"perl", .valued = "-e -E -I", .attached = "-i -M -m -F", .has_script = true,
     .scripts = "-e -E", .in_place = "-i"},
    {"jq", USE_READ, .valued = "--indent --arg --argjson --slurpfile --rawfile",
     .reads = "-f --from-file", .paired = "--arg --argjson --slurpfile --rawfile",
     .has_script = true, .scripts = "-f --from-file", .no_paths = "--args --jsonargs"},

    {"cp", USE_READ, .last = USE_WRITE, .valued = "-S --suffix", .targets = TARGET},
    {"install", USE_READ, .last = USE_WRITE, .valued = "-m -o -g -S --mode --owner --group",
     .targets = TARGET, .in_place = "-d --directory"},
    {"rsync", USE_READ, .last = USE_WRITE,
     .valued = "-e -f --rsh --filter --exclude --include --chmod --rsync-path",
     .reads = "--exclude-from --include-from --files-from"},
    {"mv", USE_ENTRY, .valued = "-S --suffix", .targets = TARGET},
    {"ln", USE_READ, .last = USE_ENTRY, .valued = "-S --suffix", .targets = TARGET,
     .no_paths = "-s --symbolic"},
    {"rmdir unlink", .operands = USE_ENTRY},
    {"mkdir mkfifo", USE_WRITE, .valued = "-m --mode"},
    {"touch", USE_WRITE, .valued = "-d -t --date", .reads = "-r --reference"},
    {"tee", .operands = USE_WRITE},
    {"truncate", USE_WRITE, .valued = "-s --size", .reads = "-r --reference"},
    {"shred", USE_WRITE, .valued = "-n -s --iterations --size"},
    {"chmod chgrp", USE_WRITE, .reads = "--reference", .has_script = true,
     .scripts = "-r -w -x --reference"},
    {"patch", USE_READ, .first = USE_WRITE, .valued = "-p -F -z", .reads = "-i --input",
     .writes = "-o -d --output --directory"},

    {"gzip gunzip bzip2 bunzip2 xz unxz", USE_WRITE, .valued = "-S -T",
     .only_reads = "-c -l -t --stdout --list --test"},
    {"zip", USE_READ, .first = USE_WRITE, .valued = "-x -i -P"},
    {"unzip", .first = USE_READ, .valued = "-x -P", .writes = "-d"},
    {"curl",
     .valued = "-A -b -C -d -e -E -F -H -m -r -u -U -w -x -X -y -Y -z --header --data --data-raw",
     .reads = "-T -K --upload-file --config",
     .writes = "-o -c -D --output --output-dir --cookie-jar --dump-header"},
    {"wget", .valued = "-t -T -w -U -e -l -A -R -D -I -X", .attached = "-n",
     .reads = "-i --input-file",
     .writes = "-O -P -o -a --output-document --directory-prefix --output-file"},
};

/* One call of a tool. Options may follow operands, so all are read before any operand is
 * inspected. */
typedef struct {
    inspector *self;
    const char *folder;
    bool is_piped_to;
    file_tool tool; /* as the options so far have changed it */
    name_list operands;
} invocation;

static void inspect_file(const invocation *call, const char *word, path_use use)
{
    if (!word_is(word, "-"))
        inspect_path(call->self, call->folder, word, use);
}

static void take_option(invocation *call, const option *found)
{
    file_tool *tool = &call->tool;
    bool is_target = set_has(tool->targets, found->name);
    if (set_has(tool->reads, found->name))
        inspect_file(call, found->value, USE_READ);
    if (is_target || set_has(tool->writes, found->name))
        inspect_file(call, found->value, USE_WRITE);
    if (is_target)
        tool->last = USE_NONE;
    if (set_has(tool->scripts, found->name))
        tool->has_script = false;
    if (set_has(tool->recursive, found->name))
        tool->lists_here = true;
    if (set_has(tool->in_place, found->name))
        tool->operands = USE_WRITE;
    if (set_has(tool->only_reads, found->name))
        tool->operands = USE_READ;
    if (set_has(tool->no_paths, found->name))
        tool->operands = USE_NONE;
}

static path_use use_of_operand(const file_tool *tool, size_t index, size_t count)
{
    if (index == 0 && tool->has_script)
        return USE_NONE;
    if (index == 0 && tool->first)
        return tool->first;
    return index && index + 1 == count && tool->last ? tool->last : tool->operands;
}

static void inspect_operands(const invocation *call)
{
    size_t count = call->operands.count;
    for (size_t i = 0; i < count; i++)
        inspect_file(call, call->operands.each[i], use_of_operand(&call->tool, i, count));
    bool has_paths = count > call->tool.has_script;
    if (!has_paths && call->tool.lists_here && call->folder && !call->is_piped_to)
        inspect_file(call, call->folder, USE_READ);
}

bool inspect_file_tool(inspector *self, const shell_state *shell, span name, word_list arguments)
{
    const file_tool *tool = tools;
    while (!set_has(tool->names, name))
        if (++tool == tools + COUNT_OF(tools))
            return false;
    invocation call = {
        .self = self,
        .folder = shell->folders.current,
        .is_piped_to = shell->input.is_pipe,
        .tool = *tool,
    };
    option_reader reader = {
        .rest = arguments,
        .with_value = {tool->valued, tool->reads, tool->writes, tool->targets},
        .with_attached_value = tool->attached,
    };
    for (option found; option_next(&reader, &found);) {
        if (found.name.length)
            take_option(&call, &found);
        else
            inspector_add_word(self, &call.operands, found.value);
        reader.rest += *reader.rest && set_has(tool->paired, found.name);
    }
    inspect_operands(&call);
    return true;
}
