/* Memory, failure and matching for the study of a diff. */
#include "gate/edits/study.h"

#include "base/text.h"

/* A long line is searched in pieces that overlap by a quarter, so that no pattern takes more than
 * linear time on it. A piece that is still too hard for a pattern is parted again. */
enum { LARGEST_PIECE = 1024, SMALLEST_PIECE = 64, PIECE_RATIO = 4 };

bool study_out_of_memory(study *job)
{
    job->failed = true;
    return fault_out_of_memory(job->error);
}

bool study_refuse_document(study *job, const char *why)
{
    if (!job->failed)
        fault_set(job->error,
                  "this is no change to code, since %s; give a diff as git writes one, with "
                  "--input-format diff if its name does not end in .diff or .patch",
                  why);
    job->failed = true;
    return false;
}

void *study_alloc(study *job, size_t count, size_t size)
{
    void *block = job->failed ? NULL : arena_zeroed(job->pool, count ? count : 1, size);
    if (!block && !job->failed)
        study_out_of_memory(job);
    return block;
}

span study_keep_work(study *job)
{
    span built = buffer_span(&job->work);
    const char *copy = job->work.failed ? NULL : arena_string(job->pool, built);
    buffer_clear(&job->work);
    if (!copy)
        study_out_of_memory(job);
    return copy ? (span){copy, built.length} : SPAN("");
}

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

static regex_result search_in_pieces(study *job, const regex *pattern, span text, size_t size)
{
    for (size_t start = 0;;) {
        size_t end = start_of_character(text, start + size);
        span piece = {text.bytes + start, end - start};
        regex_result result = regex_match(pattern, piece, &job->matcher);
        if (result == REGEX_LIMIT_REACHED && size > SMALLEST_PIECE)
            result = search_in_pieces(job, pattern, piece, size / PIECE_RATIO);
        if (result != REGEX_NO_MATCH || end == text.length)
            return result;
        start = start_of_character(text, end - size / PIECE_RATIO);
    }
}

bool study_matches(study *job, const regex *pattern, span text)
{
    if (!pattern || !text.length || job->failed)
        return false;
    regex_result result = search_in_pieces(job, pattern, text, LARGEST_PIECE);
    if (result == REGEX_OUT_OF_MEMORY)
        return study_out_of_memory(job);
    if (result != REGEX_LIMIT_REACHED)
        return result == REGEX_MATCH;
    job->failed = true;
    return fault_set(job->error,
                     "a pattern in [vars] reached the match limit on %s; simplify the pattern",
                     text_quote(text).text);
}

sign_set study_signs(study *job, const sign_pattern *patterns, span text)
{
    sign_set found = 0;
    for (; patterns; patterns = patterns->next)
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
