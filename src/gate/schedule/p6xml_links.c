/* The relationships of P6's XML. */
#include "gate/schedule/p6xml_reading.h"

#include "base/text.h"

typedef struct {
    schedule_link own;
    span from, to, from_project, to_project;
    uint32_t line;
} waiting_link;

bool p6xml_link_read(p6xml_reader *in, const xml_element *record)
{
    static const p6xml_word types[] = {
        {"Finish to Start", LINK_FS},
        {"Start to Start", LINK_SS},
        {"Finish to Finish", LINK_FF},
        {"Start to Finish", LINK_SF},
        {0},
    };
    waiting_link link = {.own = {.predecessor = NO_TASK, .form = LINK_TYPED}, .line = record->line};
    int type = LINK_FS;
    if (!field_require(record, "PredecessorActivityObjectId", in->error) ||
        !field_require(record, "SuccessorActivityObjectId", in->error) ||
        !p6xml_choice(in, record, "Type", types, &type) ||
        !p6xml_hours(in, record, "Lag", &link.own.lag) ||
        !p6xml_text(in, record, "PredecessorActivityObjectId", &link.from) ||
        !p6xml_text(in, record, "SuccessorActivityObjectId", &link.to) ||
        !p6xml_text(in, record, "PredecessorProjectObjectId", &link.from_project) ||
        !p6xml_text(in, record, "SuccessorProjectObjectId", &link.to_project))
        return false;
    link.own.type = (link_type)type;
    buffer_add(&in->links, (span){(const char *)&link, sizeof link});
    return !in->links.failed || p6xml_out_of_memory(in);
}

static bool is_outside_file(const p6xml_reader *in, span task_key, span project_key)
{
    const p6xml_project *project = hash_map_get(&in->projects_by_key, project_key);
    return hash_map_get(&in->outside_tasks, task_key) ||
           (project_key.length && !(project && project->own));
}

/* Names a predecessor that the file lacks. The space at the end keeps the name apart from every
 * activity's id, since those are trimmed. */
static bool name_absent_predecessor(p6xml_reader *in, const waiting_link *source, export_link *link)
{
    const char *name = hash_map_get(&in->outside_tasks, source->from);
    if (!name)
        name = arena_printf(in->pool, "ObjectId %s ", text_show(source->from).text);
    link->record.key = span_of(name ? name : "");
    link->own.is_external = is_outside_file(in, source->from, source->from_project);
    return name || p6xml_out_of_memory(in);
}

static bool settle_link(p6xml_reader *in, const waiting_link *source, size_t *left_out)
{
    task_record *from = (task_record *)hash_map_get(&in->tasks, source->from);
    const task_record *to = hash_map_get(&in->tasks, source->to);
    if (!to && !is_outside_file(in, source->to, source->to_project))
        return fault_at(in->error, (position){source->line, 1},
                        "no activity has this relationship's <SuccessorActivityObjectId> %s",
                        text_quote(source->to).text);
    if (!to) {
        ++*left_out;
        if (from)
            from->successors++;
        return true;
    }
    export_link *link = export_add_link(&in->out, to, source->line);
    if (!link)
        return p6xml_out_of_memory(in);
    link->own = source->own;
    link->own.predecessor = from ? from->index : NO_TASK;
    return from || name_absent_predecessor(in, source, link);
}

bool p6xml_links_settle(p6xml_reader *in)
{
    const waiting_link *links = (const waiting_link *)in->links.bytes;
    size_t left_out = 0;
    for (size_t i = 0; i < in->links.length / sizeof *links; i++)
        if (!settle_link(in, &links[i], &left_out))
            return false;
    return export_note_links_out(&in->out, in->result, left_out) || p6xml_out_of_memory(in);
}
