/* Applies a policy to the documents of one input, with their baseline, references and waivers. */
#pragma once

#include "gate/policy/waivers.h"
#include "gate/validate/references.h"
#include "model/reading.h"

typedef struct {
    const policy *rules;
    submission work;
    const reading *baseline; /* NULL if there is none */

    /* False if the policy, the baseline or a reference failed to load. The documents are then still
     * read, so that their own faults show too. */
    bool can_judge;

    const input_format *format; /* of the document */
    finding_stream *stream;
    waiver_desk waivers;
    const read_references *references;
} judging;

/* Judges one document, which lives in `pool`. */
void judge_document(judging *job, reading *document, arena *pool);

/* Reads and judges an input of JSON Lines. `start` is its UTF-8 text, or as much of a stream as has
 * been read. */
void judge_lines(judging *job, span start);
