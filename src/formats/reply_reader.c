#include "formats/reply_reader.h"

#include "base/pieces.h"
#include "base/text.h"
#include "formats/json_reader.h"
#include "formats/reply_json.h"
#include "formats/reply_scan.h"
#include "formats/yaml_reader.h"

#define HOW_TO_ANSWER "put the data between a line ```json and a line ```"

/* The reply that is being read. */
typedef struct {
    span text, body; /* with and without a byte-order mark */
    errata_set *met;
    arena *pool;
    reply_table *table;
    fault *error;
} reply;

static uint32_t line_of(const reply *in, const char *at)
{
    return position_at(in->text, (size_t)(at - in->text.bytes)).line;
}

static bool refuse_second(const reply *in, const candidate *one, const candidate *other)
{
    const candidate *first = one->start < other->start ? one : other;
    const candidate *second = first == one ? other : one;
    bool are_fenced = first->is_fenced && second->is_fenced;
    if (!are_fenced)
        errata_note(in->met, ERRATUM_REPLY_ANSWER);
    return fault_at(in->error, (position){line_of(in, second->start), 1},
                    "a second %s of JSON or YAML starts here, after that on line %u; a reply must "
                    "have exactly one",
                    are_fenced ? "block" : "piece", line_of(in, first->start));
}

static bool refuse_misplaced(const reply *in, const candidate *only)
{
    static const char *const places[] = {
        [STANDS_IN_SENTENCE] = "shares its line with other text",
        [STANDS_IN_QUOTATION] = "is in a quotation",
        [STANDS_IN_COMMENT] = "is in a comment, or other markup that a reader does not see",
        [STANDS_IN_CODE] = "is in a block that is not labelled as JSON or YAML",
        [STANDS_AS_FRAGMENT] = "has no start",
    };
    errata_note(in->met, ERRATUM_REPLY_ANSWER);
    return fault_at(in->error, (position){line_of(in, only->start), 1},
                    "the reply has no answer: its only data %s; " HOW_TO_ANSWER,
                    places[only->stands]);
}

/* For a reply in which the scan found nothing. One that starts like JSON is given to that parser,
 * which can say best what is wrong. */
static bool read_without_candidate(const reply *in, bool has_reasoning, reading *result)
{
    if (!has_reasoning && (reply_starts_like_json(in->body) || text_is_blank(in->body)))
        return json_read(in->text, LIMIT_DEPTH, in->pool, &result->root, in->error);
    if (reply_starts_like_json(in->body))
        errata_note(in->met, ERRATUM_REPLY_ANSWER);
    return fault_at(in->error, (position){1, 1},
                    "the reply is not JSON and has no block of JSON or YAML%s; " HOW_TO_ANSWER,
                    has_reasoning ? " outside its reasoning" : "");
}

/* Parses the answer. Its source starts where its line does, so that columns count from there. */
static bool read_answer(const reply *in, const candidate *answer, reading *result)
{
    const char *start = answer->contents.bytes;
    while (start > in->text.bytes && start[-1] != '\n' && start[-1] != '\r')
        start--;
    span lines = span_between(start, answer->contents.bytes + answer->contents.length);
    value_source *source = &result->source;
    source->lines_before = line_of(in, start) - 1;
    source->text = (span){arena_string(in->pool, lines), lines.length};
    if (!source->text.bytes)
        return fault_out_of_memory(in->error);
    if (answer->kind == BLOCK_YAML)
        return yaml_read(in->met, in->pool, result, in->error);
    return json_read_part(source->text, (size_t)(answer->contents.bytes - start),
                          source->lines_before, in->pool, &result->root, in->error);
}

/* Whether a list of this rank in the prose could be meant in place of the answer. */
static bool competes(const value *answer, candidate_rank rank)
{
    return answer->kind == VALUE_LIST && (rank == RANK_LIST || value_length(answer) == 0 ||
                                          value_item(answer, 0)->kind == VALUE_NUMBER);
}

static bool check_lesser_lists(const reply *in, const reply_candidates *found,
                               const candidate *answer, const value *root)
{
    for (candidate_rank rank = RANK_LIST; rank < RANK_COUNT; rank++) {
        const candidate *other =
            &(answer == &found->first[rank] ? found->second : found->first)[rank];
        if (other->start && competes(root, rank))
            return refuse_second(in, answer, other);
    }
    return true;
}

