/* The tree as the ordinary values that json.loads() would give. */
#include "native.h"

static PyObject *text_of(const vetbox_value *node)
{
    size_t length;
    const char *bytes = vetbox_value_get_text(node, &length);
    return text_object(bytes, length);
}

static PyObject *number_object(const vetbox_value *node)
{
    size_t length;
    const char *digits = vetbox_value_get_text(node, &length);
    bool is_whole = true;
    for (size_t i = 0; i < length; i++)
        is_whole &= digits[i] == '-' || (digits[i] >= '0' && digits[i] <= '9');
    SCOPED_OBJECT text = text_object(digits, length);
    if (!text)
        return NULL;
    return is_whole ? PyNumber_Long(text) : PyNumber_Float(text);
}

/* `key` is NULL in a list. */
static bool add_part(PyObject *whole, const vetbox_value *key, const vetbox_value *item,
                     PyObject *made)
{
    SCOPED_OBJECT part = object_of_value(item, made);
    if (!part || !key)
        return part && PyList_Append(whole, part) == 0;
    SCOPED_OBJECT name = text_of(key);
    return name && PyDict_SetItem(whole, name, part) == 0;
}

static PyObject *container_object(const vetbox_value *node, bool is_list, PyObject *made)
{
    SCOPED_OBJECT address = PyLong_FromVoidPtr((void *)node);
    if (!address)
        return NULL;
    PyObject *earlier = PyDict_GetItem(made, address);
    if (earlier)
        return Py_NewRef(earlier);
    SCOPED_OBJECT whole = is_list ? PyList_New(0) : PyDict_New();
    bool ok = whole;
    for (size_t i = 0; ok && vetbox_value_get_item(node, i); i++)
        ok = add_part(whole, vetbox_value_get_key(node, i), vetbox_value_get_item(node, i), made);
    return ok && PyDict_SetItem(made, address, whole) == 0 ? Py_NewRef(whole) : NULL;
}

PyObject *object_of_value(const vetbox_value *node, PyObject *made)
{
    vetbox_kind kind = vetbox_value_get_kind(node);
    if (kind == VETBOX_KIND_LIST || kind == VETBOX_KIND_OBJECT)
        return container_object(node, kind == VETBOX_KIND_LIST, made);
    if (kind == VETBOX_KIND_TEXT)
        return text_of(node);
    if (kind == VETBOX_KIND_NUMBER)
        return number_object(node);
    return kind == VETBOX_KIND_NULL ? Py_NewRef(Py_None)
                                    : PyBool_FromLong(kind == VETBOX_KIND_TRUE);
}
