#include "gate/report/formats.h"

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
