/* Loading the zones, and asking about them. Commands run in another process: see cli/session.h. */
#include "native.h"

#define SANDBOX_CAPSULE "vetbox.sandbox"

static const char *const zone_names[] = {[VETBOX_ZONE_SYSTEM] = "system",
                                         [VETBOX_ZONE_PROJECT] = "project",
                                         [VETBOX_ZONE_FRAMEWORK] = "framework"};

static void free_sandbox(void *zones)
{
    vetbox_sandbox_free(zones);
}

PyObject *sandbox_object(vetbox_sandbox *zones, const vetbox_error *error)
{
    return zones ? capsule_new(SANDBOX_CAPSULE, zones, free_sandbox, NULL)
                 : raise_error("ConfigError", error);
}

PyObject *check_config(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *path;
    vetbox_error error;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return NULL;
    vetbox_sandbox *zones = vetbox_sandbox_load(path, &error);
    if (!zones)
        return raise_error("ConfigError", &error);
    vetbox_sandbox_free(zones);
    return Py_NewRef(Py_None);
}

PyObject *load_sandbox(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *settings;
    vetbox_error error;
    if (!PyArg_ParseTuple(arguments, "s", &settings))
        return NULL;
    return sandbox_object(vetbox_sandbox_parse(settings, &error), &error);
}

static int as_sandbox(PyObject *capsule, void *zones)
{
    return (*(void **)zones = PyCapsule_GetPointer(capsule, SANDBOX_CAPSULE)) != NULL;
}

PyObject *get_territory(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const vetbox_sandbox *handle;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&s", as_sandbox, &handle, &name))
        return NULL;
    const char *territory = vetbox_sandbox_get_territory(handle, name);
    return territory ? PyUnicode_DecodeFSDefault(territory) : Py_NewRef(Py_None);
}

static vetbox_access access_named(const char *mode)
{
    if (strcmp(mode, "read") == 0)
        return VETBOX_ACCESS_READ;
    return strcmp(mode, "write") == 0 ? VETBOX_ACCESS_WRITE : (vetbox_access)0;
}

PyObject *check_access(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const vetbox_sandbox *handle;
    const char *agent;
    const char *subject;
    Py_ssize_t length;
    const char *mode = NULL;
    if (!PyArg_ParseTuple(arguments, "O&sy#|s", as_sandbox, &handle, &agent, &subject, &length,
                          &mode))
        return NULL;
    vetbox_decision answer = {.reason = "Cannot decide: it holds a NUL"};
    bool is_whole = strlen(subject) == (size_t)length;
    PyThreadState *thread = PyEval_SaveThread();
    if (is_whole && !mode)
        vetbox_sandbox_check_command(handle, agent, subject, &answer);
    else if (is_whole)
        vetbox_sandbox_check_path(handle, agent, subject, access_named(mode), &answer);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("NNs", PyBool_FromLong(answer.allowed),
                         text_object(answer.reason, strlen(answer.reason)),
                         zone_names[answer.zone]);
}

PyObject *is_beyond_agents(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const vetbox_sandbox *handle;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "O&y", as_sandbox, &handle, &path))
        return NULL;
    return PyBool_FromLong(vetbox_sandbox_is_beyond_agents(handle, path));
}
