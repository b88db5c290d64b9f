/* Memory and matching for the study of a diff. */
#include "gate/edits/study.h"

#include "base/text.h"

/* A long line is searched in overlapping pieces, so that no pattern can take more than linear
 * time on it. */
enum { PIECE_BYTES = 1024, OVERLAP_BYTES = 256 };

bool study_out_of_memory(study *job)
{
    job->failed = true;
    return fault_out_of_memory(job->error);
}

void *study_alloc(study *job, size_t count, size_t size)
{
    void *block = job->failed ? NULL : arena_zeroed(job->pool, count ? count : 1, size);
    if (!block && !job->failed)
        study_out_of_memory(job);
    return block;
}

/* Gives a lasting copy of what has been built in `work`, and clears that. */
span study_keep_work(study *job)
{
    span built = buffer_span(&job->work);
    const char *copy = job->work.failed ? NULL : arena_string(job->pool, built);
    buffer_clear(&job->work);
    if (!copy)
        study_out_of_memory(job);
    return copy ? (span){copy, built.length} : SPAN("");
}

/* A zeroed map is made on first use. */
const void **study_slot(study *job, hash_map *map, span key)
{
    if (job->failed)
        return NULL;
    const void **slot =
        map->pool || hash_map_init(map, job->pool, 0) ? hash_map_slot(map, key) : NULL;
    if (!slot)
        study_out_of_memory(job);
    return slot;
}

static size_t start_of_character(span text, size_t at)
{
    if (at >= text.length)
        return text.length;
    while (at && text_is_continuation(text.bytes[at]))
        at--;
    return at;
}

static bool piece_matches(study *job, const regex *pattern, span piece)
{
    regex_result result = regex_match(pattern, piece, &job->matcher);
    if (result == REGEX_OUT_OF_MEMORY)
        return study_out_of_memory(job);
    if (result != REGEX_LIMIT_REACHED)
        return result == REGEX_MATCH;
    job->failed = true;
    return fault_set(job->error,
                     "a pattern in [vars] reached the match limit on %s; simplify the pattern",
                     text_quote(piece).text);
}

bool study_matches(study *job, const regex *pattern, span text)
{
    for (size_t start = 0; pattern && !job->failed;) {
        size_t end = start_of_character(text, start + PIECE_BYTES);
        if (piece_matches(job, pattern, (span){text.bytes + start, end - start}))
            return true;
        if (end == text.length)
            break;
        start = start_of_character(text, end - OVERLAP_BYTES);
    }
    return false;
}

sign_set study_signs(study *job, const sign_pattern *patterns, span text)
{
    sign_set found = 0;
    for (; patterns && text.length; patterns = patterns->next)
        if (study_matches(job, patterns->pattern, text))
            found |= (sign_set)1 << patterns->sign;
    return found;
}

void give_sign(diff_line *line, sign_id sign, const statement *about)
{
    if (!line)
        return;
    line->signs |= (sign_set)1 << sign;
    if (!line->about.length)
        line->about = about->code;
}
