/* Keeping the verdict, and the limits on reaching it. */
#include "box/commands/inspector.h"
#include "base/limits.h"

/* Every step costs at least this much, so that empty words and commands are not free. */
enum { LEAST_WORK_BYTES = 4 };

void inspector_refuse(inspector *self, decision refusal)
{
    if (self->verdict.allowed)
        self->verdict = refusal;
}

void inspector_block(inspector *self, const char *what)
{
    if (self->verdict.is_blocked)
        return;
    self->verdict = decision_refuse(ZONE_SYSTEM, "Blocked command: %s", what);
    self->verdict.is_blocked = true;
    self->has_stopped = true;
}

void inspector_block_fed_script(inspector *self)
{
    inspector_block(self, "a pipe or download fed to a shell as its script");
}

void inspector_refuse_unparsed(inspector *self, const fault *error)
{
    if (inspector_had_memory(self, error->kind != FAULT_OUT_OF_MEMORY))
        inspector_refuse(self,
                         decision_refuse(ZONE_SYSTEM, "Cannot parse the line: %s", error->message));
}

bool inspector_had_memory(inspector *self, bool ok)
{
    if (!ok && !self->verdict.is_blocked) {
        self->verdict = decision_refuse(ZONE_SYSTEM, "Cannot judge the line: " OUT_OF_MEMORY);
        self->verdict.is_blocked = true;
        self->has_stopped = true;
    }
    return ok;
}

bool inspector_spend(inspector *self, size_t bytes)
{
    self->work += bytes + LEAST_WORK_BYTES;
    if (self->work > LIMIT_COMMAND_WORK_BYTES && !self->has_stopped) {
        inspector_refuse(self,
                         decision_refuse(ZONE_SYSTEM,
                                         "Cannot judge the line: it expands to more than %d bytes",
                                         LIMIT_COMMAND_WORK_BYTES));
        self->has_stopped = true;
    }
    return !self->has_stopped;
}

bool inspector_enter(inspector *self)
{
    if (self->depth == LIMIT_COMMAND_DEPTH) {
        inspector_refuse(self,
                         decision_refuse(ZONE_SYSTEM,
                                         "Cannot judge the line: commands start one another more "
                                         "than %d levels deep",
                                         LIMIT_COMMAND_DEPTH));
        return false;
    }
    self->depth++;
    return true;
}

void inspector_leave(inspector *self)
{
    self->depth--;
}

const char *inspector_keep(inspector *self, buffer *text)
{
    const char *kept = NULL;
    if (inspector_spend(self, text->length)) {
        kept = text->failed ? NULL : arena_string(&self->pool, buffer_span(text));
        inspector_had_memory(self, kept != NULL);
    }
    buffer_free(text);
    return kept;
}

bool inspector_add_word(inspector *self, name_list *words, const char *word)
{
    return !self->has_stopped && inspector_had_memory(self, names_add(words, &self->pool, word));
}
