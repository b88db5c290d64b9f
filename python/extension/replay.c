#include "native.h"

#include "base/memory.h"
#include "gate/replay/replay.h"
#include "gate/validate/today.h"

static PyObject *list_problems(const divergences *found)
{
    SCOPED_OBJECT problems = PyList_New(0);
    bool ok = problems;
    for (size_t i = 0; ok && i < divergences_shown(found); i++) {
        SCOPED_OBJECT text = text_object(span_of(found->shown[i].message));
        ok = text && PyList_Append(problems, text) == 0;
    }
    return ok ? Py_NewRef(problems) : NULL;
}

static PyObject *describe(const replay_result *replayed)
{
    return Py_BuildValue(
        "NNzNNz", PyBool_FromLong(replay_is_chain_intact(replayed)),
        PyBool_FromLong(replay_do_results_match(replayed)),
        replayed->was_evaluated ? verdict_name(replayed->result) : NULL,
        list_problems(&replayed->found),
        PyBool_FromLong(replay_is_sound(replayed) && replayed->messages_verified),
        replay_is_sound(replayed) && replayed->signer.text[0] ? replayed->signer.text : NULL);
}

PyObject *replay(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *path;
    PyObject *plugins;
    const char *as_of;
    int require_pass;
    replay_pins pins = {.environment = environ};
    if (!PyArg_ParseTuple(arguments, "yOO&O&O&O&zzp", &path, &plugins, path_or_none, &pins.policy,
                          path_or_none, &pins.document, path_or_none, &pins.baseline, path_or_none,
                          &pins.signers, &as_of, &pins.last_hash, &require_pass))
        return NULL;
    pins.require_pass = require_pass;
    const registry *known = PyCapsule_GetPointer(plugins, REGISTRY_CAPSULE);
    replay_result *replayed = known ? memory_alloc(sizeof *replayed) : NULL;
    if (!replayed)
        return known ? PyErr_NoMemory() : NULL;
    const char *culprit = NULL;
    fault error;
    PyThreadState *thread = PyEval_SaveThread();
    bool ok = (!as_of || moment_read_as_of("as_of", as_of, &pins.as_of, &error)) &&
              replay_trace(path, pins, known, replayed, &culprit, &error);
    PyEval_RestoreThread(thread);
    PyObject *result = ok ? describe(replayed) : raise_fault("TraceError", culprit, &error);
    memory_free(replayed);
    return result;
}
