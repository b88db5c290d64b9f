/* The module's table of functions, and the two that serve the command line. */
#include "native.h"

/* Turns a tuple of bytes into words that end with NULL and borrow from it. The caller frees the
 * list with PyMem_Free(). */
static char **line_of(PyObject *words)
{
    Py_ssize_t count = PyTuple_Size(words);
    char **line = (char **)PyMem_Calloc((size_t)count + 1, sizeof *line);
    if (!line)
        return (char **)PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count; i++)
        if (PyBytes_AsStringAndSize(PyTuple_GetItem(words, i), &line[i], NULL) != 0) {
            PyMem_Free((void *)line);
            return NULL;
        }
    return line;
}

static PyObject *run_command_line(PyObject *Py_UNUSED(module), PyObject *given)
{
    PyObject *words;
    PyObject *plugins;
    int out;
    int err;
    if (!PyArg_ParseTuple(given, "O!Oii", &PyTuple_Type, &words, &plugins, &out, &err))
        return NULL;
    const vetbox_registry *known = PyCapsule_GetPointer(plugins, REGISTRY_CAPSULE);
    char **line = known ? line_of(words) : NULL;
    if (!line)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    int code = vetbox_command_run(line, known, out, err);
    PyEval_RestoreThread(thread);
    PyMem_Free((void *)line);
    return PyLong_FromLong(code);
}

static PyObject *load_ground_of_line(PyObject *Py_UNUSED(module), PyObject *given)
{
    PyObject *words;
    char **line = PyArg_ParseTuple(given, "O!", &PyTuple_Type, &words) ? line_of(words) : NULL;
    if (!line)
        return NULL;
    vetbox_error error;
    vetbox_sandbox *zones = vetbox_command_load_sandbox(line, &error);
    PyMem_Free((void *)line);
    return sandbox_object(zones, &error);
}

#define FUNCTION(name) {#name, name, METH_VARARGS, NULL}

static PyMethodDef functions[] = {
    FUNCTION(make_registry),
    FUNCTION(load_policy),
    FUNCTION(compile_policy),
    FUNCTION(to_json),
    FUNCTION(spell_policy),
    FUNCTION(validate),
    FUNCTION(probe),
    FUNCTION(review),
    FUNCTION(fill),
    FUNCTION(brief),
    FUNCTION(render),
    FUNCTION(decide),
    FUNCTION(write_trace),
    FUNCTION(replay),
    FUNCTION(check_config),
    FUNCTION(load_sandbox),
    FUNCTION(get_territory),
    FUNCTION(check_access),
    FUNCTION(run_command_line),
    FUNCTION(is_beyond_agents),
    FUNCTION(load_ground_of_line),
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "vetbox._native",
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__native(void); /* NOLINT: Python looks for this very name */

PyMODINIT_FUNC PyInit__native(void)
{
    SCOPED_OBJECT module = PyModule_Create(&definition);
    bool ok =
        module && PyModule_AddStringConstant(module, "__version__", vetbox_version_get()) == 0;
    return ok ? Py_NewRef(module) : NULL;
}
