/* Signatures of traces, made and checked by `ssh-keygen -Y`, as git's are. Users keep their keys,
 * agents and hardware tokens, and vetbox never sees a private key. */
#pragma once

#include "base/system/process.h"
#include "base/text.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
    char text[PATH_MAX + sizeof ".sig"];
} signature_path;

/* The path of a trace's signature, which lies beside the trace. */
static inline signature_path signature_of(const char *trace_path)
{
    signature_path path;
    snprintf(path.text, sizeof path.text, "%s.sig", trace_path);
    return path;
}

typedef struct {
    path_text path;
    char *const *environment; /* it names the user's ssh-agent */
} keygen_program;

/* Finds ssh-keygen in the absolute folders of PATH, or else in /usr/bin. `filter` may be NULL. */
bool keygen_find(keygen_program *found, char *const *environment, const program_filter *filter,
                 fault *error);

typedef struct {
    keygen_program keygen;
    const char *key;
} trace_signer;

/* Finds ssh-keygen, and makes sure that there is a key, before any work is done. */
bool signer_start(trace_signer *signer, const char *key, char *const *environment,
                  const program_filter *filter, fault *error);

/* Adds the signature of all that the file `trace` holds. */
bool signature_make(const trace_signer *signer, int trace, buffer *signature, fault *error);

/* Signs an empty text, which no trace is, and drops the result. A wrong key or passphrase then
 * shows before an agent has worked for an hour. */
bool signer_try(const trace_signer *signer, fault *error);

typedef struct {
    bool is_good;
    shown signer;    /* if good */
    fault complaint; /* if not */
} signature_finding;

/* Checks the signature beside `trace_path` against the bytes of the open file `trace`. A bad
 * signature is an answer, and goes into `found`. This returns false only if the check could not be
 * made. */
bool signature_check(char *const *environment, const char *allowed_signers, const char *trace_path,
                     int trace, signature_finding *found, fault *error);
