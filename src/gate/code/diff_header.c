/* The lines above a file's hunks. git names a file up to three times there, and programs differ in
 * which they believe, so all must agree. */
#include "base/text.h"
#include "gate/code/diff_names.h"

#define NO_FILE "/dev/null"

typedef enum {
    OLD_MODE,
    NEW_MODE,
    DELETED_MODE,
    ADDED_MODE,
    RENAME_FROM,
    RENAME_TO,
    COPY_FROM,
    COPY_TO,
    SIMILARITY,
    DISSIMILARITY,
    INDEX,
    FIELD_COUNT
} header_field;

static const char *const field_starts[FIELD_COUNT] = {
    "old mode ",  "new mode ",  "deleted file mode ", "new file mode ",    "rename from ",
    "rename to ", "copy from ", "copy to ",           "similarity index ", "dissimilarity index ",
    "index ",
};

/* The lines of a header that git wrote, as they stand. What is not given is empty. */
typedef struct {
    span fields[FIELD_COUNT];
    name_pair hashes; /* of the contents, from the index line */
    span index_mode;
    name_pair marked; /* the names after --- and +++ */
} git_header;

static bool has(const git_header *header, header_field field)
{
    return header->fields[field].length > 0;
}

/* Refuses any but the usual modes. git takes any octal number, and would make a link of 120777
 * too. */
static bool check_mode(diff_parser *in, span mode)
{
    return span_is_among(mode, "100644 100755 100664 120000 160000") ||
           diff_refuse(in, "%s is not the mode of a file, a link or a submodule",
                       text_quote(mode).text);
}

static bool read_index(diff_parser *in, span text, git_header *header)
{
    header->hashes.old = span_take_while(&text, ascii_is_hex_digit);
    bool has_dots = span_take(&text, "..");
    header->hashes.new = span_take_while(&text, ascii_is_hex_digit);
    if (!has_dots || !header->hashes.old.length || !header->hashes.new.length ||
        (text.length && !span_take(&text, " ")))
        return diff_refuse(in, "expected a line such as 'index 83db48f..bf269f4 100644', found %s",
                           text_quote(in->line).text);
    header->index_mode = text;
    return !text.length || check_mode(in, text);
}

static bool read_field(diff_parser *in, header_field field, git_header *header)
{
    span text = span_after(in->line, strlen(field_starts[field]));
    if (header->fields[field].length)
        return diff_refuse(in, "the header has a second line that starts with '%s'",
                           field_starts[field]);
    header->fields[field] = text;
    if (field <= ADDED_MODE)
        return check_mode(in, text);
    if (field <= COPY_TO && span_holds(text, SPAN("\t")))
        return diff_refuse(in, "this name holds a tab, and is not in quotes");
    if (field <= COPY_TO)
        return diff_name_read(in, text, &header->fields[field]);
    return field != INDEX || read_index(in, text, header);
}

/* Moves past a line of a header, which must be whole. */
static bool pass_header_line(diff_parser *in)
{
    if (in->is_line_cut)
        return diff_refuse(in, "the input is truncated: it ends inside the header of a file");
    diff_advance(in);
    return true;
}

static bool read_fields(diff_parser *in, git_header *header)
{
    for (;;) {
        header_field field = OLD_MODE;
        while (field < FIELD_COUNT && !diff_line_starts(in, field_starts[field]))
            field++;
        if (field == FIELD_COUNT)
            return true;
        if ((!in->is_line_cut && !read_field(in, field, header)) || !pass_header_line(in))
            return false;
    }
}

static bool expect(diff_parser *in, const char *start)
{
    if (in->is_at_end || in->is_line_cut)
        return diff_refuse(in, "the input is truncated: it ends inside the header of a file");
    return diff_line_starts(in, start) ||
           diff_refuse(in, "expected a line that starts with '%s', found %s", start,
                       text_quote(in->line).text);
}

