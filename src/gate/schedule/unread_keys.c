#include "gate/schedule/unread_keys.h"

#include "gate/schedule/audit_links.h"
#include "gate/schedule/link_words.h"
#include "gate/schedule/task_mentions.h"
#include "gate/schedule/tree_fields.h"
#include "model/equality.h"
#include "model/show.h"

enum { UNREAD_KEY = 8 };

/* The search is bounded, since a few keys show the fault, and a document may have a million. */
enum { MOST_REPORTS = 10, MOST_KNOWN_KEYS = 1024, QUIET_SHAPES = 8, DEEPEST_SEARCH = 6 };

typedef struct {
    key_hint hint;
    bool is_reported;
} known_key;

/* What has been learnt of the keys of one sort of object. */
typedef struct {
    key_hint (*hint_of)(span key);
    hash_map known;
    const value *quiet[QUIET_SHAPES]; /* shared lists of keys that hold nothing to look at */
    size_t quiet_count;
} key_memory;

typedef struct {
    audit *context;
    task_mentions *tasks;
    audit_rule rule;
    key_memory of_tasks, of_parts, of_links, of_calendars;
    const value *task; /* the one in hand, or NULL outside the tasks */
    size_t reports;
    bool task_has_links, is_out_of_memory;
} key_search;

typedef bool (*value_test)(const key_search *in, const value *node);

/* Whether `node`, or anything that it holds, passes the test. */
static bool holds_within(const key_search *in, const value *node, value_test passes, int depth)
{
    if (passes(in, node))
        return true;
    for (size_t i = 0; depth && value_is_container(node) && i < value_length(node); i++)
        if (holds_within(in, value_child_at(node, i), passes, depth - 1))
            return true;
    return false;
}

static bool holds(const key_search *in, const value *node, value_test passes)
{
    return holds_within(in, node, passes, DEEPEST_SEARCH);
}

/* Whether a value looks like the address of a page or a file: it has a slash, or a point before a
 * letter. */
static bool is_address(const key_search *in, const value *node)
{
    (void)in;
    span text = node->kind == VALUE_TEXT ? value_span(node) : SPAN("");
    for (size_t i = 1; i < text.length; i++)
        if (text.bytes[i] == '/' || (text.bytes[i - 1] == '.' && ascii_is_letter(text.bytes[i])))
            return true;
    return false;
}

static bool names_task(const key_search *in, const value *node)
{
    return mentions_task(in->tasks, node);
}

static bool is_something(const key_search *in, const value *node)
{
    if (node->kind != VALUE_TEXT)
        return node->kind == VALUE_NUMBER;
    return !(says_nothing(value_span(node)) || tree_is_blank(node)) || names_task(in, node);
}

static bool has_links(const key_search *in, const value *node)
{
    const value *links = value_get(node, SPAN("depends_on"));
    return links && holds_within(in, links, is_something, 2);
}

/* Whether a member only repeats the task's `depends_on`. Some programs write each task's links
 * twice, under two names. */
static bool repeats_links(key_search *in, const value *member)
{
    bool same = false;
    if (in->task && in->task_has_links)
        in->is_out_of_memory |=
            !value_equals(member, value_get(in->task, SPAN("depends_on")), &same);
    return same;
}

/* Whether a member holds what its key suggests. A lag or a type beside `depends_on` matters only if
 * that has links. */
static bool bears_out(const key_search *in, key_hint hint, const value *member)
{
    switch (hint) {
    case HINT_LINKS:
    case HINT_DAYS_OFF:
        return holds(in, member, is_something);
    case HINT_LINKS_OR_WEB:
        return holds(in, member, holds(in, member, is_address) ? names_task : is_something);
    case HINT_LINKS_IF_IDS:
        return holds(in, member, names_task);
    case HINT_TASKS:
        return holds(in, member, has_links);
    case HINT_LAG:
    case HINT_TYPE:
        return !tree_is_zero(member) && holds(in, member, is_something) && in->task_has_links;
    case HINT_TYPE_IF_NAMED:
        return member->kind == VALUE_TEXT && names_other_link_type(value_span(member));
    default:
        return false;
    }
}

typedef struct {
    const char *what, *remedy;
} advice;

