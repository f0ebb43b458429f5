// skfft._native: plans from the text form, run on raw addresses without the GIL.
#include <Python.h>

#include <skfft.h>
#include <structmember.h>

typedef struct {
    PyObject base;
    skfft_plan *plan;
    Py_ssize_t work_size;
} Plan;

// The addresses that Plan.execute takes. The last three are optional, and come in a tuple.
enum { IN, OUT, WORK_AREA, STREAM, IN_MULTIPLIER, OUT_MULTIPLIER, FILTER, ADDRESS_COUNT };

static PyObject *raise_error(skfft_status status) {
    PyObject *type = PyExc_RuntimeError;
    if (status == SKFFT_INVALID_ARGUMENT || status == SKFFT_INVALID_SIZE || status == SKFFT_UNSUPPORTED)
        type = PyExc_ValueError;
    else if (status == SKFFT_OUT_OF_MEMORY)
        type = PyExc_MemoryError;
    PyErr_SetString(type, skfft_error());
    return NULL;
}

static PyObject *plan_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
    const char *text = NULL;
    if (!PyArg_ParseTuple(arguments, "s", &text))
        return NULL;
    Plan *self = (Plan *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    skfft_problem problem;
    skfft_status status = skfft_parse(text, &problem);
    if (status == SKFFT_OK)
        status = skfft_plan_create(&self->plan, &problem);
    PyEval_RestoreThread(thread);
    if (status != SKFFT_OK) {
        Py_DECREF(self);
        return raise_error(status);
    }
    self->work_size = (Py_ssize_t)skfft_work_size(self->plan);
    return (PyObject *)self;
}

static void plan_dealloc(Plan *self) {
    PyObject *type = (PyObject *)Py_TYPE((PyObject *)self);
    skfft_plan_destroy(self->plan);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyObject *plan_execute(Plan *self, PyObject *const *arguments, Py_ssize_t count) {
    Py_ssize_t operands = count == IN_MULTIPLIER + 1 ? PyTuple_Size(arguments[IN_MULTIPLIER]) : -1;
    if (operands < 0 || IN_MULTIPLIER + operands > ADDRESS_COUNT)
        return PyErr_Format(PyExc_TypeError, "execute takes four addresses and a tuple of up to three");
    void *address[ADDRESS_COUNT] = {0};
    for (Py_ssize_t i = 0; i < IN_MULTIPLIER + operands; i++) {
        PyObject *number =
            i < IN_MULTIPLIER ? arguments[i] : PyTuple_GetItem(arguments[IN_MULTIPLIER], i - IN_MULTIPLIER);
        address[i] = PyLong_AsVoidPtr(number);
        if (!address[i] && PyErr_Occurred())
            return NULL;
    }
    skfft_call call = {.stream = address[STREAM],
                       .work_area = address[WORK_AREA],
                       .in_multiplier = address[IN_MULTIPLIER],
                       .out_multiplier = address[OUT_MULTIPLIER],
                       .filter = address[FILTER]};
    PyThreadState *thread = PyEval_SaveThread();
    skfft_status status = skfft_execute(self->plan, address[IN], address[OUT], &call);
    PyEval_RestoreThread(thread);
    return status == SKFFT_OK ? Py_NewRef(Py_None) : raise_error(status);
}

static PyObject *plan_describe(Plan *self, PyObject *Py_UNUSED(arguments)) {
    size_t capacity = skfft_describe(NULL, 0, self->plan, false) + 1;
    char *text = PyMem_Malloc(capacity);
    if (!text)
        return PyErr_NoMemory();
    skfft_describe(text, capacity, self->plan, false);
    PyObject *description = PyUnicode_FromString(text);
    PyMem_Free(text);
    return description;
}

// Zero unless the address and the strides are whole elements, as the library needs them.
static PyObject *address_of(PyObject *Py_UNUSED(module), PyObject *array) {
    Py_buffer buffer;
    if (PyObject_GetBuffer(array, &buffer, PyBUF_STRIDES) != 0)
        return NULL;
    uintptr_t offsets = (uintptr_t)buffer.buf;
    for (int i = 0; i < buffer.ndim; i++)
        offsets |= (uintptr_t)buffer.strides[i];
    PyObject *address = PyLong_FromVoidPtr(offsets & (buffer.itemsize - 1) ? NULL : buffer.buf);
    PyBuffer_Release(&buffer);
    return address;
}

static PyObject *next_fast_length(PyObject *Py_UNUSED(module), PyObject *arguments) {
    long long length = 0;
    int real = 0;
    if (!PyArg_ParseTuple(arguments, "Lp", &length, &real))
        return NULL;
    return PyLong_FromLongLong(skfft_next_fast_length(length, real ? SKFFT_R2C : SKFFT_C2C));
}

static PyMethodDef plan_methods[] = {
    {"execute", (PyCFunction)(void (*)(void))plan_execute, METH_FASTCALL, NULL},
    {"describe", (PyCFunction)plan_describe, METH_NOARGS, NULL},
    {0},
};
static PyMemberDef plan_members[] = {
    {"work_size", T_PYSSIZET, offsetof(Plan, work_size), READONLY, NULL},
    {0},
};
static PyType_Slot plan_slots[] = {
    {Py_tp_new, plan_new},
    {Py_tp_dealloc, plan_dealloc},
    {Py_tp_methods, plan_methods},
    {Py_tp_members, plan_members},
    {0},
};
static PyType_Spec plan_spec = {.name = "skfft._native.Plan",
                                .basicsize = sizeof(Plan),
                                .flags = Py_TPFLAGS_DEFAULT,
                                .slots = plan_slots};

static int fill_module(PyObject *module) {
    PyObject *plan_type = PyType_FromSpec(&plan_spec);
    int failed = PyModule_AddObjectRef(module, "Plan", plan_type);
    Py_XDECREF(plan_type);
    return failed ? failed : PyModule_AddIntConstant(module, "MAX_RANK", SKFFT_MAX_RANK);
}

static PyMethodDef functions[] = {
    {"address_of", address_of, METH_O, NULL},
    {"next_fast_length", next_fast_length, METH_VARARGS, NULL},
    {0},
};
static PyModuleDef_Slot module_slots[] = {{Py_mod_exec, fill_module}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "skfft._native", .m_methods = functions,
                                 .m_slots = module_slots};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void) {
    return PyModuleDef_Init(&definition);
}
