/* The lines of a diff that belong to no file: mail headers, commit messages, counts of changes and
 * signatures. git passes over them all. Some tell of a change that the diff does not show, and
 * those are refused. */
#include "base/text.h"
#include "gate/code/diff_parser.h"

enum { SHORTEST_HASH = 7 };

/* A line that starts with `start`, and holds `part` if there is one, is refused for this reason. */
typedef struct {
    const char *start, *part, *reason;
} refusal;

#define COMBINED                                                                                   \
    "this is the combined diff of a merge, which leaves changes out; give `git diff` against one " \
    "parent"
#define ENCODED "this mail is encoded, so its lines are not those of the files; decode it first"
#define NOT_UNIFIED "this is not a unified diff; make it with `diff -u`"
#define NO_HEADER "this line belongs to a file's header, but no 'diff --git' line starts that"
#define NOT_SHOWN "this tells of a change without showing it; make the diff with git"
#define SUBMODULE "this only sums up a submodule; make the diff with --submodule=short"

static const refusal refused_anywhere[] = {
    {"\x1b[", NULL, "this diff is coloured; make it with --no-color"},
    {"diff --cc ", NULL, COMBINED},
    {"diff --combined ", NULL, COMBINED},
    {"@@@ -", NULL, COMBINED},
    {"@@ -", NULL, "this hunk follows neither a file's header nor the end of another hunk"},
    {"* Unmerged path ", NULL, "this file has a conflict, which the diff does not show"},
    {"Submodule ", " contains modified content", SUBMODULE},
    {"Submodule ", " contains untracked content", SUBMODULE},
    {"Content-Transfer-Encoding:", "quoted-printable", ENCODED},
    {"Content-Transfer-Encoding:", "base64", ENCODED},
    {0},
};

/* These are refused only outside a commit's message, which may say any of them. */
static const refusal refused_outside_messages[] = {
    {"Only in ", ": ", "this names a file without showing it; make the diff with `diff -ruN`"},
    {"Common subdirectories: ", NULL,
     "this folder was not compared; make the diff with `diff -ruN`"},
    {"Binary files ", " differ", NOT_SHOWN},
    {"Files ", " differ", NOT_SHOWN},
    {"Symbolic links ", " differ", NOT_SHOWN},
    {"File ", " while file ", NOT_SHOWN},
    {"***************", NULL, NOT_UNIFIED},
    {"old mode ", NULL, NO_HEADER},
    {"new mode ", NULL, NO_HEADER},
    {"new file mode ", NULL, NO_HEADER},
    {"deleted file mode ", NULL, NO_HEADER},
    {"rename ", NULL, NO_HEADER},
    {"copy from ", NULL, NO_HEADER},
    {"GIT binary patch", NULL, NO_HEADER},
    {0},
};

static bool check_against(const diff_parser *in, const refusal *refusals)
{
    for (const refusal *each = refusals; each->start; each++)
        if (diff_line_starts(in, each->start) &&
            (!each->part || span_holds(in->line, span_of(each->part))))
            return diff_refuse(in, "%s", each->reason);
    return true;
}

static bool take_hash(span *text)
{
    return span_take_while(text, ascii_is_hex_digit).length >= SHORTEST_HASH;
}

/* Whether the line sums up a submodule, as "Submodule lib 1234567..89abcde:" does. */
static bool is_submodule_range(span line)
{
    if (!span_take(&line, "Submodule "))
        return false;
    while (line.length) {
        span word = span_take_until(&line, ' ');
        if (take_hash(&word) && span_take(&word, ".."))
            return true;
    }
    return false;
}

/* Whether the line is such as "3c3" above "< old", which is what `diff` writes without -u. */
static bool is_at_normal_diff(const diff_parser *in)
{
    return ascii_is_digit(span_first(in->line)) && !span_holds(in->line, SPAN(" ")) &&
           (span_starts_with(in->rest, SPAN("< ")) || span_starts_with(in->rest, SPAN("> ")));
}

/* Whether this is the first line of a commit in a log, in a log of one line each, or in a mail. */
static bool starts_commit(span line)
{
    (void)(span_take(&line, "commit ") || span_take(&line, "From "));
    return take_hash(&line) && (!line.length || span_first(line) == ' ');
}

