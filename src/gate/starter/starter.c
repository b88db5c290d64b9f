#include "gate/starter/starter.h"

#include "base/suggest.h"
#include "base/system/file.h"
#include "formats/json_writer.h"
#include "gate/sheet/header_errors.h"
#include "gate/starter/own_policy.h"
#include "gate/starter/pack_choice.h"
#include "gate/validate/validate.h"
#include "model/show.h"

/* The state of drafting. */
typedef struct {
    input source;         /* without its flags, which the draft must say by itself */
    const input *flagged; /* the same input with them */
    const registry *known;
    const workbook *book;
    arena pool;
    pack_choice choice;
    starter_draft *result;
    fault first_fault; /* of the first draft that could not read its source */
    bool has_fault;
} starter;

static void add_setting(buffer *out, const char *key, span text)
{
    if (text.length == 0)
        return;
    buffer_printf(out, "%s = ", key);
    json_add_safe_text(out, text);
    buffer_add_byte(out, '\n');
}

static void add_other_sheets(buffer *out, const starter *in, const sheet *chosen)
{
    listing hidden = {.out = out, .separator = ", "};
    for (const sheet *each = in->book->first_sheet; each; each = each->next) {
        if (!each->is_hidden || !each->count || each == chosen)
            continue;
        buffer_add_string(out, hidden.count ? "" : "# These hidden sheets were passed over: ");
        if (listing_next(&hidden))
            buffer_add_string(out, text_quote(each->name).text);
    }
    listing_finish(&hidden);
    buffer_add_string(out, hidden.count ? "\n" : "");
}

/* Starts the draft afresh, up to the settings of [input]. `pack` is NULL for a draft with rules of
 * its own. `conventions` are lines that settle dates and decimals, for a trial only. */
static void start_draft(starter *in, const char *pack, const sheet *chosen, const char *conventions)
{
    buffer *out = &in->result->policy;
    buffer_clear(out);
    buffer_printf(out,
                  "# Drafted from %s. Check the columns, then add your own rules.\n"
                  "# `vetbox convert FILE --policy POLICY` shows what the rules see.\n"
                  "\n[policy]\nname = \"my-table\"\n",
                  text_show(span_of(file_base_name(input_label(&in->source)))).text);
    if (pack)
        buffer_printf(out, "extends = \"" BUNDLED_PREFIX "%s\"\n", pack);
    else
        buffer_add_string(out, "domain = \"general\"\nplain_words = true\n");
    if (in->book->exact)
        buffer_add_string(
            out, "as_of = \"today\"    # for TODAY() in a formula that has no stored value\n");
    buffer_add_string(out, "\n[input]\n");
    add_other_sheets(out, in, chosen);
    add_setting(out, "sheet", chosen->name);
    add_setting(out, "encoding", span_of(in->flagged->encoding ? in->flagged->encoding : ""));
    buffer_add_string(
        out, *conventions
                 ? conventions
                 : "# decimal = \",\"    # or \".\"; needed only if the numbers leave it open\n"
                   "# dates = \"dmy\"    # or \"mdy\"; likewise\n");
}

/* What a draft made of its source. */
typedef struct {
    finding_sink sink;
    starter *in;
    name_list unassessed; /* the rules that can fail and were not assessed */
    fault error;
    bool has_error;
    finding_counts counts;
} trial;

static void take_finding(finding_sink *sink, const finding *item)
{
    trial *run = (trial *)sink;
    if (item->result == OUTCOME_ERROR && !run->has_error) {
        fault_at(&run->error, item->at, "%.*s", (int)item->message.length, item->message.bytes);
        run->has_error = true;
    }
    /* A lack of memory must end the drafting. Otherwise the next way would be tried, and might
     * succeed. */
    run->in->result->policy.failed |=
        item->result == OUTCOME_ERROR && span_is(item->message, OUT_OF_MEMORY);
    if (item->status == STATUS_NOT_ASSESSED && item->severity == SEVERITY_FAIL)
        run->in->result->policy.failed |= !names_add(&run->unassessed, &run->in->pool,
                                                     arena_string(&run->in->pool, item->rule_id));
}

