/* Faults: what went wrong, and where. A function that can fail fills one in and returns false or
 * NULL, and its callers may add context. Whoever knows the file's name adds that when printing. */
#pragma once

#include "base/macros.h"
#include "base/position.h"

#define OUT_OF_MEMORY "out of memory"

typedef enum {
    FAULT_BAD_INPUT,
    FAULT_OUT_OF_MEMORY,
    FAULT_NEEDS_PLUGIN,
} fault_kind;

/* The part of a message that a system library worded. It may change with the library's version, so
 * it is kept out of traces. The length is 0 if every word is vetbox's own. */
typedef struct {
    uint16_t start, length;
} borrowed_words;

/* What stands in for borrowed words. Each library that lends any is a parser. */
#define BORROWED_STAND_IN "syntax error"

/* One error. It owns no memory, so reporting one cannot fail. */
typedef struct {
    fault_kind kind;
    position at;
    borrowed_words borrowed;
    char message[1024];
} fault;

/* These set the error, with or without a position. Every fault_ function that returns a bool
 * returns false, so that a caller can fail in one statement. */
bool fault_set(fault *error, const char *format, ...) PRINTF_LIKE(2);
bool fault_at(fault *error, position at, const char *format, ...) PRINTF_LIKE(3);
bool fault_vat(fault *error, position at, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));
bool fault_out_of_memory(fault *error);

/* True if memory ran out. Unlike the fault's kind, this also tells when that made a file
 * unreadable, which an input keeps only as text. */
bool fault_lacks_memory(const fault *error);

/* Marks the message as borrowed from the first place where `first` stands in it, to the end of
 * `last`. Returns false. */
bool fault_mark_borrowed(fault *error, const char *first, const char *last);

/* Puts the stand-in in place of any borrowed words, for a message that is passed on as text. */
void fault_drop_borrowed(fault *error);

/* As strerror(), but never in the language of the program's locale. */
const char *errno_text(int number);

/* Says "`action`: " and then what errno means. */
bool fault_from_errno(fault *error, const char *action);

/* Like fault_from_errno() after a failed read, but in vetbox's own words, since the cause is
 * recorded in traces. */
bool fault_from_failed_read(fault *error, const char *action);

/* Puts "context: " before the message, unless memory ran out. */
bool fault_add_context(fault *error, const char *format, ...) PRINTF_LIKE(2);
