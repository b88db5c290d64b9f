#include "base/error.h"

#include "base/text.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

bool fault_vat(fault *error, position at, const char *format, va_list arguments)
{
    error->kind = FAULT_BAD_INPUT;
    error->at = at;
    error->borrowed = (borrowed_words){0};
    if (vsnprintf(error->message, sizeof error->message, format, arguments) < 0)
        error->message[0] = '\0';
    /* A message that did not fit may end inside a character, and JSON could not carry that. */
    error->message[text_valid_length(span_of(error->message))] = '\0';
    return false;
}

bool fault_set(fault *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fault_vat(error, (position){0}, format, arguments);
    va_end(arguments);
    return false;
}

bool fault_at(fault *error, position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fault_vat(error, at, format, arguments);
    va_end(arguments);
    return false;
}

bool fault_lacks_memory(const fault *error)
{
    return span_ends_with(span_of(error->message), SPAN(OUT_OF_MEMORY));
}

bool fault_out_of_memory(fault *error)
{
    *error = (fault){.kind = FAULT_OUT_OF_MEMORY, .message = OUT_OF_MEMORY};
    return false;
}

/* Marks a part of the message as borrowed. The message may have been cut, and the mark must stay
 * inside it. */
static void mark(fault *error, size_t start, size_t length)
{
    size_t end = strlen(error->message);
    if (start < end)
        error->borrowed = (borrowed_words){(uint16_t)start,
                                           (uint16_t)(length < end - start ? length : end - start)};
}

bool fault_mark_borrowed(fault *error, const char *first, const char *last)
{
    const char *start = strstr(error->message, first);
    const char *ending = start ? strstr(start, last) : NULL;
    if (ending)
        mark(error, (size_t)(start - error->message), (size_t)(ending - start) + strlen(last));
    return false;
}

void fault_drop_borrowed(fault *error)
{
    if (!error->borrowed.length)
        return;
    fault whole = *error;
    fault_at(error, whole.at, "%.*s" BORROWED_STAND_IN "%s", whole.borrowed.start, whole.message,
             whole.message + whole.borrowed.start + whole.borrowed.length);
}

const char *errno_text(int number)
{
#ifdef __linux__
    /* For this name the C library returns an object of its own, and allocates nothing. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain) {
        const char *text = strerror_l(number, plain);
        freelocale(plain);
        return text;
    }
#endif
    return strerror(number);
}

bool fault_from_errno(fault *error, const char *action)
{
    if (errno == ENOMEM)
        return fault_out_of_memory(error);
    return fault_set(error, "%s: %s", action, errno_text(errno));
}

bool fault_from_failed_read(fault *error, const char *action)
{
    static const struct {
        int number;
        const char *words;
    } causes[] = {
        {ENOENT, "No such file or directory"}, {EACCES, "Permission denied"},
        {EPERM, "Operation not permitted"},    {EISDIR, "Is a directory"},
        {ENOTDIR, "Not a directory"},          {ELOOP, "Too many levels of symbolic links"},
        {ENAMETOOLONG, "File name too long"},  {EMFILE, "Too many open files"},
        {EIO, "Input/output error"},           {ENXIO, "No such device or address"},
        {EBADF, "Bad file descriptor"},
    };
    if (errno == ENOMEM)
        return fault_out_of_memory(error);
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i].number == errno)
            return fault_set(error, "%s: %s", action, causes[i].words);
    return fault_set(error, "%s: the system gave error number %d", action, errno);
}

bool fault_add_context(fault *error, const char *format, ...)
{
    if (error->kind == FAULT_OUT_OF_MEMORY)
        return false;
    fault cause = *error;
    fault context;
    va_list arguments;
    va_start(arguments, format);
    fault_vat(&context, cause.at, format, arguments);
    va_end(arguments);
    fault_at(error, cause.at, "%s: %s", context.message, cause.message);
    error->kind = cause.kind;
    if (cause.borrowed.length)
        mark(error, strlen(context.message) + strlen(": ") + cause.borrowed.start,
             cause.borrowed.length);
    return false;
}