/* Reads the line that starts with `mark`. The name is empty if it says that there is no file. */
static bool read_marked_name(diff_parser *in, const char *mark, span *name)
{
    if (!expect(in, mark) || !diff_name_read(in, span_after(in->line, strlen(mark)), name))
        return false;
    if (span_is(*name, NO_FILE))
        *name = SPAN("");
    diff_advance(in);
    return true;
}

static bool read_marked_names(diff_parser *in, name_pair *names)
{
    return read_marked_name(in, "--- ", &names->old) && read_marked_name(in, "+++ ", &names->new) &&
           expect(in, "@@ -");
}

/* Whether a line is one of a binary patch: a letter that counts the bytes, and five characters for
 * each four of those. */
static bool is_base85_line(span line)
{
    char first = span_first(line);
    size_t bytes = (size_t)(first >= 'a' ? first - 'a' + 27 : first - 'A' + 1);
    return ascii_is_letter(first) && line.length == 1 + (bytes + 3) / 4 * 5 &&
           !span_holds(line, SPAN(" "));
}

static bool is_at_binary_block(const diff_parser *in)
{
    return diff_line_starts(in, "literal ") || diff_line_starts(in, "delta ");
}

/* Moves past a binary patch. One block makes the new file and a second the old one. Each ends with
 * an empty line. */
static bool pass_binary_patch(diff_parser *in)
{
    diff_advance(in);
    if (!is_at_binary_block(in))
        return expect(in, "literal ");
    while (is_at_binary_block(in)) {
        do
            diff_advance(in);
        while (is_base85_line(in->line));
        if (in->is_at_end || in->line.length)
            return diff_refuse(in, "the binary patch is cut off or damaged here");
        diff_advance(in);
    }
    return true;
}

static bool read_body_start(diff_parser *in, git_header *header, file_header *file)
{
    bool has_patch = span_is(in->line, "GIT binary patch");
    file->is_binary = has_patch || (diff_line_starts(in, "Binary files ") &&
                                    span_holds(in->line, SPAN(" differ")));
    if (file->is_binary && !has(header, INDEX) && !has(header, ADDED_MODE) &&
        !has(header, DELETED_MODE))
        return diff_refuse(in, "the header of this binary file lacks its 'index' line");
    if (file->is_binary)
        return has_patch ? pass_binary_patch(in) : pass_header_line(in);
    bool has_lines = diff_line_starts(in, "--- ") || diff_line_starts(in, "+++ ") ||
                     diff_line_starts(in, "@@ -");
    return !has_lines || read_marked_names(in, &header->marked);
}

static bool settle_status(diff_parser *in, const git_header *header, file_header *file)
{
    const bool claims[] = {
        [FILE_ADDED] = has(header, ADDED_MODE),
        [FILE_DELETED] = has(header, DELETED_MODE),
        [FILE_RENAMED] = has(header, RENAME_FROM),
        [FILE_COPIED] = has(header, COPY_FROM),
    };
    for (file_status status = FILE_ADDED; status <= FILE_COPIED; status++) {
        if (claims[status] && file->status)
            return diff_refuse(in, "the headers disagree: a file is only one of new, deleted, "
                                   "renamed and copied");
        file->status = claims[status] ? status : file->status;
    }
    static const header_field pairs[] = {OLD_MODE, RENAME_FROM, COPY_FROM};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (has(header, pairs[i]) != has(header, pairs[i] + 1))
            return diff_refuse(in, "this file's header has only one of '%s...' and '%s...'",
                               field_starts[pairs[i]], field_starts[pairs[i] + 1]);
    return true;
}

static bool settle_modes(diff_parser *in, const git_header *header, file_header *file)
{
    int claims = has(header, OLD_MODE) + has(header, ADDED_MODE) + has(header, DELETED_MODE);
    file->old_mode = header->fields[has(header, DELETED_MODE) ? DELETED_MODE : OLD_MODE];
    file->mode = header->fields[has(header, ADDED_MODE) ? ADDED_MODE : NEW_MODE];
    if (!claims)
        file->mode = file->old_mode = header->index_mode;
    span stated = file->mode.length ? file->mode : file->old_mode;
    return (claims <= 1 &&
            (!header->index_mode.length || span_equals(header->index_mode, stated))) ||
           diff_refuse(in, "the headers disagree about the mode of this file");
}

