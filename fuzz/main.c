/* One program holds every target, so that the library is linked once. VETBOX_FUZZ_TARGET picks one.
 * Each row of the table of readers is a target, and so is each of the other parsers listed here. */
#include "fuzz.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    void (*run)(span bytes);
} other_parsers[] = {
    {"schema", fuzz_schema},      {"expression", fuzz_expression}, {"shell", fuzz_shell},
    {"policy", fuzz_policy_text}, {"trace", fuzz_trace},           {"draft", fuzz_draft},
    {"formula", fuzz_formulas},
#ifdef FUZZ_HAS_BOX
    {"proxy", fuzz_proxy},        {"socks", fuzz_socks},           {"secret", fuzz_secret},
#endif
};

static const input_format *chosen_reader;
static void (*chosen_parser)(span bytes);
static const char *scratch;

/* One target on each line. A reader's name is followed by its extensions. */
static void list_targets(void)
{
    for (const input_format *format = input_formats; format->name; format++) {
        fputs(format->name, stdout);
        for (const char *const *extension = format->extensions; *extension; extension++)
            printf(" %s", *extension);
        putchar('\n');
    }
    for (size_t i = 0; i < COUNT_OF(other_parsers); i++)
        puts(other_parsers[i].name);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    const char *name = getenv("VETBOX_FUZZ_TARGET");
    if (!name) {
        list_targets();
        exit(0);
    }
    scratch = getenv("VETBOX_FUZZ_SCRATCH");
    chosen_reader = input_format_named(span_of(name));
    for (size_t i = 0; i < COUNT_OF(other_parsers); i++)
        if (strcmp(name, other_parsers[i].name) == 0)
            chosen_parser = other_parsers[i].run;
    if ((chosen_reader || chosen_parser) && scratch)
        return 0;
    fputs("error: no such target; start this program through fuzz/run.py\n", stderr);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    span tried = {(const char *)bytes, length};
    if (chosen_reader)
        fuzz_reader(chosen_reader, tried);
    else
        chosen_parser(tried);
    return 0;
}

void fuzz_abort(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}

const char *fuzz_scratch_path(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", scratch, name);
    return path;
}

span fuzz_take_part(span *rest)
{
    const char *end = rest->bytes + rest->length;
    const char *nul = memchr(rest->bytes, '\0', rest->length);
    span part = span_between(rest->bytes, nul ? nul : end);
    *rest = span_between(nul ? nul + 1 : end, end);
    return part;
}
