/* Templates: text with expressions in braces. {{ and }} stand for the braces themselves. */
#include "formats/json_writer.h"
#include "gate/expr/evaluate.h"
#include "gate/expr/parser.h"

/* A template is a chain of these pieces. */
struct expr_template {
    span text;
    const expr *then; /* follows the text; may be NULL */
    const expr_template *next;
};

static bool read_placeholder(expr_compiler *compiler, span source, size_t *at, expr_template *piece)
{
    parser p;
    piece->then = parser_read(&p, compiler, source, *at + 1);
    if (!piece->then || !(lexer_is_at(&p.in, "}") || parser_expected(&p, "'}'")))
        return false;
    *at = (size_t)(p.in.text.bytes - source.bytes) + 1;
    return true;
}

static bool read_piece(expr_compiler *compiler, span source, size_t *at, expr_template *piece)
{
    piece->text = (span){source.bytes + *at, 0};
    for (; *at < source.length && source.bytes[*at] != '{' && source.bytes[*at] != '}'; ++*at)
        piece->text.length++;
    if (*at == source.length)
        return true;
    if (*at + 1 < source.length && source.bytes[*at + 1] == source.bytes[*at]) {
        piece->text.length++;
        *at += 2;
        return true;
    }
    if (source.bytes[*at] == '{')
        return read_placeholder(compiler, source, at, piece);
    compiler->error_offset = *at;
    return fault_set(compiler->error, "this } closes nothing; write }} for the brace itself");
}

const expr_template *expr_compile_template(expr_compiler *compiler, span text)
{
    const expr_template *first = NULL;
    const expr_template **link = &first;
    for (size_t at = 0; !first || at < text.length;) {
        expr_template *piece = arena_zeroed(compiler->pool, 1, sizeof *piece);
        if (!(piece ? read_piece(compiler, text, &at, piece)
                    : fault_out_of_memory(compiler->error)))
            return NULL;
        *link = piece;
        link = &piece->next;
    }
    return first;
}

static bool gives_words(const expr *node)
{
    node = expr_without_memo(node);
    return node->kind == EXPR_CALL && node->function->gives_words;
}

bool expr_fill(const expr_template *template, const value *self, const trail *where, expr_run *run,
               buffer *out)
{
    run->first_shown = NULL;
    run_move_to(run, self, where);
    for (const expr_template *piece = template; piece; piece = piece->next) {
        datum found;
        text_add_escaped(out, piece->text);
        if (!piece->then)
            continue;
        if (!evaluate(run, piece->then, &found))
            return false;
        run_note_shown(run, &found);
        if (gives_words(piece->then))
            buffer_add(out, found.text);
        else if (run->shows_whole && found.node && datum_is_container(&found))
            json_add_safe_value(out, found.node);
        else if (found.kind == DATUM_LIST)
            datum_add_shown(out, &found);
        else
            buffer_add_string(out, datum_show_bare(&found).text);
    }
    run->at = run->first_shown;
    return true;
}
