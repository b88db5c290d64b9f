/* Judging a document. A report keeps its bytes and as little else as it can, and the library judges
 * them again for whatever is asked later. So a caller who wants the verdict pays for no finding. */
#include "native.h"

#define REPORT_CAPSULE "vetbox.report"

static void free_report(void *report)
{
    vetbox_report_free(report);
}

static int as_report(PyObject *capsule, void *report)
{
    return (*(void **)report = PyCapsule_GetPointer(capsule, REPORT_CAPSULE)) != NULL;
}

static PyObject *describe_result(vetbox_verdict verdict, vetbox_counts counts)
{
    static const char *const names[] = {[VETBOX_VERDICT_ERROR] = "error",
                                        [VETBOX_VERDICT_FAIL] = "fail",
                                        [VETBOX_VERDICT_PASS] = "pass"};
    return Py_BuildValue("s{snsnsnsn}", names[verdict], "checked", (Py_ssize_t)counts.checked,
                         "failed", (Py_ssize_t)counts.failed, "warned", (Py_ssize_t)counts.warned,
                         "waived", (Py_ssize_t)counts.waived);
}

void close_up(vetbox_option *options)
{
    vetbox_option *kept = options;
    for (; options->kind; options++)
        if (options->value)
            *kept++ = *options;
    *kept = (vetbox_option){0};
}

/* The library's limit on columns is far below MOST_COLUMNS, so a longer list is refused there, and
 * none is dropped in silence. */
enum { FIXED_OPTIONS = 8, MOST_COLUMNS = 64 };

/* What both validate() and probe() take. */
typedef struct {
    PyObject *capsule;
    const vetbox_policy *policy;
    vetbox_input document, given_baseline;
    const vetbox_input *baseline;
    vetbox_reference references[VETBOX_LIMIT_REFERENCES + 1];
    vetbox_option options[FIXED_OPTIONS + MOST_COLUMNS + 1];
} submission;

/* A converter from a tuple of FIELD=HEADING to options, in a zeroed list. */
static int as_columns(PyObject *texts, void *list)
{
    vetbox_option *options = list;
    Py_ssize_t count = PyTuple_Size(texts);
    for (Py_ssize_t i = 0; !PyErr_Occurred() && i < count && i < MOST_COLUMNS; i++) {
        options[i].kind = VETBOX_OPTION_COLUMN;
        PyArg_Parse(PyTuple_GetItem(texts, i), "s", &options[i].value);
    }
    return !PyErr_Occurred();
}

/* A converter from a tuple of names and sources to a zeroed list of references. */
static int as_references(PyObject *pairs, void *list)
{
    vetbox_reference *references = list;
    Py_ssize_t count = PyTuple_Size(pairs);
    if (count > VETBOX_LIMIT_REFERENCES)
        PyErr_Format(PyExc_ValueError, "there are more references than the limit of %d",
                     VETBOX_LIMIT_REFERENCES);
    for (Py_ssize_t i = 0; !PyErr_Occurred() && i < count; i++)
        PyArg_ParseTuple(PyTuple_GetItem(pairs, i), "sO&", &references[i].name, as_input,
                         &references[i].file);
    return !PyErr_Occurred();
}

/* Parses the arguments of validate() or probe(). They differ only in their first option, whose kind
 * is `first`. */
