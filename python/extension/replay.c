/* Replaying a trace. The result is the JSON report, which the package reads. */
#include "native.h"

/* The pins that take a value, in the order of the arguments. */
static const vetbox_pin_kind pin_kinds[] = {
    VETBOX_PIN_POLICY, VETBOX_PIN_DOCUMENT, VETBOX_PIN_BASELINE, VETBOX_PIN_SIGNERS,
    VETBOX_PIN_AS_OF,  VETBOX_PIN_HASH,     VETBOX_PIN_FORMAT,   VETBOX_PIN_BASELINE_PROJECT,
    VETBOX_PIN_COMMIT,
};

enum { PIN_COUNT = sizeof pin_kinds / sizeof *pin_kinds };

PyObject *replay(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    vetbox_input trace = {0};
    PyObject *plugins;
    const char *values[PIN_COUNT];
    int require_pass;
    PyObject *references;
    if (!PyArg_ParseTuple(arguments, "yOO&O&O&O&zzzzzpO!", &trace.name, &plugins, path_or_none,
                          &values[0], path_or_none, &values[1], path_or_none, &values[2],
                          path_or_none, &values[3], &values[4], &values[5], &values[6], &values[7],
                          &values[8], &require_pass, &PyTuple_Type, &references))
        return NULL;
    const vetbox_registry *known = PyCapsule_GetPointer(plugins, REGISTRY_CAPSULE);
    if (!known)
        return NULL;
    vetbox_pin pins[PIN_COUNT + VETBOX_LIMIT_REFERENCES + 2] = {0};
    size_t count = 0;
    for (size_t i = 0; i < PIN_COUNT; i++)
        if (values[i])
            pins[count++] = (vetbox_pin){pin_kinds[i], values[i]};
    for (Py_ssize_t i = 0; i < PyTuple_Size(references); i++) {
        const char *pinned =
            i < VETBOX_LIMIT_REFERENCES ? PyBytes_AsString(PyTuple_GetItem(references, i)) : NULL;
        if (!pinned)
            return PyErr_Format(PyExc_ValueError, "there are too many references");
        pins[count++] = (vetbox_pin){VETBOX_PIN_REFERENCE, pinned};
    }
    if (require_pass)
        pins[count].kind = VETBOX_PIN_PASS;
    vetbox_error error;
    PyThreadState *thread = PyEval_SaveThread();
    vetbox_replay *replayed = vetbox_input_replay(&trace, pins, NULL, "json", known, &error);
    PyEval_RestoreThread(thread);
    PyObject *result = replayed ? PyBytes_FromString(vetbox_replay_get_report(replayed))
                                : raise_error("TraceError", &error);
    vetbox_replay_free(replayed);
    return result;
}