static bool check_merge_was_shown(const diff_parser *in)
{
    return !in->prose.merge_line || fault_at(in->error, (position){in->prose.merge_line, 1},
                                             "the log does not show what this merge changes; add "
                                             "--first-parent, or give `git diff BASE...HEAD`");
}

/* Notes a line such as " 3 files changed, 5 insertions(+)". */
static void note_summary(diff_parser *in)
{
    span line = in->line;
    int64_t count;
    if (span_take(&line, " ") && span_take_number(&line, &count) &&
        (span_take(&line, " file changed") || span_take(&line, " files changed"))) {
        in->prose.summary_line = in->line_number;
        in->prose.files_owed = (size_t)count;
    }
}

/* Whether the line looks like part of a hunk. Text before the first file may have a list with
 * dashes, or a rule of them. */
static bool is_stray(const diff_parser *in)
{
    char first = span_first(in->line);
    if (in->prose.is_mail && (span_is(in->line, "-- ") || span_is(in->line, "--")))
        return false;
    if (in->prose.place == PROSE_AT_START && first == '-')
        return !diff_line_starts(in, "- ") && !diff_line_starts(in, "--");
    if (in->prose.place == PROSE_RIGHT_AFTER_FILE && (first == ' ' || first == '\\'))
        return !text_is_blank(in->line);
    return first == '+' || first == '-';
}

static bool is_cut_before_hunk(const diff_parser *in)
{
    if (in->is_line_cut && in->prose.place == PROSE_RIGHT_AFTER_FILE)
        return !text_is_blank(in->line);
    span after_next = in->rest;
    span_take_until(&after_next, '\n');
    return !after_next.length && (diff_line_starts(in, "diff -") || diff_line_starts(in, "--- ") ||
                                  diff_line_starts(in, "+++ "));
}

static bool check_outside_message(const diff_parser *in)
{
    if (!check_against(in, refused_outside_messages))
        return false;
    if (is_at_normal_diff(in))
        return diff_refuse(in, NOT_UNIFIED);
    if (is_cut_before_hunk(in))
        return diff_refuse(in, "the input is truncated: it ends before the next file's first hunk");
    return !is_stray(in) ||
           diff_refuse(in,
                       "%s stands outside any hunk; a hunk's counts are wrong, or its start is "
                       "missing",
                       text_quote(in->line).text);
}

bool diff_pass_prose(diff_parser *in)
{
    prose_state *prose = &in->prose;
    if (!check_against(in, refused_anywhere))
        return false;
    if (is_submodule_range(in->line))
        return diff_refuse(in, SUBMODULE);
    if (starts_commit(in->line) || diff_line_starts(in, "Subject: ")) {
        if (!check_merge_was_shown(in))
            return false;
        prose->place = PROSE_IN_MESSAGE;
        prose->is_mail |= diff_line_starts(in, "Subject: ");
    }
    if (prose->place != PROSE_IN_MESSAGE && !check_outside_message(in))
        return false;
    if (prose->place == PROSE_RIGHT_AFTER_FILE && !text_is_blank(in->line))
        prose->place = PROSE_BETWEEN_FILES;
    if (prose->place == PROSE_IN_MESSAGE && !prose->is_mail && diff_line_starts(in, "Merge: "))
        prose->merge_line = in->line_number;
    note_summary(in);
    diff_advance(in);
    return true;
}

void diff_prose_note_file(diff_parser *in)
{
    in->prose.place = PROSE_RIGHT_AFTER_FILE;
    in->prose.merge_line = 0;
    in->prose.files_owed -= in->prose.files_owed > 0;
}

/* Only the last count of files must be met, since a cover letter counts the files of other
 * mails. */
bool diff_prose_finish(const diff_parser *in)
{
    if (in->prose.files_owed)
        return fault_at(in->error, (position){in->prose.summary_line, 1},
                        "this counts more files than the diff below it shows; the diff is cut "
                        "off, or was made with --stat and without -p");
    return check_merge_was_shown(in);
}