/* Returns whether the draft in hand reads its source, and gives a verdict on it. */
static bool try_draft(starter *in, trial *run)
{
    *run = (trial){.sink.take = take_finding, .in = in};
    loaded_policy loaded;
    validation done;
    loaded_policy_start(
        &loaded, input_from_bytes(ROLE_POLICY, SPAN("draft"), buffer_span(&in->result->policy)),
        in->known);
    validate_document(&loaded, (submission){.document = &in->source}, &run->sink,
                      (trace_destination){0}, &done);
    run->counts = done.counts;
    validation_free(&done);
    loaded_policy_free(&loaded);
    return done.result != VERDICT_ERROR;
}

/* One way of drafting. With no `fit` the draft has rules of its own. */
typedef struct {
    const pack_fit *fit;
    const sheet *chosen;
    pack_extras extras; /* for a draft of either sort, `has_blanks` makes it lenient */
} draft_plan;

static bool write_draft(starter *in, const draft_plan *plan, const char *conventions, fault *error)
{
    start_draft(in, plan->fit ? plan->fit->pack : NULL, plan->chosen, conventions);
    if (!plan->fit)
        return own_policy_add(&in->result->policy, plan->chosen, plan->extras.has_blanks, error);
    pack_policy_add(&in->result->policy, plan->fit, &plan->extras);
    return true;
}

static void remark_on_doubts(starter *in, const draft_plan *plan)
{
    buffer *out = &in->result->remarks;
    if (plan->fit && plan->fit->is_guessed)
        buffer_add_string(out, "some columns are guesses, and are marked so: check them\n");
    const pack_candidate *fits = in->choice.fits;
    for (const pack_candidate *each = fits; each < fits + in->choice.fit_count; each++) {
        const sheet *other = each->own.fit.row->sheet;
        if (other != plan->chosen && !each->is_tried &&
            (each == fits || each[-1].own.fit.row->sheet != other))
            buffer_printf(out,
                          "the sheet %s fits " BUNDLED_PREFIX "%s; draft from that with --sheet\n",
                          text_quote(other->name).text, each->own.pack);
    }
}

/* Says how the source fared, so that nobody takes a written draft for a pass. */
static void remark_on_trial(starter *in, name_list unassessed, finding_counts counts)
{
    buffer *out = &in->result->remarks;
    listing rules = {.out = out, .separator = ", "};
    for (size_t i = 0; i < unassessed.count; i++) {
        buffer_add_string(out,
                          i ? "" : "the sheet lacks what these rules need, so they only warn: ");
        if (listing_next(&rules))
            buffer_add_string(out, unassessed.each[i]);
    }
    listing_finish(&rules);
    buffer_add_string(out, unassessed.count ? "\n" : "");
    if (counts.failed)
        buffer_printf(out,
                      "the source fails %zu of the draft's checks; `vetbox validate` shows which\n",
                      counts.failed);
}

/* Writes a draft, and returns whether it reads its source. Cells such as 3/4/2027 may leave their
 * reading open. Only the user can settle that, so the draft is then proved under one reading, and
 * written with none. */
