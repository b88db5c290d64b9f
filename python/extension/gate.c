/* Judging a document. Only its bytes are kept, and it is judged again for whatever is asked later,
 * so a caller who wants the verdict alone pays for no finding. */
#include "native.h"

#include "api/submission.h"
#include "base/memory.h"
#include "gate/report/feedback.h"
#include "gate/report/in_memory.h"

#define CASE_CAPSULE "vetbox.case"

typedef struct {
    const loaded_policy *loaded;
    kept_submission given;
    bool has_positions;
} open_case;

static void free_case(void *pointer)
{
    submission_free(&((open_case *)pointer)->given);
    memory_free(pointer);
}

/* With no bytes, the file is read. */
typedef struct {
    const char *path, *bytes;
    Py_ssize_t length;
} source;

static input read_source(input_role role, source from)
{
    if (!from.bytes)
        return input_from_file(role, from.path);
    return input_from_bytes(role, span_of(from.path), (span){from.bytes, (size_t)from.length});
}

static bool start_case(open_case *self, source document, source baseline, vetbox_option *options,
                       size_t count, fault *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (options[i].value)
            options[kept++] = options[i];
    options[kept] = (vetbox_option){0};
    kept_submission *given = &self->given;
    if (!submission_start(given, read_source(ROLE_DOCUMENT, document), options, error))
        return false;
    if (baseline.path) {
        submission_set_baseline(given, read_source(ROLE_BASELINE, baseline));
        input_apply_flags_to_baseline(&given->baseline, given->flags);
    }
    given->work.as_of = loaded_policy_settle_date(self->loaded, given->work.as_of);
    return true;
}

PyObject *submit(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *rules;
    int has_positions;
    source document;
    source baseline;
    vetbox_option options[] = {{.kind = VETBOX_OPTION_FORMAT},
                               {.kind = VETBOX_OPTION_ENCODING},
                               {.kind = VETBOX_OPTION_PROJECT},
                               {.kind = VETBOX_OPTION_AS_OF},
                               {0}};
    if (!PyArg_ParseTuple(arguments, "Op(O&z#)(O&z#)zzzz", &rules, &has_positions, path_or_none,
                          &document.path, &document.bytes, &document.length, path_or_none,
                          &baseline.path, &baseline.bytes, &baseline.length, &options[0].value,
                          &options[1].value, &options[2].value, &options[3].value))
        return NULL;
    const loaded_policy *loaded = PyCapsule_GetPointer(rules, POLICY_CAPSULE);
    open_case *self = loaded ? memory_alloc(sizeof *self) : NULL;
    if (!self)
        return loaded ? PyErr_NoMemory() : NULL;
    *self = (open_case){.loaded = loaded, .has_positions = has_positions};
    fault error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = start_case(self, document, baseline, options, COUNT_OF(options), &error);
    PyEval_RestoreThread(thread);
    if (ok)
        return capsule_new(CASE_CAPSULE, self, free_case, rules);
    free_case(self);
    return PyErr_Format(PyExc_ValueError, "%s", error.message);
}

/* A Python value has no lines that its owner could look up. */
typedef struct {
    finding_sink sink;
    finding_sink *next;
} position_dropper;

static void drop_position(finding_sink *sink, const finding *item)
{
    finding_sink *next = ((position_dropper *)sink)->next;
    finding bare = *item;
    bare.at = (position){0};
    next->take(next, &bare);
}

static buffer evaluate(const open_case *self, const report_format *format, validation *done)
{
    submission work = self->given.work;
    if (!format) {
        validate_document(self->loaded, work, NULL, (trace_destination){0}, done);
        return (buffer){0};
    }
    memory_report text;
    memory_report_begin(&text, format, &self->loaded->rules, work.document);
    finding_sink *sink = &text.shown.sink;
    position_dropper dropper = {{.take = drop_position, .wants_passes = sink->wants_passes}, sink};
    validate_document(self->loaded, work, self->has_positions ? sink : &dropper.sink,
                      (trace_destination){0}, done);
    return memory_report_end(&text, done->result, done->counts);
}

PyObject *judge(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "Oz", &capsule, &name))
        return NULL;
    const open_case *self = PyCapsule_GetPointer(capsule, CASE_CAPSULE);
    if (!self)
        return NULL;
    const report_format *format = NULL;
    if (name)
        format = strcmp(name, "json") == 0 ? &json_report_format : &feedback_report_format;
    validation done;
    PyThreadState *thread = PyEval_SaveThread();
    buffer text = evaluate(self, format, &done);
    PyEval_RestoreThread(thread);
    validation_free(&done);
    finding_counts counts = done.counts;
    PyObject *tally = Py_BuildValue("{sKsKsK}", "checked", (unsigned long long)counts.checked,
                                    "failed", (unsigned long long)counts.failed, "warned",
                                    (unsigned long long)counts.warned);
    SCOPED_OBJECT waived = PyLong_FromSize_t(counts.waived);
    if (tally && waived && self->loaded->rules.waiver_count)
        PyDict_SetItemString(tally, "waived", waived);
    return Py_BuildValue("sNN", verdict_name(done.result), tally, bytes_object(&text));
}

PyObject *write_trace(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule;
    trace_destination where = {0};
    const char *name;
    if (!PyArg_ParseTuple(arguments, "OsO&O&", &capsule, &name, path_or_none, &where.file,
                          path_or_none, &where.folder))
        return NULL;
    const open_case *self = PyCapsule_GetPointer(capsule, CASE_CAPSULE);
    if (!self)
        return NULL;
    verdict expected = VERDICT_PASS;
    while (expected != VERDICT_ERROR && strcmp(name, verdict_name(expected)) != 0)
        expected--;
    digest hash;
    fault error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = submission_write_trace(&self->given, self->loaded, expected, where, &hash, &error);
    PyEval_RestoreThread(thread);
    return ok ? PyUnicode_FromString(hash.hex) : raise_fault("TraceError", NULL, &error);
}
