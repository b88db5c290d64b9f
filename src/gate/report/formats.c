#include "gate/report/formats.h"

#include "base/suggest.h"
#include "gate/report/export.h"
#include "gate/report/feedback.h"

static const struct {
    const char *name;
    const report_format *format;
} formats[] = {
    {"text", &text_report_format},         {"json", &json_report_format},
    {"feedback", &feedback_report_format}, {"sarif", &sarif_report_format},
    {"junit", &junit_report_format},       {"github", &github_report_format},
    {"html", &html_report_format},         {0},
};

const char *format_name_at(size_t index)
{
    return formats[index].name;
}

const report_format *format_at(size_t index)
{
    return formats[index].format;
}

bool format_find(const char *(*name_at)(size_t index), const char *name, size_t *index,
                 fault *error)
{
    suggestion hint = {.typed = span_of(name)};
    for (*index = 0; name_at(*index); ++*index) {
        if (span_is(hint.typed, name_at(*index)))
            return true;
        suggestion_offer(&hint, span_of(name_at(*index)));
    }
    return fault_set(error, "unknown format %s%s", text_quote(hint.typed).text,
                     suggestion_or_choices(&hint).text);
}
