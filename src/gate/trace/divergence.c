#include "gate/trace/divergence.h"

bool diverge(divergences *found, divergence_kind kind, size_t line, const char *format, ...)
{
    if (!found)
        return false;
    found->has[kind] = true;
    if (found->count++ >= LIMIT_SHOWN_DIVERGENCES)
        return false;
    fault *problem = &found->shown[found->count - 1];
    va_list arguments;
    va_start(arguments, format);
    fault_vat(problem, (position){0}, format, arguments);
    va_end(arguments);
    return line ? fault_add_context(problem, "line %zu", line) : false;
}

void divergences_add_all(divergences *found, const divergences *more)
{
    for (size_t i = 0; i < divergences_shown(more) && found->count + i < COUNT_OF(found->shown);
         i++)
        found->shown[found->count + i] = more->shown[i];
    found->count += more->count;
    for (size_t kind = 0; kind < DIVERGED_KINDS; kind++)
        found->has[kind] |= more->has[kind];
}
