/* Stands in for errand.c, pipeline.c, signature.c and commit.c on a system that has files and
 * nothing more. All work is done on the calling thread, with the same results. Signatures and
 * commits need another program, so asking for one is an error. */
#include "base/system/commit.h"
#include "base/system/errand.h"
#include "base/system/pipeline.h"
#include "base/system/signature.h"

void errand_start(errand *self, void (*work)(void *context), void *context)
{
    *self = (errand){0};
    work(context);
}

void errand_await(errand *self)
{
    (void)self;
}

bool pipeline_run(const pipeline *stages, size_t threads)
{
    (void)stages, (void)threads;
    return false;
}

size_t pipeline_processor_count(void)
{
    return 1;
}

static bool refuse_signatures(fault *error)
{
    return fault_set(error, "signatures need ssh-keygen, and this build starts no other program");
}

bool signer_start(trace_signer *signer, const char *key, char *const *environment,
                  const program_filter *filter, fault *error)
{
    (void)signer, (void)key, (void)environment, (void)filter;
    return refuse_signatures(error);
}

bool signature_make(const trace_signer *signer, int trace, buffer *signature, fault *error)
{
    (void)signer, (void)trace, (void)signature;
    return refuse_signatures(error);
}

bool signature_check(char *const *environment, const char *allowed_signers, const char *trace_path,
                     int trace, signature_finding *found, fault *error)
{
    (void)environment, (void)allowed_signers, (void)trace_path, (void)trace, (void)found;
    return refuse_signatures(error);
}

bool commit_check(char *const *environment, const char *revision, claimed_change claimed,
                  commit_finding *found, fault *error)
{
    (void)environment, (void)revision, (void)claimed, (void)found;
    return fault_set(error, "checking a commit needs git, and this build starts no other program");
}
