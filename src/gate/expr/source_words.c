/* How a message quotes an expression, or names it if the policy hides its source. */
#include "gate/expr/tree.h"

#include "base/pieces.h"

#include <stdio.h>

void expr_add_source(buffer *out, const expr *compiled)
{
    for (span rest = compiled->source; rest.length;) {
        span line = text_trimmed(span_take_until(&rest, '\n'));
        text_add_escaped(out, line);
        if (line.length && rest.length)
            buffer_add_byte(out, ' ');
    }
}

/* Finds the first member that an expression reads. In a map() it looks at the result first, since
 * that says more than the list that was mapped. */
static const expr *find_member(const expr *node)
{
    if (expr_reads_member(node))
        return node;
    const expr *found =
        node->kind == EXPR_MAP ? find_member(node->operands[node->count - 1]) : NULL;
    for (size_t i = 0; !found && i < node->count; i++)
        found = find_member(node->operands[i]);
    return found;
}

/* Names a node without quoting it, for a policy that hides its source. */
static shown show_in_words(const expr *node)
{
    if (node->kind == EXPR_DERIVED)
        return span_is(node->source, "doc") ? (shown){"the document"} : text_show(node->source);
    if (node->kind == EXPR_SELF || node->kind == EXPR_ITEM)
        return node->kind == EXPR_SELF ? (shown){"this"} : (shown){"an entry"};
    const expr *member = find_member(node);
    shown words = {"a value"};
    const expr *var = node->count == 2 && !expr_reads_member(node) ? node->operands[1] : NULL;
    if (member && var && var->kind == EXPR_POLICY_VALUE)
        snprintf(words.text, sizeof words.text, "%.200s with the var %.200s",
                 text_show(member->name).text, text_show(var->name).text);
    else if (member)
        snprintf(words.text, sizeof words.text, "%s%.200s", member == node ? "" : "what comes of ",
                 text_show(member->name).text);
    return words;
}

shown expr_show(const expr *node)
{
    if (node->hides_source)
        return show_in_words(node);
    char joined[4 * LIMIT_SHOWN_CHARACTERS + 4];
    return text_show(text_on_one_line(node->source, joined, sizeof joined));
}
