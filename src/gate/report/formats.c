#include "gate/report/formats.h"

#include "base/pieces.h"
#include "gate/report/feedback.h"

static const struct {
    const char *name;
    const report_format *format;
} formats[] = {
    {"text", &text_report_format},           {"json", &json_report_format},
    {"feedback", &feedback_report_format},   {"sarif", &sarif_report_format},
    {"junit", &junit_report_format},         {"github", &github_report_format},
    {"html", &html_report_format},           {"csv", &csv_report_format},
    {"portfolio", &portfolio_report_format}, {0},
};

const char *format_name_at(size_t index)
{
    return formats[index].name;
}

const report_format *format_at(size_t index)
{
    return formats[index].format;
}

bool format_could_start(span text)
{
    static const struct {
        const char *start, *later;
    } marks[] = {
        {"{\"document\": ", ",\"gate\": "},
        {"{\"$schema\":\"https://docs.oasis-open.org/sarif/", "\"columnKind\""},
        {"<?xml ", "\n<testsuites name=\"vetbox\">"},
        {"\xef\xbb\xbf\"Document\",\"Row\",", "\"What the rule asks\""},
        {"\xef\xbb\xbf\"Document\",\"Project\",", "\"Verdict\""},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_starts_with(text, span_of(marks[i].start)) &&
            span_holds(text, span_of(marks[i].later)))
            return true;
    return false;
}
