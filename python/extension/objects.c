/* Helpers for Python's objects: references, texts, exceptions, capsules and arguments. */
#include "native.h"

void release_object(PyObject **object)
{
    Py_XDECREF(*object);
}

PyObject *text_object(const char *bytes, size_t length)
{
    return PyUnicode_DecodeUTF8(bytes, (Py_ssize_t)length, "replace");
}

PyObject *bytes_object(vetbox_bytes *result)
{
    PyObject *bytes = PyBytes_FromStringAndSize(result->bytes, (Py_ssize_t)result->length);
    vetbox_bytes_free(result);
    return bytes;
}

static bool is_out_of_memory(const char *message)
{
    const char *last_colon = strrchr(message, ':');
    return last_colon ? strcmp(last_colon, ": " VETBOX_OUT_OF_MEMORY) == 0
                      : strcmp(message, VETBOX_OUT_OF_MEMORY) == 0;
}

static PyObject *exception_named(const char *kind)
{
    SCOPED_OBJECT errors = PyImport_ImportModule("vetbox._errors");
    return errors ? PyObject_GetAttrString(errors, kind) : NULL;
}

PyObject *raise_error(const char *kind, const vetbox_error *error)
{
    if (is_out_of_memory(error->message))
        return PyErr_NoMemory();
    SCOPED_OBJECT type = kind ? exception_named(kind) : Py_NewRef(PyExc_ValueError);
    SCOPED_OBJECT text = type ? text_object(error->message, strlen(error->message)) : NULL;
    if (text)
        PyErr_SetObject(type, text);
    return NULL;
}

typedef struct {
    void (*destroy)(void *);
    PyObject *owner;
} capsule_context;

static void end_capsule(PyObject *capsule)
{
    capsule_context *context = PyCapsule_GetContext(capsule);
    context->destroy(PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule)));
    Py_XDECREF(context->owner);
    PyMem_Free(context);
}

PyObject *capsule_new(const char *name, void *pointer, void (*destroy)(void *), PyObject *owner)
{
    capsule_context *context = PyMem_Malloc(sizeof *context);
    PyObject *capsule = context ? PyCapsule_New(pointer, name, end_capsule) : PyErr_NoMemory();
    if (!capsule) {
        destroy(pointer);
        PyMem_Free(context);
        return NULL;
    }
    *context = (capsule_context){destroy, Py_XNewRef(owner)};
    PyCapsule_SetContext(capsule, context);
    return capsule;
}

int path_or_none(PyObject *object, void *path)
{
    char **bytes = path;
    *bytes = NULL;
    return object == Py_None || PyBytes_AsStringAndSize(object, bytes, NULL) == 0;
}

int as_input(PyObject *pair, void *input)
{
    vetbox_input *result = input;
    Py_ssize_t length = 0;
    int ok = PyArg_ParseTuple(pair, "O&z#", path_or_none, &result->name, &result->bytes, &length);
    result->length = (size_t)length;
    return ok;
}
