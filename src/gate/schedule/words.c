#include "gate/schedule/words.h"

const char *const program_words[] = {
    [PROGRAM_NONE] = "",
    [PROGRAM_P6] = "p6",
    [PROGRAM_MS_PROJECT] = "ms_project",
    NULL,
};

const char *const task_kind_words[] = {
    [KIND_TASK] = "task",
    [KIND_MILESTONE] = "milestone",
    [KIND_SUMMARY] = "summary",
    [KIND_LEVEL_OF_EFFORT] = "level_of_effort",
    NULL,
};

const char *const task_status_words[] = {
    [TASK_NOT_STARTED] = "not_started",
    [TASK_IN_PROGRESS] = "in_progress",
    [TASK_COMPLETE] = "complete",
    NULL,
};

const char *const link_type_words[] = {
    [LINK_FS] = "FS", [LINK_SS] = "SS", [LINK_FF] = "FF", [LINK_SF] = "SF", NULL,
};

const char *const lag_basis_words[] = {
    [LAG_ON_PREDECESSOR] = "predecessor",
    [LAG_ON_SUCCESSOR] = "successor",
    [LAG_ON_PROJECT] = "project",
    [LAG_ON_CLOCK] = "clock",
    NULL,
};

const char *const constraint_words[] = {
    [CONSTRAINT_NONE] = "",
    [CONSTRAINT_START_ON] = "start_on",
    [CONSTRAINT_START_ON_OR_AFTER] = "start_on_or_after",
    [CONSTRAINT_START_ON_OR_BEFORE] = "start_on_or_before",
    [CONSTRAINT_FINISH_ON] = "finish_on",
    [CONSTRAINT_FINISH_ON_OR_AFTER] = "finish_on_or_after",
    [CONSTRAINT_FINISH_ON_OR_BEFORE] = "finish_on_or_before",
    [CONSTRAINT_MANDATORY_START] = "mandatory_start",
    [CONSTRAINT_MANDATORY_FINISH] = "mandatory_finish",
    [CONSTRAINT_AS_LATE_AS_POSSIBLE] = "as_late_as_possible",
    [CONSTRAINT_UNKNOWN] = NULL,
};

int word_index(const value *written, const char *const *words, int otherwise)
{
    for (int i = 0; value_is(written, VALUE_TEXT) && words[i]; i++)
        if (span_is(value_span(written), words[i]))
            return i;
    return otherwise;
}
