/* SARIF 2.1.0, with what GitHub's code scanning demands of it. There is one run for all documents.
 * GitHub refuses a whole log that has too many results, so only the worst of them are written. */
#include "gate/report/formats.h"

#include "base/digest.h"
#include "formats/json_writer.h"
#include "gate/report/shortlist.h"
#include "gate/report/tally.h"
#include "model/id.h"

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/* GitHub takes no longer description. */
enum { MOST_DESCRIPTION_CHARACTERS = 1024 };

typedef struct {
    rule_tally rules;
    const input *document;
    shortlist results;
    buffer documents, notifications;
    buffer work;

    hash_map repeats; /* of each fingerprint, in this document */
    arena repeats_pool;
} sarif_log;

static const char *level_name(grade level)
{
    if (level <= GRADE_FAIL)
        return "error";
    return level == GRADE_WARN ? "warning" : "note";
}

/* Adds a message object. Braces are doubled and `](` is parted, since SARIF would read those as a
 * placeholder and a link. */
static void add_message(buffer *out, buffer *work, span text)
{
    buffer_clear(work);
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        if (byte == '(' && i && text.bytes[i - 1] == ']')
            buffer_add_byte(work, ' ');
        buffer_repeat(work, byte, byte == '{' || byte == '}' ? 2 : 1);
    }
    buffer_add_string(out, "{\"text\":");
    json_add_safe_text(out, work->length ? buffer_span(work) : SPAN("(no message)"));
    buffer_add_byte(out, '}');
}

static void add_uri(buffer *out, sarif_log *log, const finding *item)
{
    buffer *work = &log->work;
    buffer_clear(work);
    source_add_path_of(work, item, log->document);
    buffer_add_string(out, "{\"uri\":\"");
    for (const char *at = buffer_string(work); *at; at++) {
        char lower = ascii_lower(*at);
        if ((lower >= 'a' && lower <= 'z') || ascii_is_digit(*at) || strchr("/-._~", *at))
            buffer_add_byte(out, *at);
        else
            buffer_printf(out, "%%%02X", (unsigned)(unsigned char)*at);
    }
    buffer_add_string(out, "\"}");
}

/* GitHub wants a region for every result, so one about a whole file points at its start. */
static void add_location_of(buffer *out, sarif_log *log, const finding *item)
{
    position at = {item->at.line ? item->at.line : 1, item->at.column ? item->at.column : 1};
    buffer_add_string(out, "\"locations\":[{\"physicalLocation\":{\"artifactLocation\":");
    add_uri(out, log, item);
    buffer_printf(out,
                  ",\"region\":{\"startLine\":%u,\"startColumn\":%u,\"endLine\":%u,"
                  "\"endColumn\":%zu}},\"logicalLocations\":[{\"fullyQualifiedName\":",
                  at.line, at.column, at.line, at.column + source_width_of(item));
    json_add_safe_text(out, item->path);
    if (item->place.length) {
        buffer_add_string(out, ",\"name\":");
        json_add_safe_text(out, item->place);
    }
    buffer_add_string(out, "}]}]");
}

/* Returns what names a finding's item: its id, the text of a changed line, or the path of a changed
 * file. A long one gives NULL, since each of the item's many findings would hash it anew. */
static const value *short_id_of(const finding *item)
{
    const value *id = item_id(item->node);
    if (item->changed.file.length) {
        const value *text = value_get(item->node, SPAN("text"));
        id = value_is(text, VALUE_TEXT) ? text : value_get(item->node, SPAN("path"));
        id = value_is(id, VALUE_TEXT) ? id : NULL;
    }
    return id && value_length(id) <= LIMIT_FINGERPRINTED_ID_BYTES ? id : NULL;
}

/* The hash by which a service knows a finding again. It rests on the item's id where there is one,
 * so it outlives edits that move lines or items. */
static digest identity_of(sarif_log *log, const finding *item)
{
    const value *id = short_id_of(item);
    digester hash;
    digester_start(&hash);
    buffer_clear(&log->work);
    source_add_path_of(&log->work, item, log->document);
    const span parts[] = {buffer_span(&log->work), rule_id_of(item)};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        digester_add(&hash, parts[i]);
        digester_add(&hash, SPAN("\0"));
    }
    digester_add(&hash, id ? id_text(id, &log->work) : item->path);
    return digester_finish(&hash);
}

