/* What the fuzz targets share. A target aborts where a property does not hold. */
#pragma once

#include "gate/validate/validate.h"
#include "model/reading.h"

/* What libFuzzer calls. */
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

#define DEMAND(condition) ((condition) ? (void)0 : fuzz_abort(#condition, __FILE__, __LINE__))

_Noreturn void fuzz_abort(const char *condition, const char *file, int line);

/* Takes what precedes the first NUL off `*rest`, and that NUL too. */
span fuzz_take_part(span *rest);

/* Each of these keeps its result until the process ends. */
const loaded_policy *fuzz_policy(const char *path);
const reading *fuzz_sample(void);
const input *fuzz_sample_input(void);

/* Loads a policy that can name bundled parents and, under any name, `schema`, but no file. */
void fuzz_policy_start(loaded_policy *loaded, span text, span schema);

/* Judges `work` into a report, and demands that the report is well formed and that the trace
 * replays to the same verdict. `variant` picks the format, and whether there is a trace. */
verdict fuzz_judge(const loaded_policy *loaded, submission work, size_t variant);

/* A file in the folder that VETBOX_FUZZ_SCRATCH names. The result lasts until the next call. */
const char *fuzz_scratch_path(const char *name);

void fuzz_reader(const input_format *format, span bytes);
void fuzz_expression(span bytes);
void fuzz_formulas(span bytes);
void fuzz_schema(span bytes);
void fuzz_policy_text(span bytes);
void fuzz_shell(span bytes);
void fuzz_trace(span bytes);
void fuzz_proxy(span bytes);
void fuzz_socks(span bytes);
void fuzz_secret(span bytes);

/* An uncompressed zip archive of `parts`: a name, then contents, and so on, with NULs between. */
buffer fuzz_zip(span parts);

/* Recomputes the document, and compares it both ways with a sample schedule. */
void fuzz_review(const input *document);

/* Writes the policy's brief in each format. */
void fuzz_brief(const loaded_policy *loaded);

/* Fills in the draft, and demands that the contract takes the dates that this gives. */
void fuzz_fill(const input *draft);

/* A draft as JSON, under the contract that it looks most like. */
void fuzz_draft(span bytes);

/* Whatever a glance gives must be JSON. With no `rules` it loads every pack for sheets. */
void fuzz_glance(const input *document, const policy *rules);
