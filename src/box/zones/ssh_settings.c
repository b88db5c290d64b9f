#include "box/zones/ssh_settings.h"

#include "base/limits.h"
#include "base/pieces.h"
#include "box/zones/hosts.h"
#include "box/zones/places.h"

#include <nettle/base64.h>
#include <nettle/hmac.h>
#include <stdio.h>

enum { SSH_PORT = 22 };

/* The script that SSH runs as its ProxyCommand. Many machines have no netcat, and bash can open a
 * socket by itself. SSH has already checked that the host's name holds nothing that a shell would
 * act on. */
#define CONNECT_SCRIPT                                                                             \
    "#!/usr/bin/env bash\n"                                                                        \
    "# Joins standard input and output to HOST and PORT, through vetbox's proxy.\n"                \
    "exec 3<>/dev/tcp/127.0.0.1/%d || exit\n"                                                      \
    "case $1 in *:*) host=[$1] ;; *) host=$1 ;; esac\n"                                            \
    "printf 'CONNECT %%s:%%s HTTP/1.1\\r\\n\\r\\n' \"$host\" \"$2\" >&3\n"                         \
    "read -r _ status _ <&3\n"                                                                     \
    "while read -r line <&3 && [ \"$line\" != $'\\r' ]; do :; done\n"                              \
    "[ \"$status\" = 200 ] || { cat <&3 >&2; exit 1; }\n"                                          \
    "cat <&0 >&3 2>/dev/null &\n"                                                                  \
    "exec cat <&3\n"

/* SSH writes a host as its name alone, or as [name]:port. */
static bool read_known_host(span written, host_port *host)
{
    span name = span_take(&written, "[") ? span_take_until(&written, ']') : written;
    int64_t port = SSH_PORT;
    if (name.bytes != written.bytes &&
        !(span_take(&written, ":") && span_take_number(&written, &port)))
        return false;
    *host = (host_port){.port = (unsigned)port};
    snprintf(host->name, sizeof host->name, "%.*s", (int)name.length, name.bytes);
    return true;
}

static bool decode_digest(span encoded, uint8_t *digest)
{
    uint8_t room[2 * SHA1_DIGEST_SIZE];
    struct base64_decode_ctx state;
    size_t length;
    base64_decode_init(&state);
    bool ok = encoded.length == BASE64_ENCODE_RAW_LENGTH(SHA1_DIGEST_SIZE) &&
              base64_decode_update(&state, &length, room, encoded.length, encoded.bytes) &&
              length == SHA1_DIGEST_SIZE;
    if (ok)
        memcpy(digest, room, SHA1_DIGEST_SIZE);
    return ok;
}

/* A hashed entry is a salt, and the HMAC of the host under that salt. */
static bool is_hash_of(span hashed, const host_port *host)
{
    uint8_t salt[SHA1_DIGEST_SIZE];
    uint8_t recorded[SHA1_DIGEST_SIZE];
    uint8_t computed[SHA1_DIGEST_SIZE];
    char name[sizeof host->name + 16];
    if (!decode_digest(span_take_until(&hashed, '|'), salt) || !decode_digest(hashed, recorded))
        return false;
    if (host->port == SSH_PORT)
        snprintf(name, sizeof name, "%s", host->name);
    else
        snprintf(name, sizeof name, "[%s]:%u", host->name, host->port);
    struct hmac_sha1_ctx state;
    hmac_sha1_set_key(&state, sizeof salt, salt);
    hmac_sha1_update(&state, strlen(name), (const uint8_t *)name);
    hmac_sha1_digest(&state, sizeof computed, computed);
    return memcmp(computed, recorded, sizeof computed) == 0;
}

static bool is_listed(span written, const name_list *hosts)
{
    host_port host;
    if (!span_take(&written, "|1|"))
        return read_known_host(written, &host) && hosts_allow(hosts, &host);
    for (size_t i = 0; i < hosts->count; i++)
        if (host_parse(span_of(hosts->each[i]), &host) && host.port && is_hash_of(written, &host))
            return true;
    return false;
}

static bool is_no_space(char byte)
{
    return !ascii_is_space(byte);
}

/* Copies what a line of known_hosts says of the listed hosts. A line is an optional marker, hosts
 * apart by commas, and a key. A revoked key stays revoked. */
static void add_known_line(buffer *out, span line, const name_list *hosts)
{
    span whole = line;
    span marker = span_first(line) == '@' ? span_take_until(&line, ' ') : SPAN("");
    span names = span_take_while(&line, is_no_space);
    if (span_is(marker, "@revoked"))
        buffer_printf(out, "%.*s\n", (int)whole.length, whole.bytes);
    while (names.length && !marker.length) {
        span name = span_take_until(&names, ',');
        if (is_listed(name, hosts))
            buffer_printf(out, "%.*s%.*s\n", (int)name.length, name.bytes, (int)line.length,
                          line.bytes);
    }
}

static void add_known_hosts(const plan *reach, const char *file, buffer *out)
{
    buffer contents = {0};
    sandbox_read_file(reach->zones, file, LIMIT_TRUST_FILE_BYTES, &contents);
    out->failed |= contents.failed;
    for (span rest = buffer_span(&contents); rest.length;)
        add_known_line(out, span_trimmed(span_take_line(&rest)), &reach->agent->hosts);
    buffer_free(&contents);
}

void ssh_make_up_settings(const plan *reach, made_up_files *files)
{
    buffer text = {0};
    buffer_printf(&text, CONNECT_SCRIPT, BOX_PROXY_PORT);
    const char *script = made_up_add_program(files, "connect", &text);
    buffer_printf(&text, "Host * !localhost !127.0.0.1 !::1\n    ProxyCommand %s %%h %%p\n",
                  script);
    made_up_add(files, "/etc/ssh/ssh_config", &text);
    add_known_hosts(reach, "/etc/ssh/ssh_known_hosts", &text);
    add_known_hosts(reach, "~/.ssh/known_hosts", &text);
    made_up_add(files, "/etc/ssh/ssh_known_hosts", &text);
    buffer_free(&text);
}
