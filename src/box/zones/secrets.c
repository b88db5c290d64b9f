#include "box/zones/secrets.h"

#include "base/pieces.h"
#include "base/suggest.h"
#include "base/text.h"

/* The built-in services allow what it takes to ask a model, and nothing that stores files or
 * manages the account. */
static const char *anthropic_requests[] = {
    "HEAD /api/hello", /* Claude Code tries its connection with this */
    "POST /v1/messages",
    "POST /v1/messages/count_tokens",
    "GET /v1/models",
    "GET /v1/models/*",
    NULL,
};

static const char *openai_requests[] = {
    "POST /v1/responses",
    "POST /v1/responses/compact",
    "POST /v1/responses/input_tokens",
    "POST /v1/chat/completions",
    "POST /v1/embeddings",
    "GET /v1/models",
    "GET /v1/models/*",
    NULL,
};

static const char *gemini_requests[] = {
    "POST /v1*/models/*:generateContent",
    "POST /v1*/models/*:streamGenerateContent",
    "POST /v1*/models/*:countTokens",
    "POST /v1*/models/*:embedContent",
    "POST /v1*/models/*:batchEmbedContents",
    "GET /v1*/models",
    "GET /v1*/models/*",
    NULL,
};

static const secret_settings built_in[] = {
    {
        .name = "anthropic",
        .env = "ANTHROPIC_API_KEY",
        .url = "https://api.anthropic.com",
        .url_env = "ANTHROPIC_BASE_URL",
        .header = "x-api-key: {}",
        .allow = {anthropic_requests, .count = COUNT_OF(anthropic_requests) - 1},
        .follows_callers_url = true,
    },
    {
        .name = "openai",
        .env = "OPENAI_API_KEY",
        .other_env = "CODEX_API_KEY",
        .url = "https://api.openai.com",
        .url_env = "OPENAI_BASE_URL",
        .header = "Authorization: Bearer {}",
        .allow = {openai_requests, .count = COUNT_OF(openai_requests) - 1},
        .follows_callers_url = true,
        .version = "/v1",
    },
    {
        .name = "gemini",
        .env = "GEMINI_API_KEY",
        .url = "https://generativelanguage.googleapis.com",
        .url_env = "GOOGLE_GEMINI_BASE_URL",
        .header = "x-goog-api-key: {}",
        .allow = {gemini_requests, .count = COUNT_OF(gemini_requests) - 1},
        .follows_callers_url = true,
        .keys_in_query = "key $key oauthtoken bearertoken",
    },
};

static const secret_settings *find_among(const secret_settings *each, size_t count,
                                         const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(each[i].name, name) == 0)
            return &each[i];
    return NULL;
}

const secret_settings *secret_built_in(const char *name)
{
    return find_among(built_in, COUNT_OF(built_in), name);
}

const secret_settings *secret_find(const sandbox *zones, const char *name, fault *error)
{
    const secret_settings *found = find_among(zones->secrets, zones->secret_count, name);
    if (found || secret_built_in(name))
        return found ? found : secret_built_in(name);
    suggestion hint = {.typed = span_of(name)};
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        suggestion_offer(&hint, span_of(built_in[i].name));
    for (size_t i = 0; i < zones->secret_count; i++)
        if (!secret_built_in(zones->secrets[i].name))
            suggestion_offer(&hint, span_of(zones->secrets[i].name));
    /* The name is not repeated, since someone may have given the key itself in its place. */
    fault_set(error, "a secret is named that is neither built in nor a table [secrets.NAME]%s",
              suggestion_or_choices(&hint).text);
    return NULL;
}

static bool read_url(const char *url, web_address *address, fault *error)
{
    if (!web_address_parse(url, address, error))
        return false;
    if (address->login.length)
        return fault_set(error, "it must hold no log-in; the key goes in a header");
    return address->is_secure || host_is_loopback(&address->host) ||
           fault_set(error, "plain http would show the key to the network, so it is only for the "
                            "loopback; use https://");
}

bool secret_check_url(const char *url, fault *error)
{
    web_address ignored;
    return read_url(url, &ignored, error) || fault_add_context(error, "url");
}

static bool is_in_header_name(char byte)
{
    return ascii_is_letter(byte) || ascii_is_digit(byte) || byte == '-' || byte == '_';
}

static bool is_printable(char byte)
{
    return byte >= ' ' && byte < 0x7f;
}

static bool is_all_printable(span text)
{
    span_take_while(&text, is_printable);
    return !text.length;
}

