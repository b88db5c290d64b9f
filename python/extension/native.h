/* This folder is the module vetbox._native, which reaches the library through vetbox.h alone.
 * Start with python/vetbox/_native.pyi, which documents its functions, and then module.c, which
 * lists them.
 *
 * gate.c, policy.c, replay.c, review.c and sandbox.c each wrap a section of vetbox.h. plugins.c
 * calls back into Python. to_json.c and from_value.c carry documents each way, and objects.c has
 * the helpers that are declared here.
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

/* Makes a str of UTF-8, in which stray bytes are replaced. */
PyObject *text_object(const char *bytes, size_t length);

/* Makes a bytes object of `result`, and frees that. */
PyObject *bytes_object(vetbox_bytes *result);

/* The same for two reports, of which it makes a pair. */
PyObject *text_and_json(vetbox_bytes *text, vetbox_bytes *json);

/* Moves the options that have a value to the front, and ends the list after them. */
void close_up(vetbox_option *options);

/* Wraps `pointer` in a capsule that frees it with `destroy`, which is called at once if this fails.
 * The capsule keeps `owner` alive, which may be NULL. */
PyObject *capsule_new(const char *name, void *pointer, void (*destroy)(void *), PyObject *owner);

/* Converters for PyArg_ParseTuple(). The first is from bytes or None to a `const char *`. The
 * second is from a path and its contents, each bytes or None, to a vetbox_input. */
int path_or_none(PyObject *object, void *path);
int as_input(PyObject *pair, void *input);

/* Converts a part of a tree. `made` is a dictionary that remembers each list and object by its
 * address, so that none is converted twice. */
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

/* Wraps `zones` in a capsule that owns it, or if that is NULL raises `error`. */
PyObject *sandbox_object(vetbox_sandbox *zones, const vetbox_error *error);
