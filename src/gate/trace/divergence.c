#include "gate/trace/divergence.h"

bool diverge(divergences *found, divergence_kind kind, size_t line, const char *format, ...)
{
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
