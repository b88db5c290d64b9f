/* A policy is read from disk once, with the files that it names. From then on it is compiled from
 * those bytes, whenever plugins change and wherever it is unpickled. */
#include "native.h"

static PyObject *list_inputs(const vetbox_policy *policy)
{
    SCOPED_OBJECT files = PyList_New(0);
    bool ok = files;
    vetbox_input file;
    for (size_t i = 0; ok && (file = vetbox_policy_get_input(policy, i)).name; i++) {
        SCOPED_OBJECT pair = Py_BuildValue("yy#", file.name, file.bytes, (Py_ssize_t)file.length);
        ok = pair && PyList_Append(files, pair) == 0;
    }
    return ok ? Py_NewRef(files) : NULL;
}

static PyObject *describe(const vetbox_policy *policy)
{
    vetbox_bytes json;
    vetbox_error error;
    if (!vetbox_policy_describe(policy, &json, &error))
        return raise_error("PolicyError", &error);
    SCOPED_OBJECT description = bytes_object(&json);
    return description ? Py_BuildValue("NO", list_inputs(policy), description) : NULL;
}

PyObject *load_policy(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *path;
    const char *text = NULL;
    Py_ssize_t length = 0;
    if (!PyArg_ParseTuple(arguments, "y|y#", &path, &text, &length))
        return NULL;
    vetbox_registry *known = vetbox_registry_new();
    if (!known)
        return PyErr_NoMemory();
    vetbox_registry_await_plugins(known);
    vetbox_error error;
    vetbox_policy *policy = text ? vetbox_policy_parse(path, text, (size_t)length, known, &error)
                                 : vetbox_policy_load(path, known, &error);
    PyObject *description = policy ? describe(policy) : raise_error("PolicyError", &error);
    vetbox_policy_free(policy);
    vetbox_registry_free(known);
    return description;
}

/* Turns a tuple of names and contents into a list that borrows from it and ends with {0}. The
 * caller frees the list with PyMem_Free(). */
static vetbox_input *inputs_of(PyObject *pairs)
{
    Py_ssize_t count = PyTuple_Size(pairs);
    vetbox_input *inputs = PyMem_Calloc((size_t)count + 1, sizeof *inputs);
    if (!inputs)
        return (vetbox_input *)PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count; i++)
        if (!as_input(PyTuple_GetItem(pairs, i), &inputs[i])) {
            PyMem_Free(inputs);
            return NULL;
        }
    return inputs;
}

static void free_policy(void *policy)
{
    vetbox_policy_free(policy);
}

PyObject *compile_policy(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    vetbox_input source;
    PyObject *pairs;
    PyObject *plugins;
    if (!PyArg_ParseTuple(arguments, "O&O!O", as_input, &source, &PyTuple_Type, &pairs, &plugins))
        return NULL;
    const vetbox_registry *known = PyCapsule_GetPointer(plugins, REGISTRY_CAPSULE);
    vetbox_input *files = known ? inputs_of(pairs) : NULL;
    if (!files)
        return NULL;
    vetbox_error error;
    vetbox_policy *policy = vetbox_policy_assemble(&source, files, known, &error);
    PyMem_Free(files);
    return policy ? capsule_new(POLICY_CAPSULE, policy, free_policy, plugins)
                  : raise_error("PolicyError", &error);
}

PyObject *spell_policy(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *json;
    Py_ssize_t length;
    if (!PyArg_ParseTuple(arguments, "y#", &json, &length))
        return NULL;
    vetbox_bytes toml;
    vetbox_error error;
    return vetbox_policy_spell(json, (size_t)length, &toml, &error)
               ? bytes_object(&toml)
               : raise_error("PolicyError", &error);
}

PyObject *brief(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *capsule;
    const char *format;
    const vetbox_policy *policy = PyArg_ParseTuple(arguments, "Os", &capsule, &format)
                                      ? PyCapsule_GetPointer(capsule, POLICY_CAPSULE)
                                      : NULL;
    if (!policy)
        return NULL;
    vetbox_bytes text;
    vetbox_error error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = vetbox_policy_brief(policy, format, &text, &error);
    PyEval_RestoreThread(thread);
    return ok ? bytes_object(&text) : raise_error("PolicyError", &error);
}