bool secret_check_header(const char *header, fault *error)
{
    span rest = span_of(header);
    const char *place = strstr(header, "{}");
    return (span_take_while(&rest, is_in_header_name).length && span_take(&rest, ":") &&
            is_all_printable(rest) && place && !strstr(place + 1, "{}")) ||
           fault_set(error, "header is a name, a colon and a value with one {} for the key, as in "
                            "\"Authorization: Bearer {}\"");
}

static bool holds_key(const secret_settings *secret, const char *variable)
{
    return strcmp(variable, secret->env) == 0 ||
           (secret->other_env && strcmp(variable, secret->other_env) == 0);
}

static bool sets_variable(const secret_settings *secret, const char *variable)
{
    return holds_key(secret, variable) || strcmp(variable, secret->url_env) == 0;
}

static bool check_apart_from_env(const secret_settings *secret, const name_list *env, fault *error)
{
    for (size_t i = 0; i < env->count; i++)
        if (sets_variable(secret, env->each[i]))
            return fault_set(error, "the secret %s sets %s in the box; take that out of env",
                             secret->name, env->each[i]);
    return true;
}

static bool check_apart(const secret_settings *secret, const secret_settings *other, fault *error)
{
    if (secret == other)
        return fault_set(error, "the secret %s is named twice", secret->name);
    return (!sets_variable(other, secret->url_env) && !sets_variable(secret, other->url_env)) ||
           fault_set(error, "the secrets %s and %s need a url_env each", other->name, secret->name);
}

bool secrets_check_agent(const sandbox *zones, const agent_settings *agent, fault *error)
{
    for (size_t i = 0; i < agent->secrets.count; i++) {
        const secret_settings *secret = secret_find(zones, agent->secrets.each[i], error);
        if (!secret || !check_apart_from_env(secret, &agent->env, error))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (!check_apart(secret, secret_find(zones, agent->secrets.each[earlier], error),
                             error))
                return false;
    }
    return true;
}

static bool read_key(const sandbox *zones, usable_secret *secret, fault *error)
{
    const secret_settings *settings = secret->settings;
    const char *variable = settings->other_env && sandbox_variable(zones, settings->other_env)
                               ? settings->other_env
                               : settings->env;
    secret->key = sandbox_variable(zones, variable);
    if (!secret->key)
        return fault_set(error, "%s is not set; export the key where you start vetbox", variable);
    span key = span_of(secret->key);
    return (is_all_printable(key) && span_trimmed(key).length == key.length) ||
           fault_set(error,
                     "%s holds a line break, a space at one end or a character outside ASCII",
                     variable);
}

/* Reads the service's address, where the caller's own variable wins for a built-in service. A key
 * that is meant for the caller's own gateway must not go to the public service instead. */
static bool read_service(const sandbox *zones, usable_secret *secret, fault *error)
{
    const secret_settings *settings = secret->settings;
    const char *callers =
        settings->follows_callers_url ? sandbox_variable(zones, settings->url_env) : NULL;
    return read_url(callers ? callers : settings->url, &secret->service, error) ||
           fault_add_context(error, "%s", callers ? settings->url_env : "url");
}

bool secret_make_usable(const sandbox *zones, const char *name, usable_secret *secret, fault *error)
{
    *secret = (usable_secret){.settings = secret_find(zones, name, error)};
    return secret->settings &&
           ((read_key(zones, secret, error) && read_service(zones, secret, error)) ||
            fault_add_context(error, "secret %s", name));
}

void secrets_for_each_key(const sandbox *zones, const agent_settings *agent, key_taker *take,
                          void *context)
{
    for (size_t i = 0; i < agent->secrets.count; i++) {
        fault ignored;
        const secret_settings *secret = secret_find(zones, agent->secrets.each[i], &ignored);
        const char *const variables[] = {secret ? secret->env : NULL,
                                         secret ? secret->other_env : NULL};
        for (size_t j = 0; j < COUNT_OF(variables); j++)
            if (variables[j] && sandbox_variable(zones, variables[j]))
                take(context, variables[j], sandbox_variable(zones, variables[j]));
    }
}

typedef struct {
    const char *text, *found;
} key_search;

static void look_for_key(void *context, const char *variable, const char *key)
{
    key_search *search = context;
    if (strlen(key) >= SHORTEST_SECRET && strstr(search->text, key))
        search->found = variable;
}

const char *secrets_find_key_in(const sandbox *zones, const agent_settings *agent, const char *text)
{
    key_search search = {text, NULL};
    secrets_for_each_key(zones, agent, look_for_key, &search);
    return search.found;
}