static advice advice_on(key_hint hint)
{
    switch (hint) {
    case HINT_TASKS:
        return (advice){"tasks with links", "depends_on is read only in the root's list of tasks"};
    case HINT_LAG:
        return (advice){
            "a lag", "give it as lag_days or lag_hours, beside the id in an entry of depends_on"};
    case HINT_TYPE:
    case HINT_TYPE_IF_NAMED:
        return (advice){"a type of link",
                        "give it as type, beside the id in an entry of depends_on"};
    case HINT_DAYS_OFF:
        return (advice){"days off", "list each date under the calendar's exceptions"};
    default:
        return (advice){"links", "list the ids of each task's predecessors under its depends_on"};
    }
}

static void report(key_search *in, key_hint hint, const value *key, const value *member)
{
    audit *context = in->context;
    errata_note(&context->errata, ERRATUM_UNREAD_LINKS);
    in->reports++;
    audit_report(
        context, in->rule, (audit_place){context->root, NULL}, member,
        "%s%s has %s under the key %s, which is not read; %s", in->task ? "task " : "the schedule",
        in->task ? audit_name(context, in->task, value_get(in->task, SPAN("id"))).text : "",
        advice_on(hint).what, value_show(key).text, advice_on(hint).remedy);
}

/* Returns what is known of a key. Past MOST_KNOWN_KEYS, a new key is worked out each time, in
 * `spare`. */
static known_key *recall(key_search *in, key_memory *memory, span key, known_key *spare)
{
    known_key *known = (known_key *)hash_map_get(&memory->known, key);
    if (known)
        return known;
    *spare = (known_key){.hint = memory->hint_of(key)};
    if (memory->known.count == MOST_KNOWN_KEYS)
        return spare;
    const void **slot = hash_map_slot(&memory->known, key);
    known = slot ? arena_alloc(&in->context->scratch, sizeof *known) : NULL;
    in->is_out_of_memory |= !known;
    if (!known)
        return spare;
    *known = *spare;
    *slot = known;
    return known;
}

static bool is_quiet(const key_memory *memory, const value *keys)
{
    for (size_t i = 0; i < QUIET_SHAPES; i++)
        if (memory->quiet[i] == keys)
            return true;
    return false;
}

static void search_object(key_search *in, key_memory *memory, const value *node)
{
    if (node->kind != VALUE_OBJECT || !value_length(node) ||
        is_quiet(memory, value_key_at(node, 0)))
        return;
    bool needs_look = false;
    for (size_t i = 0; i < value_length(node) && in->reports < MOST_REPORTS; i++) {
        const value *key = value_key_at(node, i);
        known_key spare;
        known_key *known = recall(in, memory, value_span(key), &spare);
        if (known->hint == HINT_NONE || known->is_reported)
            continue;
        const value *member = value_member_at(node, i);
        known->is_reported = bears_out(in, known->hint, member) && !repeats_links(in, member);
        if (known->is_reported)
            report(in, known->hint, key, member);
        needs_look |= !known->is_reported;
    }
    if (!needs_look)
        memory->quiet[memory->quiet_count++ % QUIET_SHAPES] = value_key_at(node, 0);
}

/* A part is an object under a key that suggests nothing, such as `metadata`, or a list of such. */
static void search_part(key_search *in, const value *part)
{
    search_object(in, &in->of_parts, part);
    for (size_t i = 0; part->kind == VALUE_LIST && i < value_length(part); i++)
        search_object(in, &in->of_parts, value_item(part, i));
}

/* The keys of an export's `codes` are whatever a planner called the types of code. */
static bool is_table_of_codes(const value *key, const value *member)
{
    bool is_table = member->kind == VALUE_OBJECT && value_is_text(key, "codes");
    for (size_t i = 0; is_table && i < value_length(member); i++)
        is_table = value_member_at(member, i)->kind == VALUE_TEXT;
    return is_table;
}

static void search_parts(key_search *in, const value *task, const value *links)
{
    for (size_t i = 0; task->kind == VALUE_OBJECT && i < value_length(task); i++) {
        const value *member = value_member_at(task, i);
        known_key spare;
        if (value_is_container(member) && member != links &&
            !is_table_of_codes(value_key_at(task, i), member) &&
            recall(in, &in->of_tasks, value_span(value_key_at(task, i)), &spare)->hint == HINT_NONE)
            search_part(in, member);
    }
}