static bool check_name(diff_parser *in, span first, span second)
{
    return span_equals(first, second) ||
           diff_refuse(in, "the headers disagree: one line has %s where another has %s",
                       text_quote(first.length ? first : SPAN(NO_FILE)).text,
                       text_quote(second.length ? second : SPAN(NO_FILE)).text);
}

static bool settle_names(diff_parser *in, span text, const git_header *header, file_header *file)
{
    header_field from = file->status == FILE_COPIED ? COPY_FROM : RENAME_FROM;
    name_pair moved = {header->fields[from], header->fields[from + 1]};
    name_pair names;
    if (!diff_names_split(in, text, header->marked, moved, &names))
        return false;
    if (diff_line_starts(in, "@@ -") && !file->is_binary &&
        (!check_name(in, file->status == FILE_ADDED ? SPAN("") : names.old, header->marked.old) ||
         !check_name(in, file->status == FILE_DELETED ? SPAN("") : names.new, header->marked.new)))
        return false;
    bool is_whole = moved.old.length
                        ? span_equals(names.old, moved.old) && span_equals(names.new, moved.new)
                        : span_equals(names.old, names.new);
    if (moved.old.length && !is_whole &&
        (!check_name(in, diff_name_without_prefix(names.old), moved.old) ||
         !check_name(in, diff_name_without_prefix(names.new), moved.new)))
        return false;
    if (!diff_names_settle(in, names, is_whole ? PREFIXES_ABSENT : PREFIXES_PRESENT, file))
        return false;
    /* `git diff --no-index` names two files, and `git apply` then moves one to the other. */
    if (file->status == FILE_MODIFIED && !span_equals(file->old_path, file->path))
        file->status = FILE_RENAMED;
    return file->status >= FILE_RENAMED || check_name(in, file->old_path, file->path);
}

/* Whether a hash, which may be cut short, is git's SHA-1 or SHA-256 of an empty file. */
static bool is_hash_of_empty_file(span hash)
{
    return span_starts_with(SPAN("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"), hash) ||
           span_starts_with(
               SPAN("473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"), hash);
}

/* Whether a header with no hunk below it tells the whole of a change. */
static bool needs_no_hunk(const diff_parser *in, const git_header *header, const file_header *file)
{
    if (file->status == FILE_ADDED || file->status == FILE_DELETED)
        return has(header, INDEX)
                   ? is_hash_of_empty_file(file->status == FILE_ADDED ? header->hashes.new
                                                                      : header->hashes.old)
                   : !in->is_at_end;
    return span_equals(header->hashes.old, header->hashes.new) &&
           (!has(header, SIMILARITY) || span_is(header->fields[SIMILARITY], "100%")) &&
           (has(header, OLD_MODE) || has(header, RENAME_FROM) || has(header, COPY_FROM));
}

static bool settle(diff_parser *in, span names, const git_header *header, file_header *file)
{
    if (!settle_status(in, header, file) || !settle_modes(in, header, file) ||
        !settle_names(in, names, header, file))
        return false;
    return file->is_binary || diff_line_starts(in, "@@ -") || needs_no_hunk(in, header, file) ||
           diff_refuse(in,
                       "no hunk shows what changes in %s; the diff is cut off, or leaves it out",
                       text_quote(file->path).text);
}

/* Moves the error to `line`, the first of a header whose lines disagree. Returns false. */
static bool blame_line(const diff_parser *in, uint32_t line)
{
    if (in->error->at.line)
        in->error->at.line = line;
    return false;
}

bool diff_read_git_header(diff_parser *in, file_header *file)
{
    span names = span_after(in->line, strlen("diff --git "));
    uint32_t first_line = in->line_number;
    git_header header = {0};
    return pass_header_line(in) && read_fields(in, &header) && read_body_start(in, &header, file) &&
           (settle(in, names, &header, file) || blame_line(in, first_line));
}

