/* Recomputing a schedule, comparing two, and filling in a draft. */
#include "native.h"

static PyObject *render_comparison(const vetbox_policy *policy, const vetbox_input *earlier,
                                   const vetbox_input *later, const vetbox_option *options,
                                   const char *format)
{
    vetbox_bytes rendered;
    vetbox_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok =
        vetbox_input_render_comparison(policy, earlier, later, options, format, &rendered, &error);
    PyEval_RestoreThread(thread);
    return ok ? bytes_object(&rendered) : raise_error("EngineError", &error);
}

PyObject *review(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule;
    vetbox_input earlier;
    vetbox_input later;
    const char *rendered_as = NULL;
    vetbox_option options[] = {{.kind = VETBOX_OPTION_FORMAT},
                               {.kind = VETBOX_OPTION_ENCODING},
                               {.kind = VETBOX_OPTION_PROJECT},
                               {.kind = VETBOX_OPTION_BASELINE_PROJECT},
                               {0}};
    if (!PyArg_ParseTuple(arguments, "OO&O&zzzz|s", &capsule, as_input, &earlier, as_input, &later,
                          &options[0].value, &options[1].value, &options[2].value,
                          &options[3].value, &rendered_as))
        return NULL;
    close_up(options);
    const vetbox_policy *policy =
        capsule == Py_None ? NULL : PyCapsule_GetPointer(capsule, POLICY_CAPSULE);
    if (PyErr_Occurred())
        return NULL;
    if (rendered_as)
        return render_comparison(policy, &earlier, &later, options, rendered_as);
    vetbox_review found;
    vetbox_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = earlier.name ? vetbox_input_compare(policy, &earlier, &later, options, &found, &error)
                           : vetbox_input_schedule(&later, options, &found, &error);
    PyEval_RestoreThread(thread);
    return ok ? text_and_json(&found.text, &found.json) : raise_error("EngineError", &error);
}

PyObject *fill(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule;
    vetbox_input draft;
    const vetbox_policy *contract = PyArg_ParseTuple(arguments, "OO&", &capsule, as_input, &draft)
                                        ? PyCapsule_GetPointer(capsule, POLICY_CAPSULE)
                                        : NULL;
    if (!contract)
        return NULL;
    vetbox_bytes filled;
    vetbox_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = vetbox_input_fill(contract, &draft, NULL, &filled, &error);
    PyEval_RestoreThread(thread);
    return ok ? bytes_object(&filled) : raise_error("EngineError", &error);
}