static void search_task(key_search *in, const value *node)
{
    const value *links = value_get(node, SPAN("depends_on"));
    in->task = node;
    in->task_has_links = value_is(links, VALUE_LIST) && value_length(links);
    search_object(in, &in->of_tasks, node);
    search_parts(in, node, links);
    for (size_t i = 0; in->task_has_links && i < value_length(links); i++)
        search_object(in, &in->of_links, value_item(links, i));
}

static void search_calendars(key_search *in, const value *list)
{
    for (size_t i = 0; i < value_length(list); i++) {
        const value *days = value_get(value_item(list, i), SPAN("exceptions"));
        search_object(in, &in->of_calendars, value_item(list, i));
        for (size_t day = 0; value_is(days, VALUE_LIST) && day < value_length(days); day++)
            search_object(in, &in->of_calendars, value_item(days, day));
    }
}

/* A plain list of ids under the root's own `depends_on` joins no two tasks. */
static key_hint hint_of_root_member(const value *key, const value *member)
{
    if (value_is_text(key, "tasks") || !value_is_container(member) || !value_length(member))
        return HINT_NONE;
    if (!value_is_text(key, "depends_on"))
        return hint_of_task_key(value_span(key));
    return member->kind == VALUE_OBJECT || value_is_container(value_item(member, 0)) ? HINT_LINKS
                                                                                     : HINT_NONE;
}

static void search_root(key_search *in, const value *root)
{
    for (size_t i = 0; i < value_length(root) && in->reports < MOST_REPORTS; i++) {
        const value *member = value_member_at(root, i);
        key_hint hint = hint_of_root_member(value_key_at(root, i), member);
        if (bears_out(in, hint, member))
            report(in, hint, value_key_at(root, i), member);
        else if (hint == HINT_NONE)
            search_object(in, &in->of_parts, member);
    }
}

/* Searches the columns of a sheet that were not read. A sheet that a scheduling program exported
 * lists each link twice, under predecessors and under successors. So once any links have been read,
 * only a column of lags or types can still matter. */
static void search_columns(key_search *in, bool has_read_links)
{
    audit *context = in->context;
    in->task_has_links = has_read_links;
    for (const unread_column *column = context->document->unread_columns;
         column && in->reports < MOST_REPORTS; column = column->next) {
        key_hint hint = hint_of_task_key(value_span(&column->heading));
        bool is_about_links = hint != HINT_LAG && hint != HINT_TYPE;
        if ((is_about_links && has_read_links) || !bears_out(in, hint, &column->sample))
            continue;
        errata_note(&context->errata, ERRATUM_UNREAD_LINKS);
        in->reports++;
        audit_report(
            context, in->rule, (audit_place){context->root, NULL}, &column->heading,
            "the column %s holds %s, and is not read; %s", value_show(&column->heading).text,
            advice_on(hint).what,
            is_about_links
                ? "head it Predecessors, or give its heading for depends_on under [input.columns]"
                : "write that in the link itself, as in A1020SS+2d");
    }
}

bool audit_unread_keys(audit *context, const schedule *model, const task_index *tasks,
                       bool allows_excuses)
{
    const value *list = value_get(context->root, SPAN("tasks"));
    task_mentions mentions = {tasks, list, .pool = &context->scratch};
    key_search in = {
        .context = context,
        .tasks = &mentions,
        .rule = excusable_rule(UNREAD_KEY, allows_excuses),
        .of_tasks.hint_of = hint_of_task_key,
        .of_parts.hint_of = hint_of_part_key,
        .of_links.hint_of = hint_of_link_key,
        .of_calendars.hint_of = hint_of_calendar_key,
    };
    if (!hash_map_init(&in.of_tasks.known, &context->scratch, 0) ||
        !hash_map_init(&in.of_parts.known, &context->scratch, 0) ||
        !hash_map_init(&in.of_links.known, &context->scratch, 0) ||
        !hash_map_init(&in.of_calendars.known, &context->scratch, 0))
        return false;
    search_root(&in, context->root);
    if (model->lists_calendars)
        search_calendars(&in, value_get(context->root, SPAN("calendars")));
    bool has_read_links = false;
    for (size_t i = 0; i < value_length(list) && !in.is_out_of_memory; i++) {
        search_task(&in, value_item_in_turn(list, i));
        has_read_links |= in.task_has_links;
    }
    search_columns(&in, has_read_links);
    return !in.is_out_of_memory && !mentions.is_out_of_memory;
}
