/* `vetbox doctor`: tries each mode of the box on this machine, and plans each configured agent. */
#include "command.h"

#include "box/kernel/box.h"
#include "box/zones/toolchains.h"
#include "hook/cautions.h"
#include "run/config.h"
#include "run/session.h"
#include "run_messages.h"

#include <sys/utsname.h>

enum { CONFIG };

static const option_spec options[] = {
    [CONFIG] = {"--config", "FILE",
                .help = "default: the " CONFIG_NAME " at or above this folder, if any"},
    {0},
};

static void add_result(buffer *out, const char *kind, const char *name, bool works,
                       const fault *error)
{
    buffer_printf(out, "\n%s %s: %s", kind, text_show(span_of(name)).text,
                  works ? "ok" : "unavailable: ");
    if (!works)
        text_add_escaped(out, span_of(error->message));
    /* Running out of memory says nothing of the machine or the plan, so it is an error. */
    out->failed |= !works && fault_lacks_memory(error);
    buffer_add_byte(out, '\n');
}

/* Sets up an empty box in this mode, and says whether that works. Nothing less would tell, since
 * some machines allow the first step and refuse a later one. */
static bool probe_mode(box_mode mode, console *io)
{
    agent_settings agent = {.name = "doctor", .territory = "/nonexistent"};
    sandbox zones = {.environment = io->environment,
                     .project_root = "/nonexistent",
                     .mode = mode,
                     .home = "/nonexistent"};
    launch probe = {.reach = {.zones = &zones, .agent = &agent}};
    fault error;
    box_ending ending;
    box_job job = {.reach = &probe.reach, .folder = "/"};
    bool works =
        box_run(&job, &ending, &error) &&
        (ending.status == 0 || fault_set(&error, "the trial ended with status %d", ending.status));
    add_result(&io->out.pending, "mode", box_mode_name(mode), works, &error);
    io->out.pending.failed |= !box_find_gaps(&probe.reach, &probe.reach.pool, &probe.gaps);
    for (size_t i = 0; works && i < probe.gaps.count; i++)
        buffer_printf(&io->out.pending, "%-8s %s\n", "gap", probe.gaps.each[i]);
    launch_free(&probe);
    return works;
}

static void add_other_cautions(session *dry, buffer *out)
{
    name_list cautions = {0};
    out->failed |= !toolchains_find_cautions(&dry->next.reach, &dry->pool, &cautions) ||
                   !hook_find_cautions(dry->setting.zones, dry->agent, &dry->pool, &cautions);
    for (size_t i = 0; i < cautions.count; i++) {
        buffer_printf(out, "%-8s ", "note");
        text_add_escaped(out, span_of(cautions.each[i]));
        buffer_add_byte(out, '\n');
    }
}

static bool examine_agent(const sandbox *zones, const agent_settings *agent, console *io)
{
    session dry;
    run_request request = {.known = io->known, .is_dry = true};
    fault error;
    bool works = session_open(&dry, zones, agent, &request, &error);
    add_result(&io->out.pending, "plan for agent", agent->name, works, &error);
    if (works) {
        launch_describe_cautions(&dry.next, &io->out.pending);
        add_other_cautions(&dry, &io->out.pending);
    }
    session_close(&dry);
    return works;
}

static void suggest_proxy(const sandbox *zones, console *io)
{
    const char *variable = company_callers_variable(zones);
    if (variable && !zones->proxy)
        buffer_printf(&io->out.pending,
                      "\n%-8s %s is set, but boxes dial their hosts directly. To go through that "
                      "proxy, put proxy = \"env\" under [sandbox], or give `run` --proxy env\n",
                      "hint", variable);
}

/* Tries limits on a whole box, and libcurl. Only agents that ask for these need them, so neither
 * decides the exit code. */
static void probe_extras(console *io)
{
    fault error;
    bool works =
        box_check_whole_limits(&(agent_limits){.total_memory_mb = 1, .cpu_percent = 1}, &error);
    add_result(&io->out.pending, "limits on", "a whole box", works, &error);
    works = box_check_client_library(&error);
    add_result(&io->out.pending, "secrets and", "a company's proxy", works, &error);
}

static exit_code examine_config(const char *path, const bool *mode_works, console *io)
{
    sandbox zones;
    fault error;
    exit_code code = EXIT_PASS;
    if (!config_load(&zones, path, io->environment, &error))
        code = console_fault(io, zones.config_path, &error);
    for (size_t i = 0; code != EXIT_ERROR && i < zones.agent_count; i++)
        if (!examine_agent(&zones, &zones.agents[i], io) || !mode_works[zones.mode])
            code = EXIT_FAIL;
    if (code != EXIT_ERROR)
        suggest_proxy(&zones, io);
    sandbox_free(&zones);
    return code;
}

static exit_code run(const arguments *given, console *io)
{
    struct utsname system = {0};
    uname(&system);
    buffer_printf(&io->out.pending, "%s %s, Landlock ABI %d\n", system.sysname, system.release,
                  box_landlock_version());
    bool mode_works[2];
    mode_works[MODE_FULL] = probe_mode(MODE_FULL, io);
    mode_works[MODE_LANDLOCK] = probe_mode(MODE_LANDLOCK, io);
    probe_extras(io);
    run_messages_sweep(io);
    path_text found;
    fault error;
    if (given->options[CONFIG])
        return examine_config(given->options[CONFIG], mode_works, io);
    if (!config_find(&found, &error))
        return console_fault(io, NULL, &error);
    if (found.text[0])
        return examine_config(found.text, mode_works, io);
    suggest_proxy(&(sandbox){.environment = io->environment}, io);
    return mode_works[MODE_FULL] ? EXIT_PASS : EXIT_FAIL;
}

const command doctor_command = {
    .name = "doctor",
    .summary = "show what this machine can enforce, and how to fix what it cannot",
    .options = options,
    .details = "Sets up a box in each mode, and names the gaps of each on this kernel. If there is "
               "a\n" CONFIG_NAME
               ", it examines each agent's plan too. Exits 0 if the configured mode and\n"
               "plans can be kept, 1 if not and 2 on an error.",
    .example = "vetbox doctor",
    .run = run,
};
