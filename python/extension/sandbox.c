#include "native.h"

#include "api/sandbox.h"
#include "box/zones/access.h"

#define SANDBOX_CAPSULE "vetbox.sandbox"

static void free_sandbox(void *zones)
{
    vetbox_sandbox_free(zones);
}

PyObject *sandbox_object(vetbox_sandbox *zones, const vetbox_error *error)
{
    return zones ? capsule_new(SANDBOX_CAPSULE, zones, free_sandbox, NULL)
                 : raise_message("ConfigError", error->message);
}

PyObject *check_config(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *path;
    vetbox_error error;
    if (!PyArg_ParseTuple(arguments, "y", &path))
        return NULL;
    vetbox_sandbox *zones = vetbox_sandbox_load(path, &error);
    if (!zones)
        return raise_message("ConfigError", error.message);
    vetbox_sandbox_free(zones);
    return Py_NewRef(Py_None);
}

PyObject *load_sandbox(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *settings;
    vetbox_error error;
    if (!PyArg_ParseTuple(arguments, "s", &settings))
        return NULL;
    return sandbox_object(sandbox_from_json(settings, &error), &error);
}

static int as_sandbox(PyObject *capsule, void *zones)
{
    return (*(void **)zones = PyCapsule_GetPointer(capsule, SANDBOX_CAPSULE)) != NULL;
}

PyObject *get_territory(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const vetbox_sandbox *handle;
    const char *name;
    fault ignored;
    if (!PyArg_ParseTuple(arguments, "O&s", as_sandbox, &handle, &name))
        return NULL;
    const agent_settings *agent = sandbox_find_agent(&handle->zones, name, &ignored);
    return agent ? PyUnicode_DecodeFSDefault(agent->territory) : Py_NewRef(Py_None);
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
                         text_object(span_of(answer.reason)), zone_name((zone)answer.zone));
}

PyObject *is_beyond_agents(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const vetbox_sandbox *handle;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "O&y", as_sandbox, &handle, &path))
        return NULL;
    return PyBool_FromLong(sandbox_is_beyond_agents(&handle->zones, path));
}
