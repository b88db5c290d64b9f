#include "gate/formula/audit.h"

#include "formats/builder.h"
#include "gate/formula/auditing.h"
#include "gate/formula/calculation.h"
#include "gate/formula/cell_words.h"

/* One fault that was found. */
typedef struct {
    const grid_cell *at;
    span message;
    size_t more; /* cells of its column that have the same fault */
} audit_entry;

void audit_add(workbook_audit *job, workbook_fault kind, const grid_cell *at)
{
    span words = buffer_span(&job->text);
    audit_entry entry = {at, .message = {arena_string(&job->lasting, words), words.length}};
    buffer_add(&job->found[kind], (span){(const char *)&entry, sizeof entry});
    buffer_clear(&job->text);
    job->lacks_memory |= !entry.message.bytes || job->found[kind].failed || job->text.failed;
}

bool audit_spend(workbook_audit *job, uint64_t steps)
{
    job->steps += steps;
    return job->steps <= job->allowance && !job->lacks_memory;
}

const formula_node *audit_parse(workbook_audit *job, const formula *own, const grid_cell *at)
{
    const formula_node *root = formula_trees_get(&job->trees, own, at);
    job->lacks_memory |= job->trees.parser.lacks_memory;
    return audit_spend(job, own->text.length + job->trees.last->bytes / 64) ? root : NULL;
}

void audit_add_formula(workbook_audit *job, const formula *own, const grid_cell *at)
{
    size_t start = job->text.length;
    formula_add_copy(&job->text, job->book, own, at);
    span whole = buffer_span(&job->text);
    shown cut = text_show((span){whole.bytes + start, whole.length - start});
    job->text.length = start;
    buffer_printf(&job->text, "=%s", cut.text);
}

void audit_add_value(workbook_audit *job, const grid_cell *at)
{
    cell_add_words(&job->text, job->book, at, grid_value(at));
}

/* Reports a cell that shows an error. What a person sees is the stored value, if there is one. */
static void audit_error(workbook_audit *job, const grid_cell *at)
{
    const formula *own = grid_formula_of(job->book, at);
    operand seen = own && own->has_stored ? own->stored : grid_value(at);
    if (!operand_is_error(seen) || (own && own->doubt && own->doubt->kind == DOUBT_CIRCULAR))
        return;
    if (own)
        audit_add_formula(job, own, at);
    buffer_printf(&job->text, "%s the error %s; it should give a value",
                  own ? " gives" : "the cell holds", text_show(operand_text(seen)).text);
    audit_add(job, FAULT_ERROR_VALUE, at);
}

static bool names_other_book(const formula_node *node)
{
    for (const formula_node *each = node->first; each; each = each->next)
        if (names_other_book(each))
            return true;
    return node->kind == NODE_OTHER_BOOK;
}

/* Whether a formula refers to another workbook, even in a branch that is not taken. */
static bool has_link(workbook_audit *job, const formula *own)
{
    const formula_node *root = own->text.length && memchr(own->text.bytes, '[', own->text.length)
                                   ? audit_parse(job, own, &job->book->cells[own->cell])
                                   : NULL;
    return root && names_other_book(root);
}

/* Whether the same doubt was reported higher up in this column. If so, it is counted in that
 * entry. */
static bool counts_as_repeat(workbook_audit *job, hash_map *seen, workbook_fault kind,
                             const formula *own, const doubt *cause)
{
    const uint32_t key[] = {kind, cause->kind, own->sheet, job->book->cells[own->cell].column,
                            hash_map_hash(cause->detail)};
    const void **slot = hash_map_slot(seen, (span){(const char *)key, sizeof key});
    if (slot && *slot) {
        ((audit_entry *)job->found[kind].bytes)[*(const size_t *)*slot].more++;
        return true;
    }
    size_t *index = slot ? arena_alloc(&job->lasting, sizeof *index) : NULL;
    job->lacks_memory |= !index;
    if (index) {
        *index = job->found[kind].length / sizeof(audit_entry);
        *slot = index;
    }
    return false;
}

static workbook_fault kind_of_doubt(const formula *own, const doubt *cause)
{
    if (cause->kind == DOUBT_CIRCULAR)
        return FAULT_CIRCULAR;
    if (!own->has_value)
        return FAULT_NOT_COMPUTED;
    return cause->kind == DOUBT_OTHER_BOOK ? FAULT_OTHER_BOOK : FAULT_NOT_CHECKED;
}

static const char *remedy_for(workbook_fault kind)
{
    if (kind == FAULT_CIRCULAR)
        return "change a reference to break the circle";
    if (kind == FAULT_NOT_COMPUTED)
        return "open the workbook in a spreadsheet program and save it, or write the value";
    return kind == FAULT_OTHER_BOOK ? "copy what it needs into this one" : "check it by hand";
}

/* Reports a formula's doubt if it arose here, so not again in the cells that rest on this one. It
 * also reports a link to another workbook that the calculation never followed. */
