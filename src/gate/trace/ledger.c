#include "gate/trace/ledger.h"

#include "base/digest.h"
#include "formats/json_writer.h"

/* What the ledger keeps of one record. */
typedef struct {
    span rule_id;
    bool is_about_waiver;
    size_t line;
    digest result; /* of all in the record but its message and its place in the trace */
} entry;

static void reach_rule(ledger *book, span id)
{
    if (!book->reached_rules.pool && !hash_map_init(&book->reached_rules, &book->pool, 0)) {
        book->has_failed = true;
        return;
    }
    const void **slot = hash_map_slot(&book->reached_rules, id);
    if (slot)
        *slot = book;
    book->has_failed |= !slot;
}

static bool is_of_reached_auditor(const ledger *book, span id)
{
    const span *prefixes = (const span *)book->reached_auditors.bytes;
    for (size_t i = 0; i < book->reached_auditors.length / sizeof *prefixes; i++)
        if (span_starts_with(id, prefixes[i]))
            return true;
    return false;
}

void ledger_add_errata(ledger *book, errata_set met, errata_reach reach)
{
    met = errata_since(met, book->revision);
    if (!errata_are_any(met) || book->has_failed)
        return;
    errata_add_all(&book->met, met);
    if (reach.kind == REACH_ALL)
        book->reaches_all = true;
    else if (reach.kind == REACH_RULE)
        reach_rule(book, reach.id);
    else if (!is_of_reached_auditor(book, reach.id))
        buffer_add(&book->reached_auditors, (span){(const char *)&reach.id, sizeof reach.id});
    book->has_failed |= book->reached_auditors.failed;
}

static digest digest_result(ledger *book, const value *record)
{
    static const char *const keys[] = {"type",   "role", "rule_id", "severity", "ok",
                                       "status", "path", "line",    "column"};
    buffer_clear(&book->spelling);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const value *member = value_get(record, span_of(keys[i]));
        if (member)
            json_add_value(&book->spelling, member);
        buffer_add_byte(&book->spelling, ',');
    }
    book->has_failed |= book->spelling.failed;
    return digest_of(buffer_span(&book->spelling));
}

static bool is_note_on_waiver(const value *record, span id)
{
    const value *status = value_get(record, SPAN("status"));
    return span_is(id, WAIVER_RULE_ID) &&
           value_is_text(value_get(record, SPAN("severity")), severity_name(SEVERITY_INFO)) &&
           (value_is_text(status, status_name(STATUS_WAIVER_EXPIRED)) ||
            value_is_text(status, status_name(STATUS_WAIVER_UNUSED)));
}

static void add_entry(ledger *book, buffer *side, const value *record, size_t line)
{
    const value *rule = value_get(record, SPAN("rule_id"));
    span id = value_is(rule, VALUE_TEXT) ? value_span(rule) : SPAN("");
    entry added = {
        .rule_id = {arena_string(&book->pool, id), id.length},
        .is_about_waiver = is_note_on_waiver(record, id),
        .line = line,
        .result = digest_result(book, record),
    };
    buffer_add(side, (span){(const char *)&added, sizeof added});
    book->has_failed |= !added.rule_id.bytes || side->failed;
}

void ledger_add_recorded(ledger *book, const value *record, size_t line)
{
    add_entry(book, &book->recorded, record, line);
}

void ledger_add_recomputed(ledger *book, const value *record, size_t line)
{
    add_entry(book, &book->recomputed, record, line);
}

/* Whether an erratum may have changed this record. Any erratum may change a note on a waiver, since
 * whether a waiver is in use depends on other findings. */
static bool is_reached(const ledger *book, const entry *record)
{
    span id = record->rule_id;
    return book->reaches_all || is_of_reached_auditor(book, id) ||
           (book->reached_rules.pool && hash_map_get(&book->reached_rules, id)) ||
           (record->is_about_waiver && errata_are_any(book->met));
}

/* Moves `*index` past the next entry that no erratum reaches, and returns that. NULL at the end. */
static const entry *next_unreached(const ledger *book, const buffer *side, size_t *index)
{
    while (*index < side->length / sizeof(entry)) {
        const entry *next = (const entry *)side->bytes + (*index)++;
        if (!is_reached(book, next))
            return next;
    }
    return NULL;
}

size_t ledger_find_uncovered(const ledger *book)
{
    for (size_t their_index = 0, our_index = 0;;) {
        const entry *theirs = next_unreached(book, &book->recorded, &their_index);
        const entry *ours = next_unreached(book, &book->recomputed, &our_index);
        if (!theirs)
            return ours ? ours->line : 0;
        if (!ours || strcmp(theirs->result.hex, ours->result.hex) != 0)
            return theirs->line;
    }
}

void ledger_free(ledger *book)
{
    buffer_free(&book->reached_auditors);
    buffer_free(&book->recorded);
    buffer_free(&book->recomputed);
    buffer_free(&book->spelling);
    arena_free(&book->pool);
}
