#include "gate/trace/run_reader.h"

#include "base/text.h"
#include "gate/trace/run_records.h"

bool run_reader_sees(trace_reader *in, const char *type)
{
    return value_is_text(value_get(reader_tree(in), SPAN("type")), type);
}

static bool report_missing(trace_reader *in, const char *what)
{
    return diverge(in->found, DIVERGED_RESULT, in->number + reader_at_end(in),
                   "the run's %s should be recorded here, and is not", what);
}

static bool copy_text(trace_reader *in, const value *text, arena *pool, span *copy)
{
    if (!value_is(text, VALUE_TEXT))
        return true;
    *copy = (span){arena_string(pool, value_span(text)), value_length(text)};
    return copy->bytes || reader_out_of_memory(in);
}

bool run_read_plan(trace_reader *in, arena *pool, recorded_plan *planned)
{
    const value *list = value_get(reader_tree(in), SPAN("outputs"));
    size_t attempts;
    if (!run_reader_sees(in, "plan") || !value_is(list, VALUE_LIST) ||
        value_length(list) > LIMIT_OUTPUTS ||
        !value_to_count(value_get(reader_tree(in), SPAN("attempts")), &attempts))
        return report_missing(in, "plan");
    planned_output *outputs = arena_zeroed(pool, value_length(list), sizeof *outputs);
    if (!outputs)
        return reader_out_of_memory(in);
    *planned = (recorded_plan){outputs, value_length(list), attempts};
    for (size_t i = 0; i < value_length(list); i++) {
        const value *item = value_item(list, i);
        if (!copy_text(in, value_get(item, SPAN("file")), pool, &outputs[i].file) ||
            !copy_text(in, value_get(item, SPAN("release")), pool, &outputs[i].release))
            return false;
        if (!outputs[i].file.bytes)
            return report_missing(in, "plan");
    }
    return true;
}

static bool skip(trace_reader *in, record_watcher watcher, const char *type, size_t *count)
{
    if (!run_reader_sees(in, type))
        return false;
    ++*count;
    watcher.see(watcher.context, reader_tree(in));
    reader_advance(in);
    return true;
}

bool run_skip_commands(trace_reader *in, run_tally *tally, record_watcher watcher)
{
    size_t before = tally->commands;
    size_t others = 0;
    for (;;) {
        while (skip(in, watcher, "plan", &others))
            ;
        if (!skip(in, watcher, "command", &tally->commands))
            return tally->commands > before;
        while (skip(in, watcher, "denial", &tally->denials) ||
               skip(in, watcher, "connection", &tally->connections))
            ;
        if (!skip(in, watcher, "exit", &others))
            report_missing(in, "exit");
    }
}

void run_expect_release(trace_reader *in, const planned_output *passed, const digest *sha256)
{
    buffer ours = {0};
    run_add_release(&ours, passed->file, passed->release, sha256);
    if (ours.failed)
        reader_out_of_memory(in);
    else if (!span_equals(buffer_span(&ours), in->body))
        diverge(in->found, DIVERGED_RESULT, in->number + reader_at_end(in),
                "this is not the release of the bytes of %s that passed",
                text_quote(passed->file).text);
    if (run_reader_sees(in, "release"))
        reader_advance(in);
    buffer_free(&ours);
}
