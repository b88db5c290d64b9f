/* Joins the lines of each hunk into statements, and nests those by their indentation. This is done
 * twice: for the code before the change, and for the code after it. */
#include "gate/edits/study.h"

#include "base/text.h"

enum { TAB_WIDTH = 4, DEEPEST_INDENT = 4096, SECTION_INDENT = -1 };

/* One side of one file, while it is read. */
typedef struct {
    study *job;
    changed_file *file;
    side_id side;
    syntax_kind syntax;
    diff_line **lines, **end; /* those that are still to be read */
    statement **link;
    statement *previous; /* in this hunk */
} side_reader;

/* What the lines of a statement so far leave open. */
typedef struct {
    size_t depth; /* of brackets */
    char last;
    bool opens_block;
} statement_end;

static int indent_of(span text)
{
    int indent = 0;
    for (size_t i = 0; i < text.length && is_one_of(text.bytes[i], " \t"); i++)
        if (indent < DEEPEST_INDENT)
            indent += text.bytes[i] == '\t' ? TAB_WIDTH : 1;
    return indent;
}

/* A brace at the end of a line opens a block, unless it stands where a value does. */
static bool ends_in_block(syntax_kind syntax, span bare, size_t depth)
{
    if (last_byte(bare) == ':')
        return depth == 0 && (syntax == SYNTAX_PYTHON || span_starts_with(bare, SPAN("case ")) ||
                              span_is(bare, "default:"));
    if (syntax == SYNTAX_PYTHON || last_byte(bare) != '{')
        return false;
    span before = {bare.bytes, bare.length - 1};
    char last = last_byte(text_trimmed(before));
    if (!last)
        return depth == 1 && syntax != SYNTAX_GO;
    bool touches_type = last == last_byte(before) && !is_one_of(last, ")>");
    return !is_one_of(last, syntax == SYNTAX_RUST ? "(,=:[&" : "(,=:[?&|") &&
           !(touches_type && depth > 1);
}

static void note_line(statement_end *end, syntax_kind syntax, span bare)
{
    for (size_t i = 0; i < bare.length; i++) {
        if (is_one_of(bare.bytes[i], "([{"))
            end->depth++;
        else if (end->depth && is_one_of(bare.bytes[i], ")]}"))
            end->depth--;
    }
    if (bare.length) {
        end->last = last_byte(bare);
        end->opens_block = ends_in_block(syntax, bare, end->depth);
    }
}

/* Whether `line` is still part of the statement. Indentation has the last word, so that one misread
 * bracket cannot swallow the rest of a hunk. */
static bool continues(const side_reader *in, const statement *code, const statement_end *end,
                      const diff_line *line)
{
    const line_reading *read = &line->as[in->side];
    if (read->starts_in_string)
        return true;
    if (end->opens_block || in->syntax == SYNTAX_SETTINGS)
        return false;
    bool is_deeper = indent_of(line->text) > code->indent;
    if (end->depth)
        return is_deeper || !read->bare.length || is_one_of(read->bare.bytes[0], ")]}");
    if (in->syntax == SYNTAX_PYTHON)
        return end->last == '\\';
    if (is_one_of(end->last, ";},") || !read->bare.length)
        return false;
    return is_deeper || (span_is(read->bare, "{") && in->syntax != SYNTAX_GO && end->last != ']');
}

static span join_lines(const side_reader *in, const statement *code, bool is_bare)
{
    buffer *out = &in->job->work;
    for (size_t i = 0; i < code->line_count; i++) {
        const line_reading *read = &code->lines[i]->as[in->side];
        span part = is_bare ? read->bare : read->code;
        if (code->line_count == 1)
            return part;
        if (part.length && out->length && !is_one_of(last_byte(buffer_span(out)), "([") &&
            !is_one_of(part.bytes[0], ")].") && !(is_bare && read->starts_in_string))
            buffer_add_byte(out, ' ');
        buffer_add(out, part);
    }
    return study_keep_work(in->job);
}

/* Drops what a formatter may change: spaces, semicolons, trailing commas and the kind of quote. */
static span without_layout(study *job, span code)
{
    char *kept = study_alloc(job, 1, code.length + 1);
    size_t length = 0;
    for (size_t i = 0; kept && i <= code.length; i++) {
        char byte = i < code.length ? code.bytes[i] : ';';
        if (length && kept[length - 1] == ',' && is_one_of(byte, ")]};"))
            length--;
        if (!is_one_of(byte, " \t;"))
            kept[length++] = (char)(is_one_of(byte, "'`") ? '"' : byte);
    }
    return kept ? (span){kept, length} : SPAN("");
}

/* Whether `code` is in the block of `head`. A block that was put around old lines without indenting
 * them still holds them. */
static bool holds(const side_reader *in, const statement *head, const statement *code)
{
    if (head->indent != code->indent)
        return head->indent < code->indent;
    return head->opens_block && last_byte(head->bare) == '{' && in->syntax != SYNTAX_SETTINGS &&
           !span_starts_with(code->bare, SPAN("}"));
}

