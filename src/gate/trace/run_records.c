#include "gate/trace/run_records.h"

#include "formats/json_writer.h"

void run_add_file_and_release(buffer *out, span file, span release)
{
    buffer_add_string(out, "\"file\":");
    json_add_text(out, file);
    if (release.bytes) {
        buffer_add_string(out, ",\"release\":");
        json_add_text(out, release);
    }
}

void run_add_release(buffer *out, span file, span release, const digest *sha256)
{
    buffer_add_string(out, "{\"type\":\"release\",");
    run_add_file_and_release(out, file, release);
    buffer_printf(out, ",\"sha256\":\"%s\"", sha256->hex);
}

run_outcome run_outcome_unjudged(size_t output_count)
{
    return (run_outcome){.result = output_count ? VERDICT_ERROR : VERDICT_NONE};
}

void run_outcome_add(run_outcome *overall, verdict result, finding_counts counts)
{
    overall->result = result < overall->result ? result : overall->result;
    counts_add(&overall->counts, counts);
}
