#include "base/system/signature.h"

#include "base/pieces.h"
#include "base/system/file.h"
#include "base/system/process.h"

#include <fcntl.h>
#include <unistd.h>

/* The namespace of our signatures. It keeps a signature that the same key made for git or mail from
 * passing for that of a trace. */
#define NAMESPACE "vetbox-trace"

bool keygen_find(keygen_program *found, char *const *environment, const program_filter *filter,
                 fault *error)
{
    found->environment = environment;
    return process_find("ssh-keygen", environment_get(environment, "PATH"), filter, &found->path) ||
           process_find("ssh-keygen", "/usr/bin", filter, &found->path) ||
           fault_set(error, "signatures need ssh-keygen; install OpenSSH's client package");
}

static bool check_readable(const char *what, const char *path, fault *error)
{
    return access(path, R_OK) == 0 || fault_from_errno(error, "cannot read it") ||
           fault_add_context(error, "%s %s", what, text_quote(span_of(path)).text);
}

bool signer_start(trace_signer *signer, const char *key, char *const *environment,
                  const program_filter *filter, fault *error)
{
    signer->key = key;
    return check_readable("the signing key", key, error) &&
           keygen_find(&signer->keygen, environment, filter, error);
}

static bool run_on(const keygen_program *keygen, const char *const *words, int trace,
                   process_output *said, fault *error)
{
    return (lseek(trace, 0, SEEK_SET) == 0 || fault_from_errno(error, "cannot read the trace")) &&
           process_run(words, keygen->environment, trace, said, error);
}

/* Returns the end of the last line that ssh-keygen wrote to standard error, which has the cause. */
static shown complaint_of(process_output *said)
{
    span line = SPAN("it gave no reason");
    for (const char *at = buffer_string(&said->err); *at; at += strspn(at, "\r\n")) {
        line = (span){at, strcspn(at, "\r\n")};
        at += line.length;
    }
    /* The cause comes after the key's path, which may be long. */
    size_t cut = line.length > LIMIT_SHOWN_CHARACTERS ? line.length - LIMIT_SHOWN_CHARACTERS : 0;
    return text_show((span){line.bytes + cut, line.length - cut});
}

bool signature_make(const trace_signer *signer, int trace, buffer *signature, fault *error)
{
    const char *const words[] = {
        signer->keygen.path.text, "-q", "-Y", "sign", "-n", NAMESPACE, "-f", signer->key, NULL};
    process_output said = {0};
    bool ok = run_on(&signer->keygen, words, trace, &said, error) &&
              ((said.succeeded && said.out.length) ||
               fault_set(error, "ssh-keygen could not sign it: %s", complaint_of(&said).text));
    buffer_add(signature, buffer_span(&said.out));
    process_output_free(&said);
    return ok && (!signature->failed || fault_out_of_memory(error));
}

bool signer_try(const trace_signer *signer, fault *error)
{
    SCOPED_DESCRIPTOR nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    buffer signature = {0};
    bool ok = (nothing >= 0 ? signature_make(signer, nothing, &signature, error)
                            : fault_from_errno(error, "/dev/null")) ||
              fault_add_context(error, "the signing key");
    buffer_free(&signature);
    return ok;
}

typedef struct {
    keygen_program keygen;
    const char *allowed_signers;
    signature_path signature;
    int trace;
} verification;

static bool verify_as(const verification *job, const char *name, signature_finding *found,
                      fault *error)
{
    const char *const words[] = {
        job->keygen.path.text, "-Y", "verify", "-n", NAMESPACE,           "-f",
        job->allowed_signers,  "-I", name,     "-s", job->signature.text, NULL};
    process_output said = {0};
    bool ok = run_on(&job->keygen, words, job->trace, &said, error);
    found->is_good = ok && said.succeeded;
    found->signer = text_show(span_of(name));
    fault_set(&found->complaint, "the signature does not hold for this trace: %s",
              complaint_of(&said).text);
    process_output_free(&said);
    return ok;
}

/* Tries each of `names` until the signature holds. One key may be listed under several names, of
 * which only some may sign traces. */
static bool verify_as_each(const verification *job, buffer *names, signature_finding *found,
                           fault *error)
{
    buffer_string(names);
    char *rest = NULL;
    bool ok = true;
    for (char *name = strtok_r(names->bytes, "\r\n", &rest); ok && name && !found->is_good;
         name = strtok_r(NULL, "\r\n", &rest))
        ok = verify_as(job, name, found, error);
    return ok;
}

/* Tries the names that `signers` gives to the signature's key. `source` is ssh-keygen's input. */
static bool verify_by_list(const verification *job, const char *signers, int source,
                           signature_finding *found, fault *error)
{
    const char *const words[] = {
        job->keygen.path.text, "-Y", "find-principals", "-f", signers, "-s",
        job->signature.text,   NULL};
    process_output said = {0};
    bool ok = run_on(&job->keygen, words, source, &said, error);
    if (ok && said.succeeded && said.out.length)
        ok = verify_as_each(job, &said.out, found, error);
    process_output_free(&said);
    return ok;
}

static bool verify_by_line(const verification *job, span line, signature_finding *found,
                           fault *error)
{
    SCOPED_DESCRIPTOR alone = file_open_temporary();
    if (alone < 0 || !file_write_all(alone, line))
        return fault_from_errno(error, "cannot write a temporary file");
    return verify_by_list(job, "/dev/stdin", alone, found, error);
}

/* ssh-keygen stops at the first line that has the key, even if that line does not let it sign
 * traces. So it is asked about each line alone. The whole list still decides each verification. */
static bool verify_by_each_line(const verification *job, signature_finding *found, fault *error)
{
    buffer list = {0};
    bool ok = file_read_all(job->allowed_signers, LIMIT_DOCUMENT_BYTES, &list) == FILE_READ ||
              fault_set(error, "cannot read the list of signers %s",
                        text_quote(span_of(job->allowed_signers)).text);
    for (span rest = buffer_span(&list); ok && rest.length && !found->is_good;) {
        span line = span_trimmed(span_take_until(&rest, '\n'));
        if (line.length && span_first(line) != '#')
            ok = verify_by_line(job, line, found, error);
    }
    buffer_free(&list);
    return ok;
}

bool signature_check(char *const *environment, const char *allowed_signers, const char *trace_path,
                     int trace, signature_finding *found, fault *error)
{
    *found = (signature_finding){0};
    verification job = {
        .allowed_signers = allowed_signers, .signature = signature_of(trace_path), .trace = trace};
    if (!check_readable("the list of signers", allowed_signers, error) ||
        !keygen_find(&job.keygen, environment, NULL, error))
        return false;
    if (!check_readable("the trace is not signed:", job.signature.text, &found->complaint))
        return true;
    fault_set(&found->complaint, "the signature is not by a key of %s",
              text_quote(span_of(allowed_signers)).text);
    return verify_by_list(&job, allowed_signers, trace, found, error) &&
           (found->is_good || verify_by_each_line(&job, found, error));
}
