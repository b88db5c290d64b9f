#include "gate/report/in_memory.h"

void memory_report_begin(memory_report *self, const report_format *format, const policy *rules,
                         const input *document)
{
    *self = (memory_report){.text.descriptor = OUTPUT_IN_MEMORY};
    report_start(&self->shown, format, (report_style){.is_batch = format == &json_report_format},
                 &self->text, &self->complaints);
    report_begin(&self->shown, rules, document);
}

buffer memory_report_end(memory_report *self, const run_summary *summary)
{
    report_end(&self->shown, summary);
    report_finish(&self->shown);
    if (self->shown.format == &text_report_format) {
        buffer_add(&self->text.pending, buffer_span(&self->complaints));
        self->text.pending.failed |= self->complaints.failed;
    }
    report_free(&self->shown);
    buffer_free(&self->complaints);
    return self->text.pending;
}
