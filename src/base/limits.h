/* Every limit on input. docs/reference/limits.md lists them for users; keep the two in step. */
#pragma once

#include <stdint.h>

enum {
    /* The paths of one plan. Each hidden file is a mount, and making the plan compares every
     * pair. */
    LIMIT_PLAN_ENTRIES = 5000,

    /* One document. Tree nodes keep offsets in 30 bits, so this cannot rise without widening
     * them. */
    LIMIT_DOCUMENT_BYTES = 1 << 30,
    LIMIT_POLICY_BYTES = 16 << 20,

    /* The parents and schemas of one policy. */
    LIMIT_PARENT_POLICIES = 16,
    LIMIT_POLICY_FILES = 1000,
    LIMIT_POLICY_FILES_BYTES = 64 << 20,

    /* A [shape]: its fields, with a table's counted for each field that holds it, and its tables
     * inside one another. */
    LIMIT_SHAPE_FIELDS = 1000,
    LIMIT_SHAPE_DEPTH = 16,

    /* What a brief gathers from a policy. Past these limits it says less, and gives no strict
     * schema. */
    LIMIT_OUTLINE_PLACES = 10000,
    LIMIT_OUTLINE_DEPTH = 40,
    LIMIT_OUTLINE_STEPS = 200000,

    /* The further documents of one judgement. */
    LIMIT_REFERENCES = 16,
    LIMIT_REFERENCE_NAME_BYTES = 32,

    /* Lists and objects inside one another. This also bounds every recursion over a tree. */
    LIMIT_DEPTH = 256,
    /* The threads of one batch. */
    LIMIT_JOBS = 1024,

    /* What the aliases of one YAML file may add. A node counts as 16 bytes and its text. */
    LIMIT_YAML_ALIAS_BYTES = 64 << 20,

    /* Lines such as %TAG before one YAML document. libyaml compares each with all before it. */
    LIMIT_YAML_DIRECTIVES = 100,

    /* The elements of one task, calendar or row, which are in memory together. */
    LIMIT_XML_RECORD_ELEMENTS = 1000000,

    /* A diff: its files, the lines of their hunks, and one path, which each finding repeats. */
    LIMIT_DIFF_FILES = 200000,
    LIMIT_DIFF_LINES = 5000000,
    LIMIT_DIFF_PATH_BYTES = 4096,

    /* In JUnit XML, each test with no class name gets a copy of its suite's name. */
    LIMIT_SUITE_NAME_BYTES = 1024,

    /* A workbook may unpack to the larger of these, up to LIMIT_DOCUMENT_BYTES. A shared string
     * counts each time that a cell uses it. */
    LIMIT_UNPACKED_BYTES = 32 << 20,
    LIMIT_UNPACKED_RATIO = 200,

    /* Non-empty rows in which a table's header is looked for. */
    LIMIT_HEADER_SEARCH_ROWS = 1000,

    /* What --sheet and --column may say. A trace records it. */
    LIMIT_SHEET_NAME_BYTES = 128,
    LIMIT_COLUMN_FLAGS = 24,
    LIMIT_COLUMN_FLAG_BYTES = 200,

    /* The columns of a sheet, which are as many as Excel has. */
    LIMIT_TABLE_COLUMNS = 16384,

    /* Rows times the columns that are read, and that area for each filled cell. Only in a damaged
     * file is a large table nearly all blank. */
    LIMIT_TABLE_AREA = 16000000,
    LIMIT_TABLE_AREA_PER_CELL = 64,

    /* What the formulas of one workbook may spend. A step is about one cell that is read. */
    LIMIT_FORMULA_STEPS = 100000000,
    LIMIT_FORMULA_STEPS_PER_BYTE = 10,

    /* One formula: its text, the operations inside one another, and the arrays that it builds.
     * Excel allows 8,192 characters, and 64 functions inside one another. */
    LIMIT_FORMULA_BYTES = 32 << 10,
    LIMIT_FORMULA_DEPTH = 512,
    LIMIT_FORMULA_SCRATCH_BYTES = 128 << 20,