static bool read_submission(PyObject *arguments, vetbox_option_kind first, submission *work)
{
    *work = (submission){.options = {{.kind = first},
                                     {.kind = VETBOX_OPTION_POSITIONS},
                                     {.kind = VETBOX_OPTION_FORMAT},
                                     {.kind = VETBOX_OPTION_ENCODING},
                                     {.kind = VETBOX_OPTION_PROJECT},
                                     {.kind = VETBOX_OPTION_AS_OF},
                                     {.kind = VETBOX_OPTION_BASELINE_PROJECT},
                                     {.kind = VETBOX_OPTION_SHEET}}};
    vetbox_option *options = work->options;
    if (!PyArg_ParseTuple(arguments, "OO&O&O&zzzzzzzzO&", &work->capsule, as_input, &work->document,
                          as_input, &work->given_baseline, as_references, work->references,
                          &options[0].value, &options[1].value, &options[2].value,
                          &options[3].value, &options[4].value, &options[5].value,
                          &options[6].value, &options[7].value, as_columns,
                          &options[FIXED_OPTIONS]))
        return false;
    close_up(options);
    work->baseline = work->given_baseline.name ? &work->given_baseline : NULL;
    work->policy = PyCapsule_GetPointer(work->capsule, POLICY_CAPSULE);
    return work->policy != NULL;
}

PyObject *validate(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    submission work;
    if (!read_submission(arguments, VETBOX_OPTION_KEEP, &work))
        return NULL;
    vetbox_error error;
    PyThreadState *thread = PyEval_SaveThread();
    vetbox_report *report = vetbox_input_validate_with(work.policy, &work.document, work.baseline,
                                                       work.references, work.options, &error);
    PyEval_RestoreThread(thread);
    if (!report)
        return raise_error(NULL, &error);
    SCOPED_OBJECT kept = capsule_new(REPORT_CAPSULE, report, free_report, work.capsule);
    return kept ? Py_BuildValue("ON", kept,
                                describe_result(vetbox_report_get_verdict(report),
                                                vetbox_report_get_counts(report)))
                : NULL;
}

PyObject *probe(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    submission work;
    if (!read_submission(arguments, VETBOX_OPTION_DAMAGE, &work))
        return NULL;
    vetbox_probe found;
    vetbox_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = vetbox_input_probe_with(work.policy, &work.document, work.baseline, work.references,
                                      work.options, &found, &error);
    PyEval_RestoreThread(thread);
    return ok ? text_and_json(&found.text, &found.json) : raise_error("EngineError", &error);
}

PyObject *text_and_json(vetbox_bytes *text, vetbox_bytes *json)
{
    PyObject *reports = Py_BuildValue("y#y#", text->bytes, (Py_ssize_t)text->length, json->bytes,
                                      (Py_ssize_t)json->length);
    vetbox_bytes_free(text);
    vetbox_bytes_free(json);
    return reports;
}

PyObject *render(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const vetbox_report *report;
    const char *format;
    if (!PyArg_ParseTuple(arguments, "O&s", as_report, &report, &format))
        return NULL;
    vetbox_bytes rendered;
    vetbox_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = vetbox_report_render(report, format, &rendered, &error);
    PyEval_RestoreThread(thread);
    return ok ? bytes_object(&rendered) : raise_error(NULL, &error);
}

PyObject *decide(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *gate;
    PyObject *faults;
    Py_ssize_t passes;
    if (!PyArg_ParseTuple(arguments, "zO!n", &gate, &PyList_Type, &faults, &passes))
        return NULL;
    vetbox_counts counts = {.checked = (size_t)passes};
    for (Py_ssize_t i = 0; i < PyList_Size(faults); i++) {
        int outcome;
        int severity;
        const char *status;
        if (!PyArg_ParseTuple(PyList_GetItem(faults, i), "iiz", &outcome, &severity, &status))
            return NULL;
        vetbox_counts_add(&counts, (vetbox_outcome)outcome, (vetbox_severity)severity, status);
    }
    return describe_result(vetbox_counts_decide(counts, gate), counts);
}

PyObject *write_trace(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const vetbox_report *report;
    const char *path;
    int is_folder;
    if (!PyArg_ParseTuple(arguments, "O&yp", as_report, &report, &path, &is_folder))
        return NULL;
    vetbox_hash hash;
    vetbox_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = (is_folder ? vetbox_report_store_trace : vetbox_report_write_trace)(report, path,
                                                                                  &hash, &error);
    PyEval_RestoreThread(thread);
    return ok ? PyUnicode_FromString(hash.hex) : raise_error("TraceError", &error);
}