static void add_fingerprint(buffer *out, sarif_log *log, const finding *item)
{
    enum { DIGITS = 16 };
    digest identity = identity_of(log, item);
    const void **slot = hash_map_slot(&log->repeats, (span){identity.hex, DIGITS});
    if (slot && !*slot)
        *slot = arena_zeroed(&log->repeats_pool, 1, sizeof(size_t));
    size_t *count = slot ? (size_t *)*slot : NULL;
    log->rules.failed |= !count;
    buffer_printf(out, ",\"partialFingerprints\":{\"primaryLocationLineHash\":\"%.*s:%zu\"}",
                  DIGITS, identity.hex, count ? ++*count : 0);
}

static void add_notification(sarif_log *log, const finding *item)
{
    buffer *out = &log->notifications;
    buffer_printf(out, "%s{\"level\":\"error\",\"message\":", out->length ? ",\n" : "");
    add_message(out, &log->work, item->message);
    buffer_add_byte(out, ',');
    add_location_of(out, log, item);
    buffer_add_byte(out, '}');
}

/* A region cannot show a line that is gone, so the message says so. GitHub takes no notice
 * of a suppression, so there only the message can tell that a finding is waived. */
static void add_result_message(buffer *out, sarif_log *log, const finding *item)
{
    buffer text = {0};
    buffer_add_string(&text, item->status == STATUS_WAIVED ? "Waived: " : "");
    buffer_add(&text, item->message);
    if (item->changed.removed_line)
        buffer_printf(&text, " (removed from line %u)", item->changed.removed_line);
    add_message(out, &log->work, buffer_span(&text));
    out->failed |= text.failed;
    buffer_free(&text);
}

static void add_result(sarif_log *log, const rule_group *group, const finding *item, grade level)
{
    buffer *out = &log->results.texts;
    size_t start = out->length;
    buffer_add_string(out, "\n{\"ruleId\":");
    json_add_safe_text(out, group->id);
    buffer_printf(out, ",\"ruleIndex\":%zu,\"level\":\"%s\",\"message\":", group->index,
                  level_name(level));
    add_result_message(out, log, item);
    buffer_add_byte(out, ',');
    add_location_of(out, log, item);
    add_fingerprint(out, log, item);
    if (level == GRADE_WAIVED)
        buffer_add_string(out,
                          ",\"suppressions\":[{\"kind\":\"external\",\"status\":\"accepted\"}]");
    buffer_add_byte(out, '}');
    shortlist_keep(&log->results, level, start);
}

/* An error is a result too: a service that saw none would close every alert as fixed. */
static void take(report *self, const finding *item)
{
    sarif_log *log = self->state;
    if (!log || log->rules.failed || item->result == OUTCOME_OK)
        return;
    rule_group *group = tally_group(&log->rules, rule_id_of(item));
    if (!group)
        return;
    grade level = grade_of(item, log->rules.rules);
    group->counts[level]++;
    if (shortlist_offer(&log->results, level))
        add_result(log, group, item, level);
    if (level == GRADE_ERROR && log->rules.counts[GRADE_ERROR]++ < LIMIT_KEPT_FINDINGS)
        add_notification(log, item);
}

static void begin(report *self, const policy *rules, const input *document)
{
    bool is_first = !self->state;
    sarif_log *log = report_lasting_state(self, sizeof *log);
    if (!log)
        return;
    if (is_first) {
        tally_start(&log->rules, rules);
        log->results.room = LIMIT_SARIF_RESULTS;
        buffer_add_string(&self->out->pending,
                          "{\"$schema\":\"" SCHEMA "\",\"version\":\"2.1.0\",\"runs\":[{"
                          "\"columnKind\":\"unicodeCodePoints\",\"results\":[");
    }
    log->document = document;
    arena_reset(&log->repeats_pool);
    log->rules.failed |= !hash_map_init(&log->repeats, &log->repeats_pool, 0);
}

static void end(report *self, const run_summary *summary)
{
    sarif_log *log = self->state;
    if (!log)
        return;
    buffer *out = &log->documents;
    buffer_printf(out, "%s{\"document\":", out->length ? ",\n" : "");
    add_uri(out, log, &(finding){0});
    buffer_printf(out, ",\"verdict\":\"%s\"", verdict_name(summary->result));
    if (summary->trace_hash)
        buffer_printf(out, ",\"trace_hash\":\"%s\"", summary->trace_hash);
    buffer_add_byte(out, '}');
}