/* `diff -N` dates a file that is not there at the start of 1970, in the local zone. */
static bool is_dated_as_absent(span line)
{
    return span_holds(line, SPAN("\t1970-01-01 ")) || span_holds(line, SPAN("\t1969-12-31 "));
}

/* Refuses a name that holds a date after a space. git would take that for a time and cut it off,
 * although no tab stands before it. */
static bool check_no_time(diff_parser *in, span name)
{
    for (span rest = name; span_take_until(&rest, ' '), rest.length;) {
        span word = rest;
        int64_t number;
        if (span_take_number(&word, &number) && span_take(&word, "-") &&
            span_take_number(&word, &number) && span_take(&word, "-") &&
            span_take_number(&word, &number) && (!word.length || span_first(word) == ' '))
            return diff_refuse(in, "a tab must stand between the name and the time in %s",
                               text_quote(name).text);
    }
    return true;
}

/* Whether the names of a plain header have prefixes. Two names that start with different folders
 * do. A name alone is read as those before it were, or else as `git apply` reads it. */
static prefix_style plain_style(const diff_parser *in, name_pair names, bool is_one_name)
{
    if (is_one_name && in->prefixes)
        return in->prefixes;
    span old_folder = span_take_until(&names.old, '/');
    span new_folder = span_take_until(&names.new, '/');
    bool has_prefixes = names.old.length && names.new.length &&
                        (is_one_name || !span_equals(old_folder, new_folder));
    return has_prefixes ? PREFIXES_PRESENT : PREFIXES_ABSENT;
}

/* Whether `copy` is a name such as x.orig, where `path` is x. */
static bool is_spare_copy(span copy, span path)
{
    return span_starts_with(copy, path) &&
           span_is_among(span_after(copy, path.length), ".orig .old .bak .new ~");
}

static bool settle_plain_names(diff_parser *in, name_pair names, file_header *file)
{
    if (span_ends_with(names.old, SPAN("/")) || span_ends_with(names.new, SPAN("/")))
        return diff_refuse(in, "one of these two names is that of a folder");
    bool is_one_name = !names.old.length || !names.new.length;
    names.old = names.old.length ? names.old : names.new;
    names.new = names.new.length ? names.new : names.old;
    if (!names.new.length)
        return diff_refuse(in, "both names of this file are " NO_FILE);
    if (!check_no_time(in, names.old) || !check_no_time(in, names.new) ||
        !diff_names_settle(in, names, plain_style(in, names, is_one_name), file))
        return false;
    if (is_spare_copy(file->old_path, file->path))
        file->old_path = file->path;
    else if (is_spare_copy(file->path, file->old_path))
        file->path = file->old_path;
    /* Where the old name is the start of the new one, git's choice hangs on how they are spelt. */
    return file->path.length == file->old_path.length ||
           !span_starts_with(file->path, file->old_path) ||
           diff_refuse(in, "it is unclear whether this changes %s or %s; give both the same name",
                       text_quote(file->old_path).text, text_quote(file->path).text);
}

bool diff_read_plain_header(diff_parser *in, file_header *file)
{
    uint32_t first_line = in->line_number;
    span ahead = in->rest;
    bool may_be_added = is_dated_as_absent(in->line);
    bool may_be_deleted = is_dated_as_absent(span_take_until(&ahead, '\n'));
    name_pair names;
    if (!read_marked_names(in, &names))
        return false;
    span ranges = span_after(in->line, strlen("@@ "));
    bool is_old_empty = span_is(span_take_until(&ranges, ' '), "-0,0");
    if (!names.old.length || (may_be_added && is_old_empty))
        file->status = FILE_ADDED;
    else if (!names.new.length || (may_be_deleted && span_take(&ranges, "+0,0 ")))
        file->status = FILE_DELETED;
    return settle_plain_names(in, names, file) || blame_line(in, first_line);
}