static bool prove(starter *in, draft_plan *plan)
{
    static const char *const conventions[] = {"", "dates = \"dmy\"\n", "decimal = \".\"\n",
                                              "dates = \"dmy\"\ndecimal = \".\"\n"};
    trial open;
    trial run;
    size_t used = 0;
    for (; used < COUNT_OF(conventions); used++) {
        if (!write_draft(in, plan, conventions[used], &run.error) || try_draft(in, &run))
            break;
        open = used ? open : run;
    }
    if (used == COUNT_OF(conventions) || !write_draft(in, plan, conventions[used], &run.error)) {
        in->first_fault = in->has_fault ? in->first_fault : used ? open.error : run.error;
        in->has_fault = true;
        return false;
    }
    plan->extras.unassessed = run.unassessed;
    if (plan->extras.unassessed.count && write_draft(in, plan, conventions[used], &run.error))
        try_draft(in, &run);
    remark_on_doubts(in, plan);
    remark_on_trial(in, plan->extras.unassessed, run.counts);
    if (used)
        buffer_printf(&in->result->remarks, "still to settle: %s\n", open.error.message);
    bool ok = write_draft(in, plan, "", &run.error);
    buffer_printf(&in->result->policy,
                  "\n# On its source this draft made %zu checks: %zu failed, and %zu warned.\n",
                  run.counts.checked, run.counts.failed, run.counts.warned);
    return ok;
}

/* Tries a strict draft, and then one that takes words among figures for blanks or text. */
static bool prove_either_way(starter *in, const pack_fit *fit, const sheet *chosen)
{
    if (prove(in, &(draft_plan){fit, .chosen = chosen}))
        return true;
    fault cause = in->first_fault;
    bool is_proved = prove(in, &(draft_plan){fit, chosen, .extras.has_blanks = true});
    if (is_proved)
        buffer_printf(&in->result->remarks,
                      "some cells are no figures, and the draft takes them for %s: %s\n",
                      fit ? "blank" : "text", cause.message);
    return is_proved;
}

static bool draft_best(starter *in, const char *pack, fault *error)
{
    enum { MOST_TRIES = 4 };
    sheet_choice sheets =
        sheet_choice_of(in->book, span_of(in->flagged->sheet ? in->flagged->sheet : ""));
    const sheet *longest = workbook_longest_sheet(in->book, sheets);
    if (!longest)
        return header_refuse_sheet(in->book, sheets.wanted, error);
    pack_request request = {in->book, sheets, pack, in->flagged->columns, in->known};
    if (!pack_choice_start(&in->choice, request, &in->pool, error))
        return false;
    for (size_t tries = 0; tries < MOST_TRIES && tries < in->choice.fit_count; tries++) {
        const pack_fit *best = pack_choice_next(&in->choice);
        if (prove_either_way(in, best, best->fit.row->sheet))
            return true;
    }
    if (!pack && !in->flagged->columns && in->choice.fit_count == 0 &&
        prove_either_way(in, NULL, longest))
        return true;
    if (!in->has_fault)
        return fault_set(error,
                         "no sheet has the columns of %s%s; name those that are not found with "
                         "--column FIELD=HEADING",
                         pack ? BUNDLED_PREFIX : "a pack with those fields", pack ? pack : "");
    *error = in->first_fault;
    return fault_add_context(error, "no policy was written");
}

static bool check_request(const input *source, const char **pack, fault *error)
{
    const input_format *format = input_format_of(source);
    size_t index;
    if (*pack && span_starts_with(span_of(*pack), SPAN(BUNDLED_PREFIX)))
        *pack += strlen(BUNDLED_PREFIX);
    if (*pack && !choice_find("pack for sheets", sheet_pack_at, *pack, &index, error))
        return false;
    if (format->family != FAMILY_SHEET)
        return fault_set(
            error,
            "only a CSV file or a workbook needs a mapping, and this would be read as %s; "
            "if it is a table, give --input-format csv",
            format->name);
    return !source->unreadable || fault_set(error, "%s", source->unreadable);
}

bool starter_draft_make(const input *source, const char *pack, const registry *known,
                        starter_draft *result, fault *error)
{
    if (!check_request(source, &pack, error))
        return false;
    starter in = {*source, source, known, .result = result};
    in.source.sheet = NULL;
    in.source.columns = NULL;
    in.book = workbook_read_unmapped(source, &in.pool, error);
    bool ok = in.book && draft_best(&in, pack, error);
    pack_choice_free(&in.choice);
    arena_free(&in.pool);
    return result->policy.failed || result->remarks.failed ? fault_out_of_memory(error) : ok;
}
