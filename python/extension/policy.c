/* A policy is read from disk once, with the files that it names. From then on it is compiled from
 * those bytes, whenever plugins change and wherever it is unpickled. */
#include "native.h"

#include "base/memory.h"
#include "gate/policy/builtins.h"

static input input_of(input_role role, const char *path, PyObject *bytes)
{
    return input_from_bytes(role, span_of(path),
                            (span){PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes)});
}

static PyObject *source_of(const input *file)
{
    span bytes = input_bytes(file);
    return Py_BuildValue("yy#", file->path, bytes.bytes, (Py_ssize_t)bytes.length);
}

static PyObject *named_files(const loaded_policy *loaded)
{
    SCOPED_OBJECT files = PyDict_New();
    bool ok = files;
    for (const attachment *file = loaded->files.first; ok && file; file = file->next) {
        SCOPED_OBJECT source = source_of(&file->source);
        ok = source && PyDict_SetItemString(files, file->name, source) == 0;
    }
    return ok ? Py_NewRef(files) : NULL;
}

static PyObject *rule_rows(const policy *rules, PyObject *made)
{
    SCOPED_OBJECT rows = PyList_New(0);
    bool ok = rows;
    for (const policy_rule *rule = rules->rules; ok && rule < rules->rules + rules->rule_count;
         rule++) {
        SCOPED_OBJECT row = Py_BuildValue(
            "NNssN", text_object(rule->id), text_object(rule->description),
            severity_name(rule->severity), rule->check->name, object_of_value(rule->written, made));
        ok = row && PyList_Append(rows, row) == 0;
    }
    return ok ? Py_NewRef(rows) : NULL;
}

static PyObject *describe(const loaded_policy *loaded)
{
    const policy *rules = &loaded->rules;
    SCOPED_OBJECT made = PyDict_New();
    if (!made)
        return NULL;
    return Py_BuildValue("NN(NNNs)NN", source_of(&loaded->source), named_files(loaded),
                         text_object(rules->name), text_object(rules->domain),
                         text_object(rules->version), gate_name(rules->gate),
                         rule_rows(rules, made), object_of_value(rules->tree, made));
}

static PyObject *raise_policy_error(const loaded_policy *loaded)
{
    return raise_fault("PolicyError", input_label(&loaded->source), &loaded->error);
}

static input fetch_kept(void *files, input_role role, const char *name)
{
    PyObject *source = PyDict_GetItemString(files, name);
    const char *path;
    PyObject *bytes;
    if (source && PyArg_ParseTuple(source, "yS", &path, &bytes))
        return input_of(role, path, bytes);
    PyErr_Clear();
    return input_unreadable(role, span_of(name), SPAN("it was not loaded with the policy"));
}

PyObject *load_policy(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *path;
    PyObject *text = NULL;
    if (!PyArg_ParseTuple(arguments, "y|S", &path, &text))
        return NULL;
    registry known = builtin_registry;
    known.awaits_plugins = true;
    loaded_policy loaded;
    input source = text ? input_of(ROLE_POLICY, path, text) : policy_input(path);
    PyObject *description = loaded_policy_start(&loaded, source, &known)
                                ? describe(&loaded)
                                : raise_policy_error(&loaded);
    loaded_policy_free(&loaded);
    return description;
}

static void free_policy(void *loaded)
{
    loaded_policy_free(loaded);
    memory_free(loaded);
}

PyObject *compile_policy(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *path;
    PyObject *text;
    PyObject *files;
    PyObject *plugins;
    if (!PyArg_ParseTuple(arguments, "(yS)O!O", &path, &text, &PyDict_Type, &files, &plugins))
        return NULL;
    const registry *known = PyCapsule_GetPointer(plugins, REGISTRY_CAPSULE);
    loaded_policy *loaded = known ? memory_alloc(sizeof *loaded) : NULL;
    if (!loaded)
        return known ? PyErr_NoMemory() : NULL;
    if (loaded_policy_start_with(loaded, input_of(ROLE_POLICY, path, text),
                                 (attachment_set){.fetch = fetch_kept, .context = files}, known))
        return capsule_new(POLICY_CAPSULE, loaded, free_policy, plugins);
    raise_policy_error(loaded);
    free_policy(loaded);
    return NULL;
}
