#include "fuzz.h"

#include "base/memory.h"
#include "base/pieces.h"
#include "gate/brief/brief.h"
#include "gate/policy/builtins.h"
#include "gate/probe/probe.h"
#include "gate/readers/read.h"
#include "gate/replay/replay.h"
#include "gate/report/feedback.h"
#include "gate/report/formats.h"
#include "gate/review/fill.h"
#include "gate/review/review.h"
#include "gate/starter/glance.h"

#include <expat.h>

const loaded_policy *fuzz_policy(const char *path)
{
    static loaded_policy *kept[24];
    size_t i = 0;
    for (; i < COUNT_OF(kept) && kept[i]; i++)
        if (strcmp(kept[i]->source.path, path) == 0)
            return kept[i];
    DEMAND(i < COUNT_OF(kept));
    kept[i] = memory_alloc(sizeof *kept[i]);
    DEMAND(loaded_policy_start(kept[i], policy_input(path), &builtin_registry));
    return kept[i];
}

const input *fuzz_sample_input(void)
{
    static input source;
    if (!source.path)
        source = input_from_file(ROLE_DOCUMENT, "fuzz/seeds/sample.json");
    return &source;
}

const reading *fuzz_sample(void)
{
    static reading sample;
    static arena pool;
    fault error;
    if (!sample.size)
        DEMAND(read_input(fuzz_sample_input(), (read_options){0}, &pool, &sample, &error));
    return &sample;
}

static input fetch(void *schema, input_role role, const char *name)
{
    if (role == ROLE_SCHEMA)
        return input_from_bytes(role, span_of(name), *(span *)schema);
    if (!span_starts_with(span_of(name), SPAN(BUNDLED_PREFIX)))
        return input_unreadable(role, span_of(name), SPAN("no such file"));
    input parent = policy_input(name);
    parent.role = role;
    return parent;
}

void fuzz_policy_start(loaded_policy *loaded, span text, span schema)
{
    loaded_policy_start_with(loaded, input_from_bytes(ROLE_POLICY, SPAN("policy.toml"), text),
                             (attachment_set){.fetch = fetch, .context = &schema},
                             &builtin_registry);
}

static void demand_text(span shown)
{
    DEMAND(text_valid_length(shown) == shown.length);
    DEMAND(!memchr(shown.bytes, '\033', shown.length));
}

static void demand_json(span shown)
{
    input source = input_from_bytes(ROLE_DOCUMENT, SPAN("report.json"), shown);
    arena pool = {0};
    value root;
    fault error;
    DEMAND(read_tree(&source, NULL, &pool, &root, &error));
    arena_free(&pool);
    input_free(&source);
}

static void demand_xml(span shown)
{
    XML_Parser parser = XML_ParserCreate(NULL);
    DEMAND(XML_Parse(parser, shown.bytes, (int)shown.length, XML_TRUE) == XML_STATUS_OK);
    XML_ParserFree(parser);
}

/* Excel may start a cell after any comma outside quotes, and after any semicolon at all. */
static void demand_csv(span shown)
{
    bool is_quoted = false;
    bool may_start_cell = true;
    demand_text(shown);
    for (size_t i = text_bom_length(shown); i < shown.length; i++) {
        char byte = shown.bytes[i];
        DEMAND(!(may_start_cell && strchr("=+-@\t", byte)) && !(is_quoted && byte == '\n'));
        is_quoted ^= byte == '"';
        may_start_cell = byte == ';' || (!is_quoted && strchr(",\n", byte)) ||
                         (may_start_cell && strchr(" \"", byte));
    }
    DEMAND(!is_quoted);
}

static const struct {
    const report_format *format;
    void (*demand_sound)(span shown);
} reports[] = {
    {&text_report_format, demand_text},     {&json_report_format, demand_json},
    {&sarif_report_format, demand_json},    {&junit_report_format, demand_xml},
    {&github_report_format, demand_text},   {&html_report_format, demand_text},
    {&feedback_report_format, demand_text}, {&csv_report_format, demand_csv},
    {&portfolio_report_format, demand_csv},
};

static void demand_replay(const char *path, verdict expected)
{
    const char *culprit;
    fault error;
    replay_result *replayed = replay_trace((trace_source){.path = path}, (replay_pins){0},
                                           &builtin_registry, &culprit, &error);
    DEMAND(replayed && replay_is_sound(replayed) && replayed->result == expected);
    memory_free(replayed);
}

