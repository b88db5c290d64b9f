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

/* Ends with NULL. */
typedef const char *const *word_list;

typedef struct shell_function shell_function;
typedef struct function_call function_call;

typedef struct saved_folder {
    const char *folder;
    const struct saved_folder *below;
} saved_folder;

/* Folders are resolved, or NULL where they are computed. */
typedef struct {
    const char *current, *previous;
    const saved_folder *pushed;
} shell_folders;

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

typedef struct {
    const plan *reach;
    arena pool;
    decision verdict;
    size_t depth, work;
    bool has_stopped; /* nothing further could change the verdict, or be afforded */
    size_t downloads;
    bool last_printed_setup;
    shell_function *defined; /* in any scope */
} judge;

static inline bool word_is_computed(const char *word)
{
    return strpbrk(word, MARKS_OF_UNKNOWN_TEXT) != NULL;
}

static inline bool word_is(const char *word, const char *text)
{
    return strcmp(word, text) == 0;
}

/* command_verdict.c. The first refusal stands, unless a blocked command follows. */

void judge_refuse(judge *j, decision refusal);
void judge_block(judge *j, const char *what);
void judge_block_fed_script(judge *j);
void judge_refuse_unparsed(judge *j, const fault *error);

/* Returns `ok`. If that is false, refuses the line and stops. */
bool judge_had_memory(judge *j, bool ok);

/* Counts work against the limit. Returns false once the judge has stopped. */
bool judge_spend(judge *j, size_t bytes);

/* Goes into a command that another starts. If this returns true, call judge_leave() after. */
bool judge_enter(judge *j);
void judge_leave(judge *j);

/* Moves `text` into the judge's arena, and frees it. Returns NULL once the judge has stopped. */
const char *judge_keep(judge *j, buffer *text);
bool judge_add_word(judge *j, name_list *words, const char *word);

/* command_walk.c */

void judge_script(judge *j, shell_state *shell, span text);
void judge_commands(judge *j, shell_state *shell, const shell_command *first);

/* command_words.c. Expanding a word judges the commands inside it. */

bool judge_expand(judge *j, const shell_state *shell, const shell_word *word, name_list *words);

/* With no braces, `~` or wildcards. Returns NULL once the judge has stopped. */
const char *judge_expand_text(judge *j, const shell_state *shell, const shell_word *word);

/* `word` with `mark` wherever it has `placeholder`, or NULL as above. */
const char *judge_replace(judge *j, const char *word, const char *placeholder, const char *mark);

/* command_functions.c */

void judge_define(judge *j, shell_state *shell, const shell_command *definition);

/* Judges the function that `words` may call. Returns true if that is sure to be what runs. */
bool judge_call(judge *j, shell_state *shell, word_list words);
void judge_uncalled_functions(judge *j);

/* The handlers of programs. Each takes the words after the program's name. */
typedef void program_handler(judge *j, shell_state *shell, word_list arguments);

program_handler judge_return, judge_unset;                         /* command_functions.c */
program_handler judge_cd, judge_pushd, judge_popd;                 /* command_folders.c */
program_handler judge_shell, judge_source, judge_eval, judge_trap; /* command_shells.c */
program_handler judge_find, judge_tar, judge_rm;

/* command_program.c. `words` holds at least the name. */
void judge_program(judge *j, shell_state *shell, word_list words);

/* command_shells.c. Joins `words` with spaces, as eval does. */
void judge_joined_script(judge *j, shell_state *shell, word_list words);

/* command_wrappers.c and command_tools.c. Each returns false if it does not know the name. */
bool judge_wrapper(judge *j, shell_state *shell, span name, word_list arguments);
bool judge_file_tool(judge *j, const shell_state *shell, span name, word_list arguments);

/* command_folders.c. Where `word` leads from `folder`: resolved, or NULL if that is unknown. */
const char *judge_folder(judge *j, const char *folder, const char *word);

/* command_paths.c */

typedef enum {
    USE_NONE,
    USE_READ,
    USE_WRITE,
    USE_ENTRY, /* changes the name itself, so a link there is not followed */
} path_use;

void judge_path(judge *j, const char *folder, const char *word, path_use use);
bool word_names_link(const char *folder, const char *word);

/* command_removal.c. Blocks the line if removing all of `word` takes the root or the home. */
void judge_removal(judge *j, const char *folder, const char *word);
