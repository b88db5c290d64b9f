/* Keeping the verdict, and the limits on reaching it. */
#include "base/limits.h"
#include "box/commands/judge.h"

/* So that empty words and commands are not free. */
enum { LEAST_WORK_BYTES = 4 };

void judge_refuse(judge *j, decision refusal)
{
    if (j->verdict.allowed)
        j->verdict = refusal;
}

void judge_block(judge *j, const char *what)
{
    if (j->verdict.is_blocked)
        return;
    j->verdict = decision_refuse(ZONE_SYSTEM, "Blocked command: %s", what);
    j->verdict.is_blocked = true;
    j->has_stopped = true;
}

void judge_block_fed_script(judge *j)
{
    judge_block(j, "a pipe or download fed to a shell as its script");
}

void judge_refuse_unparsed(judge *j, const fault *error)
{
    if (judge_had_memory(j, error->kind != FAULT_OUT_OF_MEMORY))
        judge_refuse(j, decision_refuse(ZONE_SYSTEM, "Cannot parse the line: %s", error->message));
}

bool judge_had_memory(judge *j, bool ok)
{
    if (!ok) {
        judge_refuse(j, decision_refuse(ZONE_SYSTEM, "Cannot judge the line: " OUT_OF_MEMORY));
        j->has_stopped = true;
    }
    return ok;
}

bool judge_spend(judge *j, size_t bytes)
{
    j->work += bytes + LEAST_WORK_BYTES;
    if (j->work > LIMIT_COMMAND_WORK_BYTES && !j->has_stopped) {
        judge_refuse(j, decision_refuse(ZONE_SYSTEM,
                                        "Cannot judge the line: it expands to more than %d bytes",
                                        LIMIT_COMMAND_WORK_BYTES));
        j->has_stopped = true;
    }
    return !j->has_stopped;
}

bool judge_enter(judge *j)
{
    if (j->depth == LIMIT_COMMAND_DEPTH) {
        judge_refuse(j, decision_refuse(ZONE_SYSTEM,
                                        "Cannot judge the line: commands start one another more "
                                        "than %d levels deep",
                                        LIMIT_COMMAND_DEPTH));
        return false;
    }
    j->depth++;
    return true;
}

void judge_leave(judge *j)
{
    j->depth--;
}

const char *judge_keep(judge *j, buffer *text)
{
    const char *kept = NULL;
    if (judge_spend(j, text->length)) {
        kept = text->failed ? NULL : arena_string(&j->pool, buffer_span(text));
        judge_had_memory(j, kept != NULL);
    }
    buffer_free(text);
    return kept;
}

bool judge_add_word(judge *j, name_list *words, const char *word)
{
    return !j->has_stopped && judge_had_memory(j, names_add(words, &j->pool, word));
}
