/* Finding the tables of a reply, line by line, as its scan passes them. */
#include "formats/reply_scanner.h"

#include "base/pieces.h"
#include "formats/markdown_table.h"

static void begin_table(scan *in, span header, span rule)
{
    reply_tables *tables = &in->found->tables;
    standing stands = scan_standing(in) == STANDS_IN_CODE ? STANDS_IN_THE_OPEN : scan_standing(in);
    in->table = tables->first.start ? &tables->second : &tables->first;
    *in->table = (candidate){header.bytes, header, .stands = stands};
    in->next_row = rule.bytes;
}

static const char *line_after(const scan *in, span line)
{
    span rest = span_between(line.bytes, in->rest.bytes + in->rest.length);
    span_take_line(&rest);
    return rest.bytes;
}

void scan_table_line(scan *in)
{
    span line = in->line;
    if (!span_holds(line, SPAN("|")))
        return;
    const char *next = line_after(in, line);
    if (line.bytes == in->next_row) {
        in->table->contents = span_between(in->table->start, line.bytes + line.length);
        in->next_row = next;
        return;
    }
    span below = span_between(next, in->rest.bytes + in->rest.length);
    span rule = span_take_line(&below);
    span marked = rule;
    while (in->is_quoted && span_take(&marked, ">"))
        marked = span_trimmed(marked);
    if (markdown_is_rule(marked))
        begin_table(in, line, rule);
    else if (span_first(span_trimmed(line)) == '|' && !in->found->tables.stray_row)
        in->found->tables.stray_row = line.bytes;
}
