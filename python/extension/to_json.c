/* Python values become JSON, and are then read like any file. That gives a trace its bytes, and
 * lets the gate work on a copy while other threads run. */
#include "native.h"

typedef struct {
    char *bytes;
    size_t length, capacity;
    PyObject *convert; /* turns any other type into one that JSON has, or into bytes to copy */
    PyObject *quote;   /* turns a str into a JSON string */
    size_t depth;
} writer;

static bool add_object(writer *to, PyObject *object);

static bool grow(writer *to, size_t more)
{
    size_t capacity = 2 * (to->length + more);
    char *bytes = PyMem_Realloc(to->bytes, capacity);
    if (!bytes)
        return PyErr_NoMemory();
    to->bytes = bytes;
    to->capacity = capacity;
    return true;
}

static inline bool add_bytes(writer *to, const char *bytes, size_t length)
{
    if (length > to->capacity - to->length && !grow(to, length))
        return false;
    if (length)
        memcpy(to->bytes + to->length, bytes, length);
    to->length += length;
    return true;
}

static inline bool add_word(writer *to, const char *word)
{
    return add_bytes(to, word, strlen(word));
}

/* Adds the str `spelt`, and gives up the reference to it. It is NULL after an exception. */
static bool add_spelt(writer *to, PyObject *spelt)
{
    SCOPED_OBJECT held = spelt;
    Py_ssize_t length;
    const char *bytes = held ? PyUnicode_AsUTF8AndSize(held, &length) : NULL;
    return bytes && add_bytes(to, bytes, (size_t)length);
}

static bool needs_escapes(const char *bytes, size_t length)
{
    bool needs = false;
    for (size_t i = 0; i < length; i++)
        needs |= (bytes[i] == '"') | (bytes[i] == '\\') | ((unsigned char)bytes[i] < ' ');
    return needs;
}

/* Nearly all text can be copied as it is. The rest is left to Python's own encoder. */
static bool add_text(writer *to, PyObject *text)
{
    Py_ssize_t length;
    const char *bytes = PyUnicode_AsUTF8AndSize(text, &length);
    if (!bytes)
        return false;
    if (!needs_escapes(bytes, (size_t)length))
        return add_word(to, "\"") && add_bytes(to, bytes, (size_t)length) && add_word(to, "\"");
    return add_spelt(to, PyObject_CallFunctionObjArgs(to->quote, text, NULL));
}

static bool add_integer(writer *to, PyObject *number)
{
    int overflow;
    long long small = PyLong_AsLongLongAndOverflow(number, &overflow);
    if (small < 0)
        return add_spelt(to, PyNumber_ToBase(number, 10));
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + small % 10);
    while (small /= 10);
    return add_bytes(to, digits + start, sizeof digits - start);
}

/* NaN and the infinities are written too, for the reader to refuse as it does in a file. */
static bool add_float(writer *to, PyObject *number)
{
    double real = PyFloat_AsDouble(number);
    if (!isfinite(real))
        return add_word(to, isnan(real) ? "NaN" : "Infinity");
    char *shortest = PyOS_double_to_string(real, 'r', 0, Py_DTSF_ADD_DOT_0, NULL);
    bool ok = shortest && add_word(to, shortest);
    PyMem_Free(shortest);
    return ok;
}

/* `convert` is Python code that could change a container, so each part is held while in use. */
static bool add_list(writer *to, PyObject *list)
{
    bool ok = add_word(to, "[");
    for (Py_ssize_t i = 0; ok && i < PyList_Size(list); i++) {
        SCOPED_OBJECT item = Py_NewRef(PyList_GetItem(list, i));
        ok = (i == 0 || add_word(to, ",")) && add_object(to, item);
    }
    return ok && add_word(to, "]");
}

static bool add_key(writer *to, PyObject *key)
{
    if (PyUnicode_Check(key))
        return add_text(to, key);
    if (!PyLong_CheckExact(key))
        return PyErr_Format(PyExc_TypeError, "the key %R is neither text nor a whole number", key);
    SCOPED_OBJECT digits = PyObject_Str(key);
    return digits && add_text(to, digits);
}

static bool add_dictionary(writer *to, PyObject *dictionary)
{
    PyObject *key;
    PyObject *borrowed;
    bool is_first = true;
    bool ok = add_word(to, "{");
    for (Py_ssize_t at = 0; ok && PyDict_Next(dictionary, &at, &key, &borrowed); is_first = false) {
        SCOPED_OBJECT member = Py_NewRef(borrowed);
        ok = (is_first || add_word(to, ",")) && add_key(to, key) && add_word(to, ":") &&
             add_object(to, member);
    }
    return ok && add_word(to, "}");
}

static bool add_converted(writer *to, PyObject *object)
{
    SCOPED_OBJECT plain = PyObject_CallFunctionObjArgs(to->convert, object, NULL);
    if (!plain || !PyBytes_Check(plain))
        return plain && add_object(to, plain);
    return add_bytes(to, PyBytes_AsString(plain), (size_t)PyBytes_Size(plain));
}

/* Adds a list or a dictionary within the limit on depth, which also stops one that holds itself. */
static bool add_nested(writer *to, PyObject *container, bool (*add)(writer *, PyObject *))
{
    if (to->depth == VETBOX_LIMIT_DEPTH)
        return PyErr_Format(PyExc_ValueError,
                            "the document is nested beyond the limit of %d levels",
                            VETBOX_LIMIT_DEPTH);
    to->depth++;
    bool ok = add(to, container);
    to->depth--;
    return ok;
}

static bool add_object(writer *to, PyObject *object)
{
    if (to->length > VETBOX_LIMIT_DOCUMENT_BYTES)
        return PyErr_Format(PyExc_ValueError, "the document is larger than the limit of %d MiB",
                            VETBOX_LIMIT_DOCUMENT_BYTES >> 20);
    if (PyUnicode_CheckExact(object))
        return add_text(to, object);
    if (PyDict_CheckExact(object))
        return add_nested(to, object, add_dictionary);
    if (PyList_CheckExact(object))
        return add_nested(to, object, add_list);
    if (object == Py_None || PyBool_Check(object)) {
        const char *word = object == Py_True ? "true" : "false";
        return add_word(to, object == Py_None ? "null" : word);
    }
    if (PyLong_Check(object))
        return add_integer(to, object);
    if (PyFloat_Check(object))
        return add_float(to, object);
    return PyUnicode_Check(object) ? add_text(to, object) : add_converted(to, object);
}

PyObject *to_json(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *object;
    writer to = {0};
    bool ok = PyArg_ParseTuple(arguments, "OOO", &object, &to.convert, &to.quote) &&
              add_object(&to, object);
    PyObject *json = ok ? PyBytes_FromStringAndSize(to.bytes, (Py_ssize_t)to.length) : NULL;
    PyMem_Free(to.bytes);
    return json;
}
