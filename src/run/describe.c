/* A plan in words, as `vetbox run --dry-run` and `vetbox doctor` print it. launch.h declares
 * these. */
#include "run/launch.h"

#include "base/text.h"
#include "box/zones/surroundings.h"
#include "box/zones/warnings.h"
#include "run/records.h"

static void add_line(buffer *out, const char *heading, const char *text, const char *note)
{
    buffer_printf(out, "%-8s ", heading);
    text_add_escaped(out, span_of(text));
    if (note) {
        buffer_add_string(out, "  (");
        text_add_escaped(out, span_of(note));
        buffer_add_byte(out, ')');
    }
    buffer_add_byte(out, '\n');
}

static void add_words(buffer *out, const char *heading, const char *const *words)
{
    buffer_printf(out, "%-8s", heading);
    for (; words && *words; words++) {
        const char *quote = strchr(*words, ' ') ? "'" : "";
        buffer_printf(out, " %s", quote);
        text_add_escaped(out, span_of(*words));
        buffer_add_string(out, quote);
    }
    buffer_add_byte(out, '\n');
}

static void add_limit(buffer *out, const char *name, size_t limit)
{
    if (limit)
        buffer_printf(out, "%-8s %s = %zu\n", "limit", name, limit);
}

void launch_describe_cautions(launch *start, buffer *out)
{
    name_list warnings = {0};
    warnings_find(&start->reach, &warnings);
    for (size_t i = 0; i < start->gaps.count; i++)
        add_line(out, "gap", start->gaps.each[i], NULL);
    for (size_t i = 0; i < warnings.count; i++)
        add_line(out, "warning", warnings.each[i], NULL);
    out->failed |= start->reach.failed;
}

static void add_secret(const usable_secret *secret, buffer *out)
{
    const web_address *service = &secret->service;
    buffer_printf(out, "%-8s %s  (%.*s%.*s)\n", "secret",
                  text_show(span_of(secret->settings->name)).text, (int)service->origin.length,
                  service->origin.bytes, (int)service->path.length, service->path.bytes);
    for (size_t i = 0; i < secret->settings->allow.count; i++)
        add_line(out, "allow", secret->settings->allow.each[i], NULL);
}

static void add_doors(const door_list *doors, buffer *out)
{
    const host_port *company = &doors->company.for_tunnels.host;
    if (company->name[0])
        buffer_printf(out, "%-8s %s port %u\n", "proxy", company->name, company->port);
    for (size_t i = 0; i < doors->count; i++) {
        const door *each = &doors->each[i];
        if (each->kind == DOOR_SECRET)
            add_secret(&each->secret, out);
        if (each->kind == DOOR_PUBLISHED)
            buffer_printf(out, "%-8s 127.0.0.1:%u  (to the box's %u)\n", "port", each->at.port,
                          each->port_in_box);
    }
}

static void add_settings(const launch *start, buffer *out)
{
    const agent_settings *agent = start->reach.agent;
    add_line(out, "agent", agent->name, NULL);
    add_line(out, "mode", box_mode_name(start->reach.zones->mode), NULL);
    if (agent->hosts.count)
        add_words(out, "network", agent->hosts.each);
    else
        add_line(out, "network", agent->has_host_network ? "host" : "none", NULL);
    add_doors(&start->doors, out);
    add_line(out, "home", agent->keeps_home ? "kept" : "fresh", start->reach.kept_home);
    add_words(out, "env", start->variables.each);
    add_limit(out, "seconds", agent->limits.seconds);
    add_limit(out, "processes", agent->limits.processes);
    add_limit(out, "memory_mb", agent->limits.memory_mb);
    add_limit(out, "file_mb", agent->limits.file_mb);
    add_limit(out, "total_memory_mb", agent->limits.total_memory_mb);
    if (agent->limits.cpu_percent)
        buffer_printf(out, "%-8s cpus = %s\n", "limit", run_show_cpus(&agent->limits).text);
}

static void add_change(const change_settings *change, buffer *out)
{
    add_line(out, "change", change->branch, change->output.policy.resolved);
    for (const verify_settings *each = change->verify; each < change->verify + change->verify_count;
         each++) {
        if (each->command_line)
            add_line(out, "verify", each->command_line, each->name);
        else
            add_words(out, "verify", each->command.each);
        for (size_t i = 0; i < each->reveal.count; i++)
            add_line(out, "reveal", each->reveal.each[i], each->name);
    }
}

static void add_gate(const plan *reach, buffer *out)
{
    const agent_settings *agent = reach->agent;
    add_limit(out, "attempts", agent_judged_count(agent) ? agent->attempts : 0);
    if (agent->change)
        add_change(agent->change, out);
    for (size_t i = 0; i < agent->output_count; i++) {
        const gated_output *each = &agent->outputs[i];
        add_line(out, "output", each->file.resolved, each->policy.resolved);
        if (each->release.resolved)
            add_line(out, "release", each->release.resolved, NULL);
        if (each->baseline.at.resolved)
            add_line(out, "baseline", each->baseline.at.resolved, NULL);
        for (size_t ref = 0; ref < each->ref_count; ref++)
            add_line(out, "ref", each->refs[ref].at.resolved, each->refs[ref].name);
    }
    if (agent_judged_count(agent))
        add_line(out, "traces", reach->zones->traces, NULL);
}

void launch_describe(launch *start, buffer *out)
{
    const plan *reach = &start->reach;
    buffer text = {0};
    add_settings(start, &text);
    for (size_t i = 0; i < plan_count(reach); i++)
        add_line(&text, entry_kind_name(plan_at(reach, i)->kind), plan_at(reach, i)->path,
                 plan_at(reach, i)->why);
    add_gate(reach, &text);
    add_line(&text, "start", start->folder, NULL);
    if (start->words)
        add_words(&text, "command", start->words);
    launch_describe_cautions(start, &text);
    surroundings_add_without_secrets(reach, out, buffer_string(&text));
    out->failed |= text.failed;
    buffer_free(&text);
}
