/* Calls checks and auditors that are written in Python. vetbox._plugins has wrapped each, so that
 * it answers in a fixed shape whatever the user's code does. */
#include "native.h"

static void release_copies(void *made)
{
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF((PyObject *)made);
    PyGILState_Release(state);
}

/* Each value is converted once for the whole evaluation. Absent parameters are an empty table. */
static PyObject *copy_of(const vetbox_value *node, vetbox_call *call)
{
    if (!vetbox_call_get_memo(call))
        vetbox_call_set_memo(call, PyDict_New(), release_copies);
    PyObject *made = vetbox_call_get_memo(call);
    if (!made)
        return NULL;
    return node ? object_of_value(node, made) : PyDict_New();
}

/* Clears the exception, and returns a message for it. It can only be Ctrl-C, which is raised again
 * once C has returned, or a failed conversion. */
static const char *take_exception(void)
{
    bool is_interrupt = PyErr_ExceptionMatches(PyExc_KeyboardInterrupt);
    PyErr_Clear();
    if (is_interrupt)
        PyErr_SetInterrupt();
    return is_interrupt ? "the plugin was interrupted"
                        : "the values could not be passed to or from the plugin";
}

/* A converter for PyArg_ParseTuple(), from bytes to a vetbox_text. */
static int as_text(PyObject *object, void *text)
{
    char *bytes;
    Py_ssize_t length;
    if (PyBytes_AsStringAndSize(object, &bytes, &length) != 0)
        return 0;
    *(vetbox_text *)text = (vetbox_text){bytes, (size_t)length};
    return 1;
}

static vetbox_outcome call_check(const vetbox_value *node, const vetbox_value *params,
                                 const vetbox_value *root, vetbox_call *call, PyObject *function)
{
    SCOPED_OBJECT document = copy_of(root, call);
    SCOPED_OBJECT subject = document ? copy_of(node, call) : NULL;
    SCOPED_OBJECT given = subject ? copy_of(params, call) : NULL;
    SCOPED_OBJECT answer =
        given ? PyObject_CallFunctionObjArgs(function, subject, given, document, NULL) : NULL;
    int outcome;
    vetbox_text message;
    if (!answer || !PyArg_ParseTuple(answer, "iO&", &outcome, as_text, &message)) {
        vetbox_call_give_up(call);
        vetbox_call_set_message(call, take_exception());
        return VETBOX_OUTCOME_ERROR;
    }
    vetbox_call_set_sized_message(call, message);
    return (vetbox_outcome)outcome;
}

static vetbox_outcome run_check(const vetbox_value *node, const vetbox_value *params,
                                const vetbox_value *root, vetbox_call *call, void *function)
{
    PyGILState_STATE state = PyGILState_Ensure();
    vetbox_outcome outcome = call_check(node, params, root, call, function);
    PyGILState_Release(state);
    return outcome;
}

static bool add_finding(vetbox_call *call, PyObject *fields)
{
    int outcome;
    int severity;
    vetbox_text rule_id;
    vetbox_text path;
    vetbox_text message;
    if (!PyArg_ParseTuple(fields, "iiO&O&O&", &outcome, &severity, as_text, &rule_id, as_text,
                          &path, as_text, &message))
        return false;
    vetbox_call_add_sized_finding(call, rule_id, (vetbox_severity)severity, (vetbox_outcome)outcome,
                                  path, message);
    return true;
}

static bool call_auditor(const vetbox_value *root, const vetbox_value *params, vetbox_call *call,
                         PyObject *function)
{
    SCOPED_OBJECT document = copy_of(root, call);
    SCOPED_OBJECT given = document ? copy_of(params, call) : NULL;
    SCOPED_OBJECT answer =
        given ? PyObject_CallFunctionObjArgs(function, document, given, NULL) : NULL;
    bool ok = answer && PyList_Check(answer);
    for (Py_ssize_t i = 0; ok && i < PyList_Size(answer); i++)
        ok = add_finding(call, PyList_GetItem(answer, i));
    if (!ok)
        vetbox_call_set_message(call, take_exception());
    return ok;
}

static bool run_auditor(const vetbox_value *root, const vetbox_value *params, vetbox_call *call,
                        void *function)
{
    PyGILState_STATE state = PyGILState_Ensure();
    bool ok = call_auditor(root, params, call, function);
    PyGILState_Release(state);
    return ok;
}

/* Functions are borrowed from the tuples, which the capsule keeps alive. */
static bool add_check(vetbox_registry *known, PyObject *fields, vetbox_error *error)
{
    const char *name;
    PyObject *function;
    return PyArg_ParseTuple(fields, "sO", &name, &function) &&
           vetbox_registry_add_check(known, name, run_check, function, error);
}

static bool add_auditor(vetbox_registry *known, PyObject *fields, vetbox_error *error)
{
    const char *name;
    const char *domain;
    PyObject *function;
    return PyArg_ParseTuple(fields, "ssO", &name, &domain, &function) &&
           vetbox_registry_add_auditor(known, name, domain, run_auditor, function, error);
}

static bool add_plugin(vetbox_registry *known, PyObject *fields, vetbox_error *error)
{
    const char *name;
    const char *sha256;
    int is_traced;
    return PyArg_ParseTuple(fields, "szp", &name, &sha256, &is_traced) &&
           vetbox_registry_declare_plugin(known, name, sha256, is_traced, error);
}

static bool add_each(vetbox_registry *known, PyObject *all,
                     bool (*add)(vetbox_registry *, PyObject *, vetbox_error *))
{
    vetbox_error error;
    for (Py_ssize_t i = 0; i < PyTuple_Size(all); i++)
        if (!add(known, PyTuple_GetItem(all, i), &error))
            return !PyErr_Occurred() && raise_error("PolicyError", &error);
    return true;
}

static void free_registry(void *known)
{
    vetbox_registry_free(known);
}

PyObject *make_registry(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *checks;
    PyObject *auditors;
    PyObject *plugins;
    if (!PyArg_ParseTuple(arguments, "O!O!O!", &PyTuple_Type, &checks, &PyTuple_Type, &auditors,
                          &PyTuple_Type, &plugins))
        return NULL;
    vetbox_registry *known = vetbox_registry_new();
    SCOPED_OBJECT capsule =
        known ? capsule_new(REGISTRY_CAPSULE, known, free_registry, arguments) : PyErr_NoMemory();
    bool ok = capsule && add_each(known, plugins, add_plugin) &&
              add_each(known, checks, add_check) && add_each(known, auditors, add_auditor);
    return ok ? Py_NewRef(capsule) : NULL;
}