/* Takes the reply's one table. A row that stands apart from it is an error, since it would be left
 * out of the verdict. */
static bool take_table(const reply *in, const reply_tables *tables)
{
    const candidate *only = &tables->first;
    uint32_t line = line_of(in, only->start);
    errata_note(in->met, ERRATUM_REPLY_FORMS);
    if (tables->second.start)
        return fault_at(in->error, (position){line_of(in, tables->second.start), 1},
                        "another table starts here, after that on line %u; a reply with no JSON or "
                        "YAML must have exactly one",
                        line);
    if (tables->stray_row)
        return fault_at(in->error, (position){line_of(in, tables->stray_row), 1},
                        "this row stands apart from the table on line %u; join it to that, with no "
                        "blank line or other text between",
                        line);
    if (tables->unclear_tag)
        return fault_at(in->error, (position){line_of(in, tables->unclear_tag), 1},
                        "this tag closes nothing, so the table on line %u may be reasoning or the "
                        "answer; remove the tag",
                        line);
    if (only->stands != STANDS_IN_THE_OPEN)
        return refuse_misplaced(in, only);
    const char *end = only->contents.bytes + only->contents.length;
    *in->table = (reply_table){only->contents, line, end == in->text.bytes + in->text.length};
    return true;
}

static bool read_candidate(const reply *in, const reply_candidates *found, reading *result)
{
    const candidate *answer = &found->first[RANK_SURE];
    if (!answer->start && found->first[RANK_NUMBERS].stands == STANDS_IN_THE_OPEN)
        answer = &found->first[RANK_NUMBERS];
    if (!answer->start && found->tables.first.start)
        return take_table(in, &found->tables);
    if (!answer->start)
        return read_without_candidate(in, found->has_reasoning, result);
    if (found->second[RANK_SURE].start)
        return refuse_second(in, answer, &found->second[RANK_SURE]);
    if (answer->stands != STANDS_IN_THE_OPEN)
        return refuse_misplaced(in, answer);
    if (!answer->is_fenced)
        errata_note(in->met, ERRATUM_REPLY_FORMS);
    return read_answer(in, answer, result) && check_lesser_lists(in, found, answer, &result->root);
}

/* Whether the reply is one stretch of JSON, sound or not, and nothing else. */
static bool is_all_json(span body)
{
    span trimmed = span_trimmed(body);
    return reply_json_opening(trimmed) >= OPENS_LOOSE_OBJECT
               ? reply_json_stretch(trimmed).text.length == trimmed.length
               : reply_json_opening(trimmed) &&
                     reply_json_strict_stretch(trimmed).text.length == trimmed.length;
}

bool reply_read(span text, errata_set *met, arena *pool, reading *result, reply_table *table,
                fault *error)
{
    reply in = {text, span_after(text, text_bom_length(text)), met, pool, table, error};
    *table = (reply_table){0};
    result->source.text = text;
    if (reply_starts_like_json(in.body)) {
        if (json_read(text, LIMIT_DEPTH, pool, &result->root, error))
            return true;
        if (error->kind == FAULT_OUT_OF_MEMORY || is_all_json(in.body))
            return false;
    }
    /* The erratum is that a reply which starts with a brace was taken for JSON throughout. */
    if (span_first(span_trimmed(in.body)) == '{')
        errata_note(met, ERRATUM_REPLY_FORMS);
    reply_candidates found;
    return reply_scan(in.body, met, &found, error) && read_candidate(&in, &found, result);
}

bool reply_is_prose(span text)
{
    span body = span_after(text, text_bom_length(text));
    reply_candidates found;
    fault ignored;
    if (text_is_blank(body) || !reply_scan(body, NULL, &found, &ignored))
        return false;
    return !reply_json_opening(span_trimmed(body)) && !found.first[RANK_SURE].start &&
           !found.tables.first.start && !found.has_reasoning &&
           !(found.first[RANK_NUMBERS].start &&
             found.first[RANK_NUMBERS].stands == STANDS_IN_THE_OPEN);
}
