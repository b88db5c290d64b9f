#include "box/zones/network_variables.h"

#include "base/pieces.h"
#include "box/zones/certificates.h"
#include "box/zones/places.h"
#include "box/zones/ssh_settings.h"

#define PROXY_NAMES "HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy"
#define BYPASS_NAMES "NO_PROXY no_proxy"
#define JAVA_OPTIONS "JAVA_TOOL_OPTIONS"

typedef struct {
    const plan *reach;
    made_up_files *files;
    name_list *variables;
    buffer java_options; /* each after a space */
} setting_up;

bool network_owns_variable(const agent_settings *agent, const char *name)
{
    return agent->hosts.count && span_is_among(span_of(name), PROXY_NAMES " " BYPASS_NAMES);
}

/* The place of the variable in the list, or NULL. */
static const char **find(const setting_up *self, span name)
{
    for (size_t i = 0; i < self->variables->count; i++) {
        const char **each = &self->variables->each[i];
        if (span_equals((span){*each, strcspn(*each, "=")}, name))
            return each;
    }
    return NULL;
}

/* Sets each of the `names`, which are apart by spaces, unless the box has it already. */
static void set(const setting_up *self, const char *names, const char *value)
{
    arena *pool = self->files->pool;
    for (span rest = span_of(names); rest.length;) {
        span name = span_take_until(&rest, ' ');
        if (!find(self, name))
            self->files->failed |=
                !value ||
                !names_add(self->variables, pool,
                           arena_printf(pool, "%.*s=%s", (int)name.length, name.bytes, value));
    }
}

/* Node.js heeds the proxy's variables only if it is told to. Java never does, and Maven heeds
 * Java's own settings only if it is told to. */
static void lead_to_proxy(setting_up *self)
{
    bool lists_loopback = hosts_have_loopback(&self->reach->agent->hosts);
    set(self, "NODE_USE_ENV_PROXY", "1");
    set(self, PROXY_NAMES, arena_printf(self->files->pool, "http://127.0.0.1:%d", BOX_PROXY_PORT));
    set(self, BYPASS_NAMES, lists_loopback ? "" : "localhost,127.0.0.1,::1");
    buffer_printf(&self->java_options,
                  " -Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=%d -Dhttps.proxyHost=127.0.0.1"
                  " -Dhttps.proxyPort=%d -Daether.connector.http.useSystemProperties=true",
                  BOX_PROXY_PORT, BOX_PROXY_PORT);
    ssh_make_up_settings(self->reach, self->files);
}

static void lead_to_secret(const setting_up *self, const door *entrance)
{
    const secret_settings *secret = entrance->secret.settings;
    buffer address = {0};
    door_add_address(&address, entrance);
    buffer_add_string(&address, secret->version ? secret->version : "");
    set(self, secret->url_env, address.failed ? NULL : buffer_string(&address));
    set(self, secret->env, SECRET_STAND_IN);
    set(self, secret->other_env ? secret->other_env : "", SECRET_STAND_IN);
    buffer_free(&address);
}

/* Sets the variables that name a file of certificates. Those after the first
 * CERTIFICATE_VARIABLES_FOR_SYSTEM would override a project's own settings, so they are set only if
 * the caller trusts more than the system does. */
static void lead_to_certificates(setting_up *self)
{
    const char *file = certificates_of_system();
    size_t count = file ? CERTIFICATE_VARIABLES_FOR_SYSTEM : 0;
    buffer gathered = {0};
    buffer store = {0};
    if (certificates_gather(self->reach->zones, TRUST_FOR_BOX, &gathered)) {
        certificates_add_for_java(&store, buffer_span(&gathered));
        buffer_printf(&self->java_options, " -Djavax.net.ssl.trustStore=%s",
                      made_up_add(self->files, "certificates.jks", &store));
        file = made_up_add(self->files, "certificates.crt", &gathered);
        count = SIZE_MAX;
    }
    for (size_t i = 0; i < count && certificate_variables[i]; i++)
        set(self, certificate_variables[i], file);
    buffer_free(&store);
    buffer_free(&gathered);
}

/* Options that `env` passes on come last, where they win. */
static void set_java_options(setting_up *self)
{
    const char **passed = find(self, SPAN(JAVA_OPTIONS));
    const char *own = buffer_string(&self->java_options) + 1;
    const char *joined = passed ? arena_printf(self->files->pool, JAVA_OPTIONS "=%s %s", own,
                                               *passed + strlen(JAVA_OPTIONS "="))
                                : NULL;
    if (joined)
        *passed = joined;
    self->files->failed |= passed && !joined;
    set(self, JAVA_OPTIONS, own);
}

bool network_add_variables(const plan *reach, const door_list *doors, made_up_files *files,
                           name_list *variables)
{
    setting_up self = {reach, files, .variables = variables};
    if (reach->agent->hosts.count)
        lead_to_proxy(&self);
    if (reach->agent->hosts.count || reach->agent->has_host_network)
        lead_to_certificates(&self);
    for (size_t i = 0; i < doors->count; i++)
        if (doors->each[i].kind == DOOR_SECRET)
            lead_to_secret(&self, &doors->each[i]);
    if (self.java_options.length)
        set_java_options(&self);
    files->failed |= self.java_options.failed;
    buffer_free(&self.java_options);
    return !files->failed;
}