    /* Ranges, recurrences and inheritance multiply the exceptions of a schedule's calendars. */
    LIMIT_CALENDAR_DAYS = 1000000,
    LIMIT_CALENDAR_SHIFTS = 48,
    LIMIT_CALENDAR_BASES = 16,

    /* Each part of a WBS gets a path with the codes of all above it. P6 allows 50 levels. */
    LIMIT_WBS_LEVELS = 64,
    LIMIT_WBS_BYTES = 1024,

    /* The longest duration or lag that is scheduled. It is 57 years around the clock. */
    LIMIT_SCHEDULED_HOURS = 500000,

    /* Each activity of a file with several projects gets a copy of its project's name. */
    LIMIT_PROJECT_NAME_BYTES = 256,
    LIMIT_ENCODING_NAME_BYTES = 64,

    /* Under `acyclic`, each child gets a copy of its parent's id. */
    LIMIT_PARENT_ID_BYTES = 256,

    /* What a rule can compute with: the most that always fits a signed 128-bit integer. */
    LIMIT_NUMBER_DIGITS = 38,
    LIMIT_EXPONENT_DIGITS = 9,

    /* The digits at which a quotient is rounded, as in IEEE 754's decimal128. It refuses
     * nothing. */
    LIMIT_QUOTIENT_DIGITS = 34,

    /* One match of a pattern may take the base plus a share for each byte, so all matches together
     * stay linear. */
    LIMIT_REGEX_STEPS = 200000,
    LIMIT_REGEX_STEPS_PER_BYTE = 100,
    LIMIT_REGEX_DEPTH = 1000000,

    /* How many derived values and errata a build may define. Input cannot reach these. */
    LIMIT_DERIVED_VALUES = 20,
    LIMIT_ERRATA = 128,

    /* Operations inside one another, which bounds every recursion over an expression. */
    LIMIT_EXPR_DEPTH = 256,
    LIMIT_EXPR_LOOP_DEPTH = 32,

    /* Schemas that apply inside one another, references included. It bounds the recursion. */
    LIMIT_SCHEMA_DEPTH = 2048,

    /* Each $id and $ref keeps a copy of the address that it is relative to. */
    LIMIT_SCHEMA_ADDRESS_BYTES = 2048,

    /* What one rule's expressions, or its schema, may spend on a document. Each byte that an
     * expression builds is a step, so this bounds memory too. */
    LIMIT_RULE_STEPS = 20000000,
    LIMIT_RULE_STEPS_PER_BYTE = 25,

    /* Failures and errors in one input. A few bytes can draw one from every rule, and each is a
     * line of the trace. Warnings do not count, so this refuses nothing that could pass. */
    LIMIT_FAILURES = 10000,
    LIMIT_FAILURES_PER_RULE = 100,
    LIMIT_BYTES_PER_FAILURE = 10,

    /* The nodes that one rule picks, besides one for each byte. Only YAML's aliases can make more.
     */
    LIMIT_PICKED_NODES = 1000,

    /* A probe judges the whole document for each place that it damages. It samples the places to
     * keep places times values near the first of these, and refuses to go past the second. */
    LIMIT_PROBE_AIM = 500000,
    LIMIT_PROBE_WORK = 25000000,

    /* A shell line. Linux passes no single argument over 128 KiB, so `sh -c` could take little
     * more. The depth bounds every recursion over one parsed line. */
    LIMIT_SHELL_BYTES = 120 << 10,
    LIMIT_SHELL_DEPTH = 64,

    /* Commands that start one another: wrappers, `sh -c`, `eval` and calls of functions. */
    LIMIT_COMMAND_DEPTH = 16,

    /* What the braces of one word may make. */
    LIMIT_BRACE_WORDS = 4096,
    LIMIT_BRACE_BYTES = 512 << 10,

    /* Functions, braces and `eval` multiply one another, so the sum of the work is bounded too:
     * the bytes of every script, word and path, each time it is handled. */
    LIMIT_COMMAND_WORK_BYTES = 2 << 20,

    /* One agent's gated run. Replay keeps a summary of each output. */
    LIMIT_OUTPUTS = 64,
    LIMIT_ATTEMPTS = 100,

