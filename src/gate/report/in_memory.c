#include "gate/report/in_memory.h"

void memory_report_begin(memory_report *self, const report_format *format, const policy *rules,
                         const input *document)
{
    *self = (memory_report){.text.descriptor = OUTPUT_IN_MEMORY};
    report_start(&self->shown, format, (report_style){.is_batch = true}, &self->text,
                 &self->complaints);
    report_begin(&self->shown, rules, document);
}

buffer memory_report_end(memory_report *self, verdict result, finding_counts counts)
{
    report_end(&self->shown, &(run_summary){.result = result, .counts = counts});
    report_free(&self->shown);
    buffer_free(&self->complaints);
    return self->text.pending;
}