static void add_help(buffer *out, sarif_log *log, const rule_group *group, span description)
{
    buffer help = {0};
    buffer_add(&help, description);
    if (group->rule) {
        const selector *scope = &group->rule->scope;
        buffer_printf(&help, "\n\nAt %s: ", scope->count ? scope->name : "the root");
        buffer_add(&help, group->rule->when_ok);
    }
    add_message(out, &log->work, help.failed ? description : (span){help.bytes, help.length});
    out->failed |= help.failed;
    buffer_free(&help);
}

static void add_rule(buffer *out, sarif_log *log, const rule_group *group)
{
    span whole = group->description.length ? group->description : group->id;
    span description = text_prefix(whole, MOST_DESCRIPTION_CHARACTERS);
    finding usual = {OUTCOME_NOT_OK,
                     .severity = group->rule ? group->rule->severity : SEVERITY_FAIL};
    buffer_printf(out, "%s\n{\"id\":", group->index ? "," : "");
    json_add_safe_text(out, group->id);
    buffer_add_string(out, ",\"shortDescription\":");
    add_message(out, &log->work, description);
    buffer_add_string(out, ",\"fullDescription\":");
    add_message(out, &log->work, description);
    buffer_add_string(out, ",\"help\":");
    add_help(out, log, group, whole);
    buffer_printf(
        out, ",\"defaultConfiguration\":{\"level\":\"%s\"}}",
        level_name(group->rule ? grade_of(&usual, log->rules.rules) : group_grade(group)));
}

static void write_results(output *out, const shortlist *results)
{
    const char *before = "";
    for (shortlist_cursor each = {0}; shortlist_next(results, &each);)
        if (each.is_chosen) {
            buffer_add_string(&out->pending, before);
            buffer_add(&out->pending, each.text);
            output_flush_if_full(out);
            before = ",";
        }
}

/* Says how many results were left out. Standard error hears of it too, since few people read a
 * log's notifications. */
static void tell_left_out(report *self, sarif_log *log)
{
    buffer text = {0};
    buffer_printf(&text, "GitHub takes %d results, so the log leaves out the %zu least serious",
                  LIMIT_SARIF_RESULTS, shortlist_all_left_out(&log->results));
    const char *before = " (";
    for (grade level = 0; level < GRADE_COUNT; level++)
        if (shortlist_left_out(&log->results, level)) {
            buffer_printf(&text, "%s%s: %zu", before, grade_name(level),
                          shortlist_left_out(&log->results, level));
            before = ", ";
        }
    buffer_add_string(&text, "); --format csv or json lists all");
    buffer_printf(self->complaints, "note: %s\n", buffer_string(&text));
    buffer *out = &log->notifications;
    buffer_printf(out, "%s{\"level\":\"warning\",\"message\":", out->length ? ",\n" : "");
    add_message(out, &log->work, buffer_span(&text));
    buffer_add_byte(out, '}');
    out->failed |= text.failed;
    buffer_free(&text);
}

static void finish(report *self)
{
    sarif_log *log = self->state;
    buffer *out = &self->out->pending;
    write_results(self->out, &log->results);
    if (shortlist_all_left_out(&log->results))
        tell_left_out(self, log);
    out->failed |= !shortlist_free(&log->results);
    buffer_add_string(out, "],\n\"tool\":{\"driver\":{\"name\":\"vetbox\",\"semanticVersion\":"
                           "\"" VETBOX_VERSION "\",\"rules\":[");
    for (const rule_group *group = log->rules.first; group; group = group->next)
        add_rule(out, log, group);
    buffer_printf(out, "]}},\n\"invocations\":[{\"executionSuccessful\":%s,",
                  log->rules.counts[GRADE_ERROR] ? "false" : "true");
    buffer_add_string(out, "\"toolExecutionNotifications\":[");
    buffer_add(out, buffer_span(&log->notifications));
    buffer_add_string(out, "]}],\n\"properties\":{\"documents\":[\n");
    buffer_add(out, buffer_span(&log->documents));
    buffer_add_string(out, "]}}]}\n");
    buffer *const all[] = {&log->documents, &log->notifications, &log->work};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        out->failed |= all[i]->failed || log->rules.failed;
        buffer_free(all[i]);
    }
    tally_free(&log->rules);
    arena_free(&log->repeats_pool);
}

const report_format sarif_report_format = {
    .begin = begin, .take = take, .end = end, .finish = finish};
