/* What the files of the command check share.
 *
 * An expanded word is a string in which marks stand for what only a run could tell. A mark is
 * ordinary text to the parser, so it survives when the word is parsed again as a script. */
#pragma once

#include "box/commands/command.h"
#include "box/shell/tree.h"

#define MARK_COMPUTED "\1"
#define MARK_FED "\2"      /* text from a download, or from a pipe by way of xargs */
#define MARK_PIPE "\3"     /* the path that <( ) gives */
#define MARK_SETUP "\4"    /* the output of a tool that sets up a shell, as pyenv does */
#define MARK_WILDCARD "\5" /* comes before each active `*`, `?` or `[` */
#define MARKS_OF_UNKNOWN_TEXT MARK_COMPUTED MARK_FED MARK_PIPE MARK_SETUP

/* Expanded words. The list ends with NULL. */
typedef const char *const *word_list;

typedef struct shell_function shell_function;
typedef struct function_call function_call;

typedef struct saved_folder {
    const char *folder;
    const struct saved_folder *below;
} saved_folder;

/* The folders that cd, pushd and popd keep. Each is resolved, or NULL if only a run could tell
 * it. */
typedef struct {
    const char *current, *previous;
    const saved_folder *pushed;
} shell_folders;

/* What a command gets on standard input, as far as is known. */
typedef struct {
    bool is_pipe;
    const char *text; /* of a here-document or here-string */
} shell_input;

/* What is known of a shell at one point of the line. A subshell works on a copy. */
typedef struct {
    shell_folders folders;
    shell_input input;
    shell_function *functions;
    function_call *call;
    size_t shells;     /* how many `sh` have been started on the way here */
    size_t forks;      /* how many pipelines and background jobs are around this point */
    size_t conditions; /* and how many branches */
} shell_state;

/* The check of one line, with the verdict so far. */
typedef struct {
    const plan *reach;
    arena pool;
    decision verdict;
    size_t depth, work;
    bool has_stopped;        /* nothing further could change the verdict, or be afforded */
    size_t downloads;        /* how many programs that download have been seen */
    bool last_printed_setup; /* the last program prints a script that sets up a shell */
    shell_function *defined; /* the functions of every scope */
} inspector;

static inline bool word_is_computed(const char *word)
{
    return strpbrk(word, MARKS_OF_UNKNOWN_TEXT) != NULL;
}

static inline bool word_is(const char *word, const char *text)
{
    return strcmp(word, text) == 0;
}

/* In inspector.c. The first refusal stands, unless a blocked command follows. */

void inspector_refuse(inspector *self, decision refusal);
void inspector_block(inspector *self, const char *what);
void inspector_block_fed_script(inspector *self);
void inspector_refuse_unparsed(inspector *self, const fault *error);

/* Returns `ok`, which says whether an allocation succeeded. If not, the line counts as blocked,
 * since the part that is left unread may hold a blocked command. */
bool inspector_had_memory(inspector *self, bool ok);

/* Counts work against the limit. Returns false once the inspector has stopped. */
bool inspector_spend(inspector *self, size_t bytes);

/* Goes into a command that another starts. If this returns true, call inspector_leave() after. */
bool inspector_enter(inspector *self);
void inspector_leave(inspector *self);

/* Moves `text` into the inspector's arena, and frees it. Returns NULL once the inspector has
 * stopped. */
const char *inspector_keep(inspector *self, buffer *text);
bool inspector_add_word(inspector *self, name_list *words, const char *word);

/* In walk.c. */

void inspect_script(inspector *self, shell_state *shell, span text);
void inspect_commands(inspector *self, shell_state *shell, const shell_command *first);

/* In words.c. Expanding a word inspects the commands inside it. */

/* Adds the words that `word` expands to. Returns false once the inspector has stopped. */
bool inspect_expand(inspector *self, const shell_state *shell, const shell_word *word,
                    name_list *words);

/* Expands a word as text, with no braces, `~` or wildcards. Returns NULL once the inspector has
 * stopped. */
const char *inspect_expand_text(inspector *self, const shell_state *shell, const shell_word *word);

/* A copy of `word` with `mark` wherever it has `placeholder`, or NULL once the inspector has
 * stopped. */
const char *inspect_replace(inspector *self, const char *word, const char *placeholder,
                            const char *mark);

/* functions.c */

void inspect_define(inspector *self, shell_state *shell, const shell_command *definition);

/* Inspects the function that `words` may call. Returns true if that is sure to be what runs. */
bool inspect_call(inspector *self, shell_state *shell, word_list words);
void inspect_uncalled_functions(inspector *self);

/* The handlers of programs. Each takes the words after the program's name. */
typedef void program_handler(inspector *self, shell_state *shell, word_list arguments);

program_handler inspect_return, inspect_unset;                             /* functions.c */
program_handler inspect_cd, inspect_pushd, inspect_popd;                   /* folders.c */
program_handler inspect_shell, inspect_source, inspect_eval, inspect_trap; /* shells.c */
program_handler inspect_find, inspect_tar, inspect_rm;

/* In program.c. Inspects one program with its arguments. `words` holds at least the name. */
void inspect_program(inspector *self, shell_state *shell, word_list words);

/* In shells.c. Joins `words` with spaces, as eval does, and inspects that as a script. */
void inspect_joined_script(inspector *self, shell_state *shell, word_list words);

/* In wrappers.c and tools.c. Each returns false if it does not know the name. */
bool inspect_wrapper(inspector *self, shell_state *shell, span name, word_list arguments);
bool inspect_file_tool(inspector *self, const shell_state *shell, span name, word_list arguments);

/* In folders.c. Where `word` leads from `folder`: resolved, or NULL if that is unknown. */
const char *inspect_folder(inspector *self, const char *folder, const char *word);

/* In paths.c. */

typedef enum {
    USE_NONE,
    USE_READ,
    USE_WRITE,
    USE_ENTRY, /* changes the name itself, so a link there is not followed */
} path_use;

/* Refuses the line if the zones do not allow this use of the path. A path that only a run could
 * tell is let through. */
void inspect_path(inspector *self, const char *folder, const char *word, path_use use);
bool word_names_link(const char *folder, const char *word);

/* In removal.c. Blocks the line if removing all of `word` takes the root or the home. */
void inspect_removal(inspector *self, const char *folder, const char *word);