static void append(side_reader *in, statement *code)
{
    code->file = in->file;
    code->normal = without_layout(in->job, code->code);
    code->hash = hash_map_hash(code->normal);
    if (in->syntax == SYNTAX_SETTINGS && !code->indent && span_starts_with(code->code, SPAN("[")))
        code->indent = SECTION_INDENT;
    code->parent = in->previous;
    while (code->parent && !holds(in, code->parent, code)) {
        code->elder = code->parent;
        code->parent = code->parent->parent;
    }
    if (code->parent)
        code->parent->last_child = code;
    in->previous = *in->link = code;
    in->link = &code->next;
}

static void read_statement(side_reader *in, diff_line **hunk_end)
{
    statement *code = study_alloc(in->job, 1, sizeof *code);
    if (!code)
        return;
    code->lines = in->lines;
    code->hunk = in->lines[0]->hunk;
    code->indent = indent_of(in->lines[0]->text);
    statement_end end = {0};
    do {
        diff_line *line = *in->lines++;
        line_reading *read = &line->as[in->side];
        note_line(&end, in->syntax, read->bare);
        read->in = read->code.length ? code : NULL;
        if (read->in && line->is_changed && !code->changed)
            code->changed = line;
        code->line_count++;
    } while (in->lines < hunk_end && continues(in, code, &end, *in->lines));
    code->opens_block = end.opens_block;
    code->code = join_lines(in, code, false);
    code->bare = join_lines(in, code, true);
    append(in, code);
}

/* Reads the heading of a hunk as a statement with no lines. Git's heading is the last line above
 * the hunk that is not indented, so it is the outermost head of whatever the hunk begins with. */
static void read_heading(side_reader *in, size_t hunk)
{
    const value *hunks = value_get(in->file->node, SPAN("hunks"));
    const value *heading = value_is(hunks, VALUE_LIST) && hunk < value_length(hunks)
                               ? value_get(value_item(hunks, hunk), SPAN("heading"))
                               : NULL;
    if (!value_is(heading, VALUE_TEXT) || value_is_empty(heading))
        return;
    diff_line line = {.text = value_span(heading)};
    lex_lines(in->job, in->syntax, SPAN(""), in->side, (diff_line *[]){&line}, 1);
    statement *code = study_alloc(in->job, 1, sizeof *code);
    if (!code)
        return;
    *code = (statement){.hunk = hunk, .code = line.as[in->side].code};
    code->bare = line.as[in->side].bare;
    append(in, code);
}

static size_t count_in_hunk(const side_reader *in, size_t hunk)
{
    size_t count = 0;
    while (in->lines + count < in->end && in->lines[count]->hunk == hunk)
        count++;
    return count;
}

static void read_hunk(side_reader *in, size_t hunk, span opening)
{
    size_t count = count_in_hunk(in, hunk);
    diff_line **hunk_end = in->lines + count;
    in->previous = NULL;
    if (!count)
        return;
    lex_lines(in->job, in->syntax, opening, in->side, in->lines, count);
    read_heading(in, hunk);
    while (in->lines < hunk_end && !in->job->failed) {
        if (in->lines[0]->as[in->side].code.length)
            read_statement(in, hunk_end);
        else
            in->lines++;
    }
}

/* Puts the changed lines of one side among the lines of context, in the order of the file. */
static side_reader start_side(study *job, changed_file *file, side_id side)
{
    const language *own = file->as[side].language;
    line_list changed = file->changed[side];
    line_list context = file->context;
    size_t count = own ? changed.count + context.count : 0;
    diff_line **lines = study_alloc(job, count, sizeof(diff_line *));
    side_reader in = {job,
                      file,
                      side,
                      own ? own->syntax : SYNTAX_SETTINGS,
                      lines,
                      lines,
                      .link = &file->first[side]};
    for (size_t i = 0, k = 0; lines && i + k < count;) {
        bool takes_changed =
            k == context.count ||
            (i < changed.count && changed.each[i].number[side] < context.each[k].number[side]);
        *in.end++ = takes_changed ? &changed.each[i++] : &context.each[k++];
    }
    return in;
}

static size_t next_hunk(const side_reader *in)
{
    return in->lines < in->end ? in->lines[0]->hunk : SIZE_MAX;
}

void read_statements(study *job, changed_file *file)
{
    side_reader before = start_side(job, file, BEFORE);
    side_reader after = start_side(job, file, AFTER);
    while (!job->failed && (before.lines < before.end || after.lines < after.end)) {
        size_t hunk =
            next_hunk(&before) < next_hunk(&after) ? next_hunk(&before) : next_hunk(&after);
        span opening = guess_open_string(before.syntax, before.lines, count_in_hunk(&before, hunk));
        read_hunk(&before, hunk, opening);
        read_hunk(&after, hunk, opening);
    }
}
