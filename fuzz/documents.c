/* The readers. What one accepts must survive being written as JSON, and what one refuses must make
 * the verdict an error. */
#include "fuzz.h"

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

static const char *const for_schedules[] = {"builtin:schedule", "builtin:dcma14"};

static const char *const for_tables[] = {
    "builtin:budget",          "builtin:safety_audit", "builtin:corrective_actions",
    "builtin:earned_value",    "builtin:estimate",     "builtin:osha_300a",
    "builtin:pay_application", "builtin:schedule",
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

static void read_and_judge(const char *name, span bytes, const char *policy_path, size_t variant)
{
    const loaded_policy *loaded = fuzz_policy(policy_path);
    input document = input_from_bytes(ROLE_DOCUMENT, span_of(name), bytes);
    input baseline = input_from_bytes(ROLE_BASELINE, span_of(name), bytes);
    submission work = {.document = &document, .baseline = variant % 7 ? NULL : &baseline};
    bool is_sound = read_all(&document, loaded);
    DEMAND(fuzz_judge(loaded, work, variant) == VERDICT_ERROR || is_sound);
    input_free(&document);
    input_free(&baseline);
}

/* The length picks among the policies, so that a plain file can serve as a seed. */
#define READ_AND_JUDGE(name, bytes, policies)                                                      \
    read_and_judge(name, bytes, (policies)[(bytes).length % COUNT_OF(policies)],                   \
                   (bytes).length / COUNT_OF(policies))

void fuzz_json(span bytes)
{
    READ_AND_JUDGE("d.json", bytes, for_trees);
}

void fuzz_toml(span bytes)
{
    READ_AND_JUDGE("d.toml", bytes, for_trees);
}

void fuzz_yaml(span bytes)
{
    READ_AND_JUDGE("d.yaml", bytes, for_trees);
}

void fuzz_reply(span bytes)
{
    READ_AND_JUDGE("d.md", bytes, for_trees);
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

void fuzz_jsonl(span bytes)
{
    READ_AND_JUDGE("d.jsonl", bytes, for_trees);
    if (bytes.length % 8 == 0)
        judge_on_threads(bytes);
}

void fuzz_xer(span bytes)
{
    READ_AND_JUDGE("d.xer", bytes, for_schedules);
}

void fuzz_mspdi(span bytes)
{
    READ_AND_JUDGE("d.xml", bytes, for_schedules);
}

/* A change to compressed bytes dies at the checksum. So after a NUL come the plain parts of a
 * workbook, which are packed here. */
void fuzz_table(span bytes)
{
    if (span_starts_with(bytes, SPAN("\0"))) {
        buffer archive = fuzz_zip((span){bytes.bytes + 1, bytes.length - 1});
        READ_AND_JUDGE("d.xlsx", buffer_span(&archive), for_tables);
        buffer_free(&archive);
    } else {
        READ_AND_JUDGE(span_starts_with(bytes, SPAN("PK")) ? "d.xlsx" : "d.csv", bytes, for_tables);
    }
}
