/* A policy at work on the documents of one input. */
#pragma once

#include "gate/policy/waivers.h"
#include "gate/validate/references.h"
#include "model/reading.h"

typedef struct {
    const policy *rules;
    submission work;
    const reading *baseline; /* NULL if there is none */

    /* Even where nothing can be judged, the documents are read, so that their faults show too. */
    bool can_judge;

    const input_format *format; /* of the document */
    finding_stream *stream;
    waiver_desk waivers;
    const read_references *references;
} judging;

/* `pool` is the one that the document lives in. */
void judge_document(judging *job, reading *document, arena *pool);

/* For JSON Lines. `start` is the UTF-8 text, or as much of it as the input holds. */
void judge_lines(judging *job, span start);
