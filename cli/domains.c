/* `vetbox domains`: the checks, auditors and bundled policies that a policy can name. */
#include "command.h"

#include "gate/policy/params.h"
#include "gate/validate/bundled.h"
#include "gate/validate/loaded_policy.h"

static void add_params(buffer *out, const param_spec *specs)
{
    for (; specs && specs->name; specs++) {
        buffer_printf(out, "      %-22s %s", specs->name, param_type_name(specs->type));
        if (specs->fallback)
            buffer_printf(out, " (default %s)", specs->fallback);
        else if (!specs->required)
            buffer_add_string(out, " (optional)");
        buffer_add_byte(out, '\n');
    }
}

static void add_summary(buffer *out, const char *summary)
{
    text_add_escaped(out, span_of(summary ? summary : "from a plugin"));
    buffer_add_byte(out, '\n');
}

static void add_registry(buffer *out, const registry *known)
{
    buffer_add_string(out,
                      "checks (each also takes scope, where, needs, message and allow_empty):\n");
    for (const check_spec *const *check = known->checks; *check; check++) {
        buffer_printf(out, "  %s: ", (*check)->name);
        add_summary(out, (*check)->summary);
        add_params(out, (*check)->params);
    }
    buffer_add_byte(out, '\n');
    for (const auditor_spec *const *auditor = known->auditors; *auditor; auditor++) {
        buffer_printf(out, "domain %s: %s\n  ", (*auditor)->domain, (*auditor)->name);
        add_summary(out, (*auditor)->summary);
        add_params(out, (*auditor)->params);
    }
}

static bool add_bundled(console *io, const bundled_policy *bundled)
{
    span bytes = bundled->editions[bundled->edition_count - 1];
    loaded_policy loaded;
    bool ok = loaded_policy_start(
        &loaded, input_from_bytes(ROLE_POLICY, span_of(bundled->name), bytes), io->known);
    if (ok)
        buffer_printf(&io->out.pending, "  " BUNDLED_PREFIX "%-14s %s\n", bundled->name,
                      text_show(loaded.rules.description).text);
    else
        console_fault(io, bundled->name, &loaded.error);
    loaded_policy_free(&loaded);
    return ok;
}

static exit_code run(const arguments *given, console *io)
{
    (void)given;
    add_registry(&io->out.pending, io->known);
    buffer_add_string(&io->out.pending, "\nbundled policies:\n");
    for (const bundled_policy *bundled = bundled_policies; bundled->name; bundled++)
        if (!add_bundled(io, bundled))
            return EXIT_ERROR;
    return EXIT_PASS;
}

static const option_spec options[] = {{0}};

const command domains_command = {
    .name = "domains",
    .summary = "list the checks, domain auditors and bundled policies",
    .options = options,
    .details = "Lists the checks with their parameters, the domains with their auditors, and the\n"
               "bundled policies.",
    .example = "vetbox domains",
    .run = run,
};
