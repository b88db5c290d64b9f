/* The readers. What one accepts must survive being written as JSON, and what one refuses must make
 * the verdict an error. */
#include "fuzz.h"

#include "base/pieces.h"
#include "formats/json_reader.h"
#include "formats/json_writer.h"
#include "gate/validate/document.h"
#include "model/equality.h"

static const char *const for_trees[] = {
    "builtin:schedule",
    "builtin:budget",
    "builtin:safety_audit",
    "builtin:task_plan",
    "builtin:dcma14",
    "tests/traces/inputs/checks.toml",
    "tests/traces/inputs/language.toml",
};

static const char *const for_schedules[] = {"builtin:schedule", "builtin:dcma14",
                                            "builtin:schedule_review"};

static const char *const for_diffs[] = {"builtin:code_change", "fuzz/seeds/diff_rules.toml"};

static const char *const for_sheets[] = {
    "builtin:budget",          "builtin:safety_audit", "builtin:corrective_actions",
    "builtin:earned_value",    "builtin:estimate",     "builtin:osha_300a",
    "builtin:pay_application", "builtin:schedule",     "builtin:workbook",
};

static void demand_round_trip(const value *root)
{
    buffer written = {0};
    json_add_value(&written, root);
    buffer_string(&written);
    arena pool = {0};
    value again;
    fault error;
    bool is_same = false;
    DEMAND(json_read(buffer_span(&written), LIMIT_DEPTH, &pool, &again, &error));
    DEMAND(value_equals(root, &again, &is_same) && is_same);
    arena_free(&pool);
    buffer_free(&written);
}

static bool read_all(const input *source, const loaded_policy *loaded)
{
    document_reader in = {.source = source, .settings = &loaded->rules.input};
    bool is_sound = true;
    while (document_reader_has_next(&in)) {
        reading document;
        fault error;
        if (document_reader_next(&in, &document, &error))
            demand_round_trip(&document.root);
        else
            is_sound = false;
    }
    document_reader_free(&in);
    return is_sound;
}

/* The length picks among the policies, so that a plain file can serve as a seed. */
static void read_and_judge(const input_format *format, span bytes)
{
    static const struct {
        const char *const *paths;
        size_t count;
    } policies[] = {
        [FAMILY_TREE] = {for_trees, COUNT_OF(for_trees)},
        [FAMILY_SHEET] = {for_sheets, COUNT_OF(for_sheets)},
        [FAMILY_SCHEDULE] = {for_schedules, COUNT_OF(for_schedules)},
    };
    const char *const *paths = format->holds_diff ? for_diffs : policies[format->family].paths;
    size_t count = format->holds_diff ? COUNT_OF(for_diffs) : policies[format->family].count;
    size_t variant = bytes.length / count;
    const loaded_policy *loaded = fuzz_policy(paths[bytes.length % count]);
    input document = input_from_bytes(ROLE_DOCUMENT, SPAN("d"), bytes);
    input baseline = input_from_bytes(ROLE_BASELINE, SPAN("b"), bytes);
    document.format = baseline.format = format;
    submission work = {.document = &document, .baseline = variant % 7 ? NULL : &baseline};
    bool is_sound = read_all(&document, loaded);
    if (format->family != FAMILY_SHEET)
        fuzz_review(&document);
    fuzz_glance(&document, variant % 50 ? &loaded->rules : NULL);
    DEMAND(fuzz_judge(loaded, work, variant) == VERDICT_ERROR || is_sound);
    input_free(&document);
    input_free(&baseline);
}

/* An input is smaller than the piece that one thread takes, so blank lines set its copies apart. */
static void judge_on_threads(span bytes)
{
    buffer lines = {0};
    for (int copy = 0; copy < 3; copy++) {
        buffer_add(&lines, bytes);
        buffer_add_byte(&lines, '\n');
        buffer_repeat(&lines, ' ', 64 << 10);
        buffer_add_byte(&lines, '\n');
    }
    input document = input_from_bytes(ROLE_DOCUMENT, SPAN("d.jsonl"), buffer_span(&lines));
    const loaded_policy *loaded = fuzz_policy(for_trees[bytes.length % COUNT_OF(for_trees)]);
    /* This variant has a trace, and replay compares each finding with that of one thread. */
    fuzz_judge(loaded, (submission){.document = &document, .threads = 2}, 0);
    input_free(&document);
    buffer_free(&lines);
}

void fuzz_draft(span bytes)
{
    const char *contract = span_holds(bytes, SPAN("\"findings\"")) ? "builtin:audit_draft"
                           : span_holds(bytes, SPAN("\"items\""))  ? "builtin:estimate_draft"
                                                                   : "builtin:schedule_draft";
    input draft = input_from_bytes(ROLE_DOCUMENT, SPAN("d.json"), bytes);
    fuzz_judge(fuzz_policy(contract), (submission){.document = &draft}, bytes.length);
    fuzz_fill(&draft);
    input_free(&draft);
}

/* A change to compressed bytes dies at the checksum. So for a binary format, an input that starts
 * with a NUL holds the plain parts of an archive, which are packed here. */
void fuzz_reader(const input_format *format, span bytes)
{
    if (format->is_binary && span_starts_with(bytes, SPAN("\0"))) {
        buffer archive = fuzz_zip((span){bytes.bytes + 1, bytes.length - 1});
        read_and_judge(format, buffer_span(&archive));
        buffer_free(&archive);
        return;
    }
    read_and_judge(format, bytes);
    if (input_format_has_lines(format) && bytes.length % 8 == 0)
        judge_on_threads(bytes);
}
