#include "box/zones/certificates.h"

#include "base/limits.h"
#include "base/pieces.h"
#include "base/system/file.h"
#include "base/system/process.h"
#include "box/zones/walk.h"

#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define OPENING "-----BEGIN CERTIFICATE-----"
#define CLOSING "-----END CERTIFICATE-----"

const char *const certificate_variables[] = {
    "SSL_CERT_FILE",       "REQUESTS_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS", "AWS_CA_BUNDLE",
    "CURL_CA_BUNDLE",      "PIP_CERT",
    "GIT_SSL_CAINFO",      "CARGO_HTTP_CAINFO",
    "npm_config_cafile",   NULL,
};

const char *certificates_of_system(void)
{
    static const char *const usual[] = {"/etc/ssl/certs/ca-certificates.crt",
                                        "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (access(usual[i], R_OK) == 0)
            return usual[i];
    return NULL;
}

static bool is_in_base64(char byte)
{
    return ascii_is_letter(byte) || ascii_is_digit(byte) || ascii_is_space(byte) || byte == '+' ||
           byte == '/' || byte == '=';
}

/* Takes the next certificate off `*rest`, as the text between its two marks. */
static bool take_certificate(span *rest, span *encoded)
{
    while (rest->length) {
        const char *start = memmem(rest->bytes, rest->length, OPENING, strlen(OPENING));
        if (!start)
            return false;
        *rest = span_after(*rest, (size_t)(start - rest->bytes) + strlen(OPENING));
        *encoded = span_trimmed(span_take_while(rest, is_in_base64));
        if (span_take(rest, CLOSING))
            return true;
    }
    return false;
}

typedef struct {
    const sandbox *zones;
    trust_purpose purpose;
    buffer *out;
    arena pool;
    name_list read; /* the files so far; most callers name one file in several variables */
} gathering;

static void add_file(gathering *self, const char *path)
{
    path_text resolved;
    if (!realpath(path, resolved.text) || names_have(&self->read, resolved.text))
        return;
    buffer contents = {0};
    path_read_start(resolved.text, LIMIT_TRUST_FILE_BYTES, &contents);
    span encoded;
    for (span rest = buffer_span(&contents); take_certificate(&rest, &encoded);)
        buffer_printf(self->out, OPENING "\n%.*s\n" CLOSING "\n", (int)encoded.length,
                      encoded.bytes);
    self->out->failed |=
        contents.failed ||
        !names_add(&self->read, &self->pool, arena_string(&self->pool, span_of(resolved.text)));
    buffer_free(&contents);
}

static void add_callers_file(gathering *self, const char *path)
{
    const char *system = certificates_of_system();
    if ((!system || !file_is_same(path, system)) &&
        (self->purpose == TRUST_FOR_BOX ||
         (path[0] == '/' && sandbox_is_beyond_agents(self->zones, path))))
        add_file(self, path);
}

static bool add_found_file(void *context, const char *path, found_kind kind)
{
    if (kind == FOUND_FILE || kind == FOUND_LINK)
        add_callers_file(context, path);
    return false;
}

static void add_callers_folders(gathering *self)
{
    const char *folders = sandbox_variable(self->zones, "SSL_CERT_DIR");
    path_text resolved;
    for (path_text folder; process_take_folder(&folders, &folder);)
        if (!file_is_same(folder.text, "/etc/ssl/certs") && realpath(folder.text, resolved.text) &&
            sandbox_is_beyond_agents(self->zones, folder.text))
            walk_folder(resolved.text, add_found_file, self);
}

bool certificates_gather(const sandbox *zones, trust_purpose purpose, buffer *out)
{
    gathering self = {zones, purpose, .out = out};
    size_t before = out->length;
    for (const char *const *name = certificate_variables; *name; name++)
        if (sandbox_variable(zones, *name))
            add_callers_file(&self, sandbox_variable(zones, *name));
    add_callers_folders(&self);
    bool has_any = out->length > before || out->failed;
    if (has_any && certificates_of_system())
        add_file(&self, certificates_of_system());
    arena_free(&self.pool);
    return has_any;
}

static void add_number(buffer *out, uint64_t number, int bytes)
{
    while (bytes--)
        buffer_add_byte(out, (char)(number >> 8 * bytes));
}

static void add_counted(buffer *out, span bytes, int length_bytes)
{
    add_number(out, bytes.length, length_bytes);
    buffer_add(out, bytes);
}

static bool decode(span encoded, buffer *out)
{
    struct base64_decode_ctx state;
    size_t room = BASE64_DECODE_LENGTH(encoded.length);
    base64_decode_init(&state);
    buffer_clear(out);
    return buffer_reserve(out, room) &&
           base64_decode_update(&state, &out->length, (uint8_t *)out->bytes, encoded.length,
                                encoded.bytes) &&
           base64_decode_final(&state);
}

/* Adds an entry of a Java key store for each certificate, and returns how many. An entry is its
 * kind, a name, a time, the certificate's type, and the certificate. */
static size_t add_store_entries(buffer *out, span gathered)
{
    enum { TRUSTED_CERTIFICATE = 2 };
    buffer certificate = {0};
    size_t count = 0;
    for (span encoded; take_certificate(&gathered, &encoded);) {
        char name[32];
        if (!decode(encoded, &certificate))
            continue;
        snprintf(name, sizeof name, "%zu", ++count);
        add_number(out, TRUSTED_CERTIFICATE, 4);
        add_counted(out, span_of(name), 2);
        add_number(out, 0, 8);
        add_counted(out, SPAN("X.509"), 2);
        add_counted(out, buffer_span(&certificate), 4);
    }
    out->failed |= certificate.failed;
    buffer_free(&certificate);
    return count;
}

/* The store ends with a checksum that mixes in a password. Java checks it only if it is given one,
 * and the box gives none, so zeros do. */
void certificates_add_for_java(buffer *out, span gathered)
{
    enum { VERSION = 2 };
    buffer entries = {0};
    size_t count = add_store_entries(&entries, gathered);
    add_number(out, 0xfeedfeed, 4);
    add_number(out, VERSION, 4);
    add_number(out, count, 4);
    buffer_add(out, buffer_span(&entries));
    buffer_repeat(out, '\0', SHA1_DIGEST_SIZE);
    out->failed |= entries.failed;
    buffer_free(&entries);
}
