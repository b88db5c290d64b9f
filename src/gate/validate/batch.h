/* Judges many documents under one policy, into one report. Threads may judge documents ahead of
 * their turn, but the report always lists them in order. */
#pragma once

#include "gate/readers/flags.h"
#include "gate/report/report.h"
#include "gate/validate/document_list.h"
#include "gate/validate/validate.h"

typedef struct {
    const loaded_policy *loaded;
    const listed_document *documents;
    size_t count;
    reading_flags flags;
    submission work; /* all but the document */
    trace_destination where;
    report *shown_as;

    /* This is called for each document once it is reported: in order, but on any thread. */
    void (*after_each)(void *context, verdict result);
    void *context;
} batch;

/* Judges and reports every document. The report is the same for any number of threads. */
void batch_run(const batch *job);