    /* A gated change: the files that it adds or edits, and what its boxes hand back. */
    LIMIT_CHANGED_FILES = 50000,
    LIMIT_CHANGED_BYTES = 256 << 20,
    LIMIT_VERIFY_COMMANDS = 32,
    LIMIT_OUTBOX_BYTES = 128 << 20,
    LIMIT_REASON_BYTES = 4000,

    /* The proxy has a thread for each client. Further ones wait their turn. */
    LIMIT_PROXY_CLIENTS = 1024,
    LIMIT_PROXY_HEAD_BYTES = 64 << 10,

    /* An agent's secrets, its published ports, and its listed ports that take plain TCP. */
    LIMIT_DOORS_OF_A_KIND = 128,

    /* One file of the caller's certificates or known hosts. The rest of it is not read. */
    LIMIT_TRUST_FILE_BYTES = 16 << 20,

    /* A lasting box: its commands at once, and the pipes of earlier ones that servers still hold.
     */
    LIMIT_LASTING_COMMANDS = 64,
    LIMIT_LEFT_STREAMS = 512,

    /* The index of runs starts a new file at this size, and keeps the one before. */
    LIMIT_INDEX_BYTES = 4 << 20,

    /* An event of a hook, or a request of an MCP client. */
    LIMIT_MESSAGE_BYTES = 64 << 20,

    /* Output is cut at these. They refuse nothing. */
    LIMIT_LISTED_EVENTS = 50,
    LIMIT_FEEDBACK_BYTES = 8000,
    LIMIT_SHAPED_FEEDBACK_BYTES = 60000,
    LIMIT_HOOK_REASON_BYTES = 9500,
    LIMIT_LISTED_DIFFERENCES = 200,
    LIMIT_LISTED_FINDINGS = 25,
    LIMIT_CAPTURED_BYTES = 20000,
    LIMIT_KEPT_FINDINGS = 200,
    LIMIT_PAGE_FINDINGS_OF_RULE = 5000,
    LIMIT_PAGE_FINDINGS = 20000,
    LIMIT_PAGE_OFFENDERS_OF_RULE = 10000,
    LIMIT_PAGE_OFFENDERS = 50000,
    LIMIT_REGISTER_ROWS = 5000,
    LIMIT_CHART_ROWS = 80,
    LIMIT_FOLDED_CHART_ROWS = 20000,
    LIMIT_SHOWN_DIFF_FILES = 300,
    LIMIT_SHOWN_DIFF_LINES = 5000,
    LIMIT_SHOWN_LINE_CHARACTERS = 400,
    LIMIT_SHOWN_TESTS = 200,
    LIMIT_SHOWN_CHARACTERS = 80,
    LIMIT_SHOWN_KEY_CHARACTERS = 200,
    LIMIT_SHOWN_OFFENDERS = 10,
    LIMIT_SHOWN_DIVERGENCES = 20,

    /* GitHub refuses a log with more results, and shows no more of a step's annotations of one
     * kind. */
    LIMIT_SARIF_RESULTS = 25000,
    LIMIT_ANNOTATIONS = 10,

    /* With a longer id, a SARIF fingerprint rests on the item's path. */
    LIMIT_FINGERPRINTED_ID_BYTES = 256,

    /* Comparing two names is slow. After so many, a rule's messages suggest no more keys. */
    LIMIT_SUGGESTION_TRIES = 100000,
};

/* The steps that one rule may spend on a document of this size. */
static inline uint64_t rule_allowance(uint64_t document_bytes)
{
    return LIMIT_RULE_STEPS + document_bytes * LIMIT_RULE_STEPS_PER_BYTE;
}

/* The steps that the formulas of a workbook of this size may spend. */
static inline uint64_t formula_allowance(uint64_t unpacked_bytes)
{
    return LIMIT_FORMULA_STEPS + unpacked_bytes * LIMIT_FORMULA_STEPS_PER_BYTE;
}

/* The longest record that vetbox writes: a document whose every byte needs a six-byte escape. */
#define LIMIT_TRACE_LINE_BYTES (6ULL * LIMIT_DOCUMENT_BYTES + 65536)
