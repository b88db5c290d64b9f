/* What the files of the extension share. It reaches the library through vetbox.h alone.
 *
 * A function that returns NULL or false has set an exception, unless its comment says otherwise. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "vetbox.h"

#include <string.h>

void release_object(PyObject **object);

/* Declares a reference that is given up at the end of its scope. It may be NULL. */
#define SCOPED_OBJECT __attribute__((cleanup(release_object))) PyObject *

/* Raises MemoryError if that is the cause. Otherwise it raises the exception of this name in
 * vetbox._errors, or ValueError if `kind` is NULL. Returns NULL. */
PyObject *raise_error(const char *kind, const vetbox_error *error);

PyObject *text_object(const char *bytes, size_t length);

/* Takes over `result`. */
PyObject *bytes_object(vetbox_bytes *result);

/* The same for two reports, of which it makes a pair. */
PyObject *text_and_json(vetbox_bytes *text, vetbox_bytes *json);

/* Moves the options that have a value to the front, and ends the list after them. */
void close_up(vetbox_option *options);

/* Takes over `pointer`, which `destroy` frees even if this fails. The capsule keeps `owner` alive,
 * which may be NULL. */
PyObject *capsule_new(const char *name, void *pointer, void (*destroy)(void *), PyObject *owner);

/* Converters for PyArg_ParseTuple(). The first is from bytes or None to a `const char *`. The
 * second is from a path and its contents, each bytes or None, to a vetbox_input. */
int path_or_none(PyObject *object, void *path);
int as_input(PyObject *pair, void *input);

/* `made` is a dictionary that remembers each list and object by its address. */
PyObject *object_of_value(const vetbox_value *node, PyObject *made);

#define REGISTRY_CAPSULE "vetbox.registry"
#define POLICY_CAPSULE "vetbox.policy"

/* _native.pyi documents these. */
PyObject *make_registry(PyObject *module, PyObject *arguments);
PyObject *load_policy(PyObject *module, PyObject *arguments);
PyObject *compile_policy(PyObject *module, PyObject *arguments);
PyObject *spell_policy(PyObject *module, PyObject *arguments);
PyObject *to_json(PyObject *module, PyObject *arguments);
PyObject *validate(PyObject *module, PyObject *arguments);
PyObject *probe(PyObject *module, PyObject *arguments);
PyObject *review(PyObject *module, PyObject *arguments);
PyObject *fill(PyObject *module, PyObject *arguments);
PyObject *brief(PyObject *module, PyObject *arguments);
PyObject *render(PyObject *module, PyObject *arguments);
PyObject *decide(PyObject *module, PyObject *arguments);
PyObject *write_trace(PyObject *module, PyObject *arguments);
PyObject *replay(PyObject *module, PyObject *arguments);
PyObject *check_config(PyObject *module, PyObject *arguments);
PyObject *load_sandbox(PyObject *module, PyObject *arguments);
PyObject *get_territory(PyObject *module, PyObject *arguments);
PyObject *check_access(PyObject *module, PyObject *arguments);
PyObject *is_beyond_agents(PyObject *module, PyObject *arguments);

/* Takes `zones` over, or if that is NULL raises `error`. */
PyObject *sandbox_object(vetbox_sandbox *zones, const vetbox_error *error);