static void audit_doubt(workbook_audit *job, hash_map *seen, const formula *own)
{
    static const doubt link = {DOUBT_OTHER_BOOK, .detail = {"", 0}};
    const grid_cell *at = &job->book->cells[own->cell];
    bool is_origin = own->doubt && &job->book->formulas[own->doubt->formula] == own;
    const doubt *cause = is_origin                              ? own->doubt
                         : own->has_value && has_link(job, own) ? &link
                                                                : NULL;
    workbook_fault kind = cause ? kind_of_doubt(own, cause) : WORKBOOK_FAULT_COUNT;
    if (!cause ||
        (own->has_value && kind != FAULT_CIRCULAR && counts_as_repeat(job, seen, kind, own, cause)))
        return;
    audit_add_formula(job, own, at);
    if (kind == FAULT_CIRCULAR) {
        buffer_add_string(&job->text, " needs its own result, directly or through other cells");
    } else {
        buffer_add_string(&job->text, own->has_value ? " cannot be checked: it rests on "
                                                     : " has no value: it rests on ");
        doubt_add_words(&job->text, cause);
    }
    buffer_printf(&job->text, "; %s", remedy_for(kind));
    audit_add(job, kind, at);
}

static void audit_cells(workbook_audit *job)
{
    hash_map seen;
    job->lacks_memory |= !hash_map_init(&seen, &job->lasting, 0);
    for (uint32_t i = 0; i < job->book->cell_count && audit_spend(job, 0); i++) {
        const grid_cell *at = &job->book->cells[i];
        audit_error(job, at);
        if (at->formula)
            audit_doubt(job, &seen, grid_formula_of(job->book, at));
    }
}

static value entry_as_value(const grid *book, const audit_entry *entry, size_t first_offset,
                            tree_builder *out)
{
    uint32_t index = (uint32_t)(entry->at - book->cells);
    out->offset = first_offset + index;
    size_t mark = builder_open(out);
    builder_put(out, SPAN("sheet"),
                builder_text(out, book->sheets[grid_sheet_of(book, index)].name));
    buffer_add_string(&out->spelling, grid_cell_ref(entry->at).text);
    builder_put(out, SPAN("ref"), builder_spelt(out, VALUE_TEXT));
    buffer_add(&out->spelling, entry->message);
    if (entry->more)
        buffer_printf(&out->spelling, " (and %zu more in its column)", entry->more);
    builder_put(out, SPAN("message"), builder_spelt(out, VALUE_TEXT));
    return builder_close_object(out, mark);
}

static bool build_result(const workbook_audit *job, size_t first_offset, arena *pool, value *result,
                         fault *error)
{
    static const char *const keys[WORKBOOK_FAULT_COUNT] = {[FAULT_ERROR_VALUE] = "error_values",
                                                           [FAULT_CIRCULAR] = "circular",
                                                           [FAULT_NOT_COMPUTED] = "not_computed",
                                                           [FAULT_NOT_CHECKED] = "not_checked",
                                                           [FAULT_OTHER_BOOK] = "links",
                                                           [FAULT_SHORT_SUM] = "short_sums",
                                                           [FAULT_COUNTED_TWICE] = "double_counts",
                                                           [FAULT_TEXT_IN_SUM] = "text_numbers",
                                                           [FAULT_HIDDEN_IN_SUM] = "hidden_rows",
                                                           [FAULT_TYPED_IN_RUN] = "typed_numbers",
                                                           [FAULT_ODD_IN_RUN] = "odd_formulas"};
    tree_builder out = {.pool = pool};
    size_t root = builder_open(&out);
    for (size_t kind = 0; kind < WORKBOOK_FAULT_COUNT; kind++) {
        const audit_entry *entries = (const audit_entry *)job->found[kind].bytes;
        size_t list = builder_open(&out);
        for (size_t i = 0; i < job->found[kind].length / sizeof *entries; i++)
            builder_add(&out, entry_as_value(job->book, &entries[i], first_offset, &out));
        out.offset = first_offset;
        builder_put(&out, span_of(keys[kind]), builder_close_list(&out, list));
    }
    *result = builder_close_object(&out, root);
    return builder_finish(&out, error);
}

bool audit_workbook(const grid *book, size_t size, size_t first_offset, arena *pool, value *result,
                    fault *error)
{
    workbook_audit job = {book, .trees.parser.book = book, .allowance = formula_allowance(size)};
    audit_cells(&job);
    audit_sums(&job);
    audit_runs(&job);
    bool ok = audit_spend(&job, 0) && build_result(&job, first_offset, pool, result, error);
    if (job.lacks_memory)
        fault_out_of_memory(error);
    else if (job.steps > job.allowance)
        fault_set(error, "auditing the formulas takes more work than the limit for a workbook of "
                         "this size");
    for (size_t kind = 0; kind < WORKBOOK_FAULT_COUNT; kind++)
        buffer_free(&job.found[kind]);
    buffer_free(&job.text);
    formula_trees_free(&job.trees);
    arena_free(&job.lasting);
    return ok;
}
