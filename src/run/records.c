#include "run/records.h"

#include "base/decimal.h"
#include "box/zones/surroundings.h"
#include "box/zones/view.h"
#include "formats/json_writer.h"

static void add_value(buffer *out, const plan *reach, const char *text)
{
    buffer safe = {0};
    surroundings_add_without_secrets(reach, &safe, text);
    json_add_safe_text(out, buffer_span(&safe));
    out->failed |= safe.failed;
    buffer_free(&safe);
}

void run_add_text(buffer *out, const plan *reach, const char *key, const char *text)
{
    buffer_printf(out, ",\"%s\":", key);
    add_value(out, reach, text);
}

void run_add_list(buffer *out, const plan *reach, const char *key, const char *const *texts)
{
    buffer_printf(out, ",\"%s\":[", key);
    for (const char *const *each = texts; each && *each; each++) {
        buffer_add_string(out, each == texts ? "" : ",");
        add_value(out, reach, *each);
    }
    buffer_add_byte(out, ']');
}

static void add_entries(buffer *out, const plan *reach)
{
    buffer_add_string(out, ",\"paths\":[");
    for (size_t i = 0; i < plan_count(reach); i++) {
        const plan_entry *entry = plan_at(reach, i);
        buffer_printf(out, "%s{\"access\":\"%s\"", i ? "," : "", entry_kind_name(entry->kind));
        run_add_text(out, reach, "path", entry->path);
        run_add_text(out, reach, entry->kind == ENTRY_LINK ? "target" : "reason", entry->why);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void add_outputs(buffer *out, const agent_settings *agent)
{
    buffer_printf(out, ",\"attempts\":%zu,\"outputs\":[", agent->attempts);
    for (size_t i = 0; i < agent_judged_count(agent); i++) {
        const gated_output *each = agent_judged_at(agent, i);
        const char *release = each->release.written;
        buffer_add_string(out, i ? ",{" : "{");
        run_add_file_and_release(out, span_of(each->file.written),
                                 release ? span_of(release) : (span){0});
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

shown run_show_cpus(const agent_limits *limits)
{
    return decimal_show(decimal_trimmed((decimal){(int64_t)limits->cpu_percent, -2}));
}

static void add_limits(buffer *out, const agent_limits *limits)
{
    buffer_printf(
        out, ",\"limits\":{\"seconds\":%zu,\"processes\":%zu,\"memory_mb\":%zu,\"file_mb\":%zu",
        limits->seconds, limits->processes, limits->memory_mb, limits->file_mb);
    if (limits->total_memory_mb)
        buffer_printf(out, ",\"total_memory_mb\":%zu", limits->total_memory_mb);
    if (limits->cpu_percent)
        buffer_printf(out, ",\"cpus\":%s", run_show_cpus(limits).text);
    buffer_add_byte(out, '}');
}

static void add_host(buffer *out, const plan *reach, const host_port *host)
{
    run_add_text(out, reach, "host", host->name);
    buffer_printf(out, ",\"port\":%u", host->port);
}

static void add_doors(buffer *out, const plan *reach, const door_list *doors)
{
    const char *before = ",\"secrets\":[";
    for (size_t i = 0; i < doors->count; i++) {
        const usable_secret *secret = &doors->each[i].secret;
        if (doors->each[i].kind != DOOR_SECRET)
            continue;
        buffer_printf(out, "%s{\"name\":", before);
        add_value(out, reach, secret->settings->name);
        add_host(out, reach, &secret->service.host);
        run_add_list(out, reach, "allow", secret->settings->allow.each);
        buffer_add_byte(out, '}');
        before = ",";
    }
    buffer_add_string(out, reach->agent->secrets.count ? "]" : "");
    if (reach->agent->ports.count)
        run_add_list(out, reach, "ports", reach->agent->ports.each);
    if (doors->company.for_tunnels.host.name[0])
        run_add_text(out, reach, "proxy", doors->company.for_tunnels.host.name);
}

void run_add_plan(buffer *out, const launch *start)
{
    const plan *reach = &start->reach;
    const agent_settings *agent = reach->agent;
    buffer_add_string(out, "{\"type\":\"plan\"");
    run_add_text(out, reach, "agent", agent->name);
    run_add_text(out, reach, "mode", box_mode_name(reach->zones->mode));
    if (agent->hosts.count)
        run_add_list(out, reach, "network", agent->hosts.each);
    else
        run_add_text(out, reach, "network", agent->has_host_network ? "host" : "none");
    run_add_text(out, reach, "home", agent->keeps_home ? "kept" : "fresh");
    add_limits(out, &agent->limits);
    add_doors(out, reach, &start->doors);
    if (reach->view)
        run_add_text(out, reach, "private_copy", reach->view->top);
    run_add_list(out, reach, "env", start->variables.each);
    run_add_list(out, reach, "gaps", start->gaps.each);
    add_outputs(out, agent);
    add_entries(out, reach);
}

void run_add_command(buffer *out, const plan *reach, size_t attempt, const char *folder,
                     const char *const *words)
{
    buffer_printf(out, "{\"type\":\"command\",\"attempt\":%zu", attempt);
    run_add_list(out, reach, "argv", words);
    run_add_text(out, reach, "cwd", folder);
}

void run_add_verifying(buffer *out, const plan *reach, const char *name, bool is_on_base)
{
    run_add_text(out, reach, "verify", name);
    buffer_printf(out, ",\"on\":\"%s\"", is_on_base ? "base" : "change");
}

void run_add_event(buffer *out, const plan *reach, const box_event *event)
{
    if (event->kind == EVENT_CONNECT) {
        buffer_add_string(out, "{\"type\":\"connection\"");
        run_add_text(out, reach, "host", event->subject);
        buffer_printf(out, ",\"port\":%u,\"allowed\":%s", event->port,
                      event->answer.allowed ? "true" : "false");
    } else {
        buffer_printf(out, "{\"type\":\"denial\",\"access\":\"%s\"", event_kind_name(event->kind));
        run_add_text(out, reach, "path", event->subject);
        buffer_printf(out, ",\"zone\":\"%s\",\"inferred\":true", zone_name(event->answer.where));
    }
    run_add_text(out, reach, "reason", event->answer.reason);
}

void run_add_exit(buffer *out, const plan *reach, const command_exit *ending)
{
    buffer_printf(out, "{\"type\":\"exit\",\"status\":%d", ending->status);
    if (ending->trouble)
        run_add_text(out, reach, "error", ending->trouble);
    if (ending->gave_up)
        run_add_text(out, reach, "gave_up", ending->gave_up);
    if (ending->memory_kills)
        buffer_printf(out, ",\"memory_kills\":%zu", ending->memory_kills);
    buffer_printf(out, ",\"unlisted_events\":%zu", ending->unlisted);
    run_add_list(out, reach, "new_control_files", ending->new_files.each);
}