/* A probe judges a document thousands of times, so only short ones get one. */
static void demand_probe(const loaded_policy *loaded, submission work)
{
    probe_result found = {0};
    fault error;
    buffer text = {0};
    buffer json = {0};
    if (work.document->contents.length < 2000 &&
        probe_document(loaded, work, true, &found, &error)) {
        probe_add_text(&text, &found, SIZE_MAX);
        probe_add_json(&json, &found, SIZE_MAX);
        demand_text(buffer_span(&text));
        demand_json(buffer_span(&json));
    }
    probe_result_free(&found);
    buffer_free(&text);
    buffer_free(&json);
}

static void demand_review(review *done, bool ok)
{
    buffer text = {0};
    buffer json = {0};
    if (ok) {
        review_add_text(&text, done, SIZE_MAX);
        review_add_json(&json, done, SIZE_MAX);
        demand_text(buffer_span(&text));
        demand_json(buffer_span(&json));
    }
    if (ok && !done->computed) {
        output page = {.descriptor = OUTPUT_IN_MEMORY};
        review_write(&page, done, COMPARISON_AS_HTML, SIZE_MAX);
        demand_text(buffer_span(&page.pending));
        output_free(&page);
    }
    review_free(done);
    *done = (review){0};
    buffer_free(&text);
    buffer_free(&json);
}

void fuzz_glance(const input *document, const policy *rules)
{
    buffer json = {0};
    fault error;
    if (glance_add(&json, document, rules, &builtin_registry, &error))
        demand_json(buffer_span(&json));
    buffer_free(&json);
}

void fuzz_review(const input *document)
{
    static input sample;
    if (!sample.path)
        sample = input_from_file(ROLE_BASELINE, "examples/schedule_good.xer");
    review done = {0};
    fault error;
    demand_review(&done, review_schedule(&done, document, &error));
    demand_review(&done, review_changes(&done, &sample, document, NULL, &error));
    demand_review(&done, review_changes(&done, document, &sample, NULL, &error));
}

void fuzz_brief(const loaded_policy *loaded)
{
    for (brief_format format = 0; loaded->is_valid && brief_format_at(format); format++) {
        buffer text = {0};
        fault error;
        if (brief_add(&text, &loaded->rules, format, (moment){0}, &error))
            (format == BRIEF_TEXT ? demand_text : demand_json)(buffer_span(&text));
        else
            DEMAND(format == BRIEF_STRICT_SCHEMA);
        buffer_free(&text);
    }
}

void fuzz_fill(const input *draft)
{
    filled_draft done = {0};
    fault error;
    if (fill_draft(&done, fuzz_policy(FILL_POLICY), draft, &error)) {
        demand_json(buffer_span(&done.text));
        DEMAND(!span_holds(buffer_span(&done.feedback), SPAN("\nFAIL SDR-010")));
    }
    filled_draft_free(&done);
}

verdict fuzz_judge(const loaded_policy *loaded, submission work, size_t variant)
{
    /* Writing and replaying take most of the time, so only some inputs get a trace. */
    trace_destination trace = {.file = variant % 5 ? NULL : fuzz_scratch_path("trace.jsonl")};
    size_t kind = variant % COUNT_OF(reports);
    output text = {.descriptor = OUTPUT_IN_MEMORY};
    buffer complaints = {0};
    report shown;
    validation done;
    /* The page of a batch has the portfolio's table. */
    report_style style = {.is_batch = variant % 2};
    report_start(&shown, reports[kind].format, style, &text, &complaints);
    report_begin(&shown, loaded->is_valid ? &loaded->rules : NULL, work.document);
    validate_document(loaded, work, &shown.sink, trace, &done);
    report_end(&shown, &(run_summary){done.result, done.counts, .as_of = done.as_of});
    report_finish(&shown);

    reports[kind].demand_sound(buffer_span(&text.pending));
    demand_text(buffer_span(&complaints));
    DEMAND(loaded->is_valid || done.result == VERDICT_ERROR);
    if (trace.file)
        demand_replay(trace.file, done.result);
    if (done.result == VERDICT_PASS && variant % 16 == 1)
        demand_probe(loaded, work);
    report_free(&shown);
    output_free(&text);
    buffer_free(&complaints);
    validation_free(&done);
    return done.result;
}
