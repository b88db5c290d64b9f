/* What the files of the parser share. A function that returns false or NULL has set the error,
 * unless it only looks at the text. */
#pragma once

#include "box/shell/parse.h"

typedef struct pending_document pending_document;

/* A place in the text. A copy can look ahead without moving the original. */
typedef struct {
    const char *at, *end;
    size_t depth;
    size_t *lookahead_left; /* in bytes, for the whole line; see parse_sees_arithmetic() */
    bool is_in_substitution;
    pending_document *pending; /* here-documents that start after the next line break, last first */
    arena *pool;
    fault *error;
} shell_parser;

/* In scanner.c. Each of these reads through line continuations. */

/* The next byte, or NUL at the end. */
char scan_peek(shell_parser *p);

/* scan_match() returns where `text` ends if it comes next, or NULL. scan_take() also moves past it,
 * and scan_expect() also sets the error if it is absent. */
const char *scan_match(const shell_parser *p, const char *text);
bool scan_take(shell_parser *p, const char *text);
bool scan_expect(shell_parser *p, const char *text);

/* The same for a whole word, after any blanks. */
bool scan_sees_keyword(shell_parser *p, const char *keyword);
bool scan_take_keyword(shell_parser *p, const char *keyword);
bool scan_expect_keyword(shell_parser *p, const char *keyword);

/* The first skips blanks and a comment. The second also skips line breaks, and reads the
 * here-documents that start after them. */
void scan_skip_blanks(shell_parser *p);
bool scan_skip_lines(shell_parser *p);
bool scan_sees_word(shell_parser *p);

/* Where the variable's name that starts at `at` ends. That is `at` if there is none. */
const char *scan_name_end(const shell_parser *p, const char *at);

/* Sets the error for the text that comes next, and returns false. */
bool scan_unexpected(shell_parser *p);
void *scan_allocate(shell_parser *p, size_t size);

/* Goes a level deeper, within the limit. scan_leave() comes back and passes on `ok`. */
bool scan_enter(shell_parser *p);
bool scan_leave(shell_parser *p, bool ok);
bool scan_too_deep(shell_parser *p);

/* A parser for text that was cut out of `p`'s own. */
shell_parser scan_nested(const shell_parser *p, span text);

static inline bool byte_is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static inline bool byte_ends_word(char byte)
{
    return !byte || byte_is_one_of(byte, " \t\n;&|<>()");
}

/* In words.c, expansions.c and escapes.c. `tail` is where a word's next part goes, and each part
 * that is added moves it on. */

typedef struct {
    shell_part **next;
} part_tail;

shell_part *parse_add_part(shell_parser *p, part_tail *tail, shell_part_kind kind, span text);
shell_word *parse_word(shell_parser *p);
shell_word *parse_regex(shell_parser *p);
bool parse_sees_assignment(shell_parser *p, bool is_before_command);
shell_word *parse_assignment(shell_parser *p);

/* Reads text as between double quotes, up to `closer`, or with NUL to the end. */
bool parse_quoted_text(shell_parser *p, part_tail *tail, char closer);

/* Reads up to and through the `closer` that matches an `opener` just taken, which may be NUL if
 * there is no nesting. */
bool parse_enclosed(shell_parser *p, part_tail *tail, char opener, char closer, bool is_quoted);

/* Reads the expansion that starts here, with a `$` or a backtick. */
bool parse_expansion(shell_parser *p, part_tail *tail, bool is_quoted);

/* Reads the commands of $( ), <( ) or >( ), whose opening has been taken. */
bool parse_substitution(shell_parser *p, part_tail *tail, shell_part_kind kind);

/* True at a `((` that opens arithmetic rather than two subshells. */
bool parse_sees_arithmetic(const shell_parser *p);
bool parse_arithmetic(shell_parser *p, part_tail *tail);

/* Reads the rest of $'...', whose opening has been taken. */
bool parse_escaped_string(shell_parser *p, part_tail *tail);

/* In redirects.c. */

bool parse_sees_redirect(shell_parser *p);
shell_redirect *parse_redirect(shell_parser *p);

/* Reads the bodies of the here-documents that were waiting for the line break just taken. */
bool parse_pending_documents(shell_parser *p);

/* In lists.c and compound.c. */

shell_command *parse_new_command(shell_parser *p, shell_command_kind kind);

/* Reads commands, perhaps none, until something that cannot start one. */
bool parse_list(shell_parser *p, shell_command **first);

/* The same, where nothing else may follow. */
bool parse_script(shell_parser *p, shell_command **first);
shell_command *parse_command(shell_parser *p);

/* Adds `word` to the front of the command's data, whose order does not matter. Returns false if
 * `word` is NULL, so that the result of parsing it can be passed straight in. */
bool parse_add_data(shell_command *command, shell_word *word);

bool parse_sees_compound(shell_parser *p);
shell_command *parse_compound(shell_parser *p);

/* In conditions.c. Reads what follows `[[`. */
bool parse_test(shell_parser *p, shell_command *test);
