#include "run/records.h"

#include "base/decimal.h"
#include "box/zones/surroundings.h"
#include "box/zones/view.h"
#include "formats/json_writer.h"

typedef struct {
    buffer *out;
    const plan *reach;
} spelling;

static void add_value(spelling to, const char *text)
{
    buffer safe = {0};
    surroundings_add_without_secrets(to.reach, &safe, text);
    json_add_safe_text(to.out, buffer_span(&safe));
    to.out->failed |= safe.failed;
    buffer_free(&safe);
}

static void add_text(spelling to, const char *key, const char *text)
{
    buffer_printf(to.out, ",\"%s\":", key);
    add_value(to, text);
}

static void add_list(spelling to, const char *key, const char *const *texts)
{
    buffer_printf(to.out, ",\"%s\":[", key);
    for (const char *const *each = texts; each && *each; each++) {
        buffer_add_string(to.out, each == texts ? "" : ",");
        add_value(to, *each);
    }
    buffer_add_byte(to.out, ']');
}

static void add_entries(spelling to)
{
    buffer_add_string(to.out, ",\"paths\":[");
    for (size_t i = 0; i < plan_count(to.reach); i++) {
        const plan_entry *entry = plan_at(to.reach, i);
        buffer_printf(to.out, "%s{\"access\":\"%s\"", i ? "," : "", entry_kind_name(entry->kind));
        add_text(to, "path", entry->path);
        add_text(to, entry->kind == ENTRY_LINK ? "target" : "reason", entry->why);
        buffer_add_byte(to.out, '}');
    }
    buffer_add_byte(to.out, ']');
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

void run_add_text(buffer *out, const plan *reach, const char *key, const char *text)
{
    add_text((spelling){out, reach}, key, text);
}

void run_add_list(buffer *out, const plan *reach, const char *key, const char *const *texts)
{
    add_list((spelling){out, reach}, key, texts);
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

static void add_host(spelling to, const host_port *host)
{
    add_text(to, "host", host->name);
    buffer_printf(to.out, ",\"port\":%u", host->port);
}

static void add_doors(spelling to, const door_list *doors)
{
    const char *before = ",\"secrets\":[";
    for (size_t i = 0; i < doors->count; i++) {
        const usable_secret *secret = &doors->each[i].secret;
        if (doors->each[i].kind != DOOR_SECRET)
            continue;
        buffer_printf(to.out, "%s{\"name\":", before);
        add_value(to, secret->settings->name);
        add_host(to, &secret->service.host);
        add_list(to, "allow", secret->settings->allow.each);
        buffer_add_byte(to.out, '}');
        before = ",";
    }
    buffer_add_string(to.out, to.reach->agent->secrets.count ? "]" : "");
    if (to.reach->agent->ports.count)
        add_list(to, "ports", to.reach->agent->ports.each);
    if (doors->company.for_tunnels.host.name[0])
        add_text(to, "proxy", doors->company.for_tunnels.host.name);
}

void run_add_plan(buffer *out, const launch *start)
{
    const plan *reach = &start->reach;
    spelling to = {out, reach};
    const agent_settings *agent = reach->agent;
    buffer_add_string(out, "{\"type\":\"plan\"");
    add_text(to, "agent", agent->name);
    add_text(to, "mode", box_mode_name(reach->zones->mode));
    if (agent->hosts.count)
        add_list(to, "network", agent->hosts.each);
    else
        add_text(to, "network", agent->has_host_network ? "host" : "none");
    add_text(to, "home", agent->keeps_home ? "kept" : "fresh");
    add_limits(out, &agent->limits);
    add_doors(to, &start->doors);
    if (reach->view)
        add_text(to, "private_copy", reach->view->top);
    add_list(to, "env", start->variables.each);
    add_list(to, "gaps", start->gaps.each);
    add_outputs(out, agent);
    add_entries(to);
}

void run_add_command(buffer *out, const plan *reach, size_t attempt, const char *folder,
                     const char *const *words)
{
    buffer_printf(out, "{\"type\":\"command\",\"attempt\":%zu", attempt);
    add_list((spelling){out, reach}, "argv", words);
    add_text((spelling){out, reach}, "cwd", folder);
}

void run_add_verifying(buffer *out, const plan *reach, const char *name, bool is_on_base)
{
    add_text((spelling){out, reach}, "verify", name);
    buffer_printf(out, ",\"on\":\"%s\"", is_on_base ? "base" : "change");
}

void run_add_event(buffer *out, const plan *reach, const box_event *event)
{
    spelling to = {out, reach};
    if (event->kind == EVENT_CONNECT) {
        buffer_add_string(out, "{\"type\":\"connection\"");
        add_text(to, "host", event->subject);
        buffer_printf(out, ",\"port\":%u,\"allowed\":%s", event->port,
                      event->answer.allowed ? "true" : "false");
    } else {
        buffer_printf(out, "{\"type\":\"denial\",\"access\":\"%s\"", event_kind_name(event->kind));
        add_text(to, "path", event->subject);
        buffer_printf(out, ",\"zone\":\"%s\",\"inferred\":true", zone_name(event->answer.where));
    }
    add_text(to, "reason", event->answer.reason);
}

void run_add_exit(buffer *out, const plan *reach, const command_exit *ending)
{
    buffer_printf(out, "{\"type\":\"exit\",\"status\":%d", ending->status);
    if (ending->trouble)
        add_text((spelling){out, reach}, "error", ending->trouble);
    if (ending->gave_up)
        add_text((spelling){out, reach}, "gave_up", ending->gave_up);
    if (ending->memory_kills)
        buffer_printf(out, ",\"memory_kills\":%zu", ending->memory_kills);
    buffer_printf(out, ",\"unlisted_events\":%zu", ending->unlisted);
    add_list((spelling){out, reach}, "new_control_files", ending->new_files.each);
}
