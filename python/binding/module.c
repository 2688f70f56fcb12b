/* The extension module gpusort._native. Its callers in the package have checked the arrays; _native.pyi has the types.
 */
#include "python/binding/module.h"

#include "algorithms/gpusort.h"
#include "device/host.h"
#include "python/binding/plan.h"
#include "python/binding/runtime.h"
#include "python/binding/xla.h"

enum { HOST = -1 }; /* in place of a device's number */

static_assert(sizeof(void *) == sizeof(uint64_t), "an address is read as a word");

PyObject *raise_failure(const call_state *call)
{
    const failure found = describe_failure(call);
    PyObject *const classes[] = {[FAILURE_OF_ARGUMENTS] = PyExc_ValueError,
                                 [FAILURE_OF_MEMORY] = PyExc_MemoryError,
                                 [FAILURE_OF_DEVICE] = PyExc_RuntimeError};
    PyErr_SetString(classes[found.kind], found.text);
    return NULL;
}

/* A list of integers as words, for PyMem_Free; or NULL, with an exception. */
static void *read_words(PyObject *list)
{
    const Py_ssize_t count = PyList_Size(list);
    uint64_t *words = PyMem_Malloc((size_t)count * sizeof *words);
    if (!words)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count && !PyErr_Occurred(); i++)
        words[i] = PyLong_AsSize_t(PyList_GetItem(list, i));
    if (!PyErr_Occurred())
        return words;
    PyMem_Free(words);
    return NULL;
}

static sort_plan *read_plan(PyObject *list)
{
    sort_plan *plan = read_words(list);
    if (!plan || is_whole_plan(plan, (size_t)PyList_Size(list)))
        return plan;
    PyMem_Free(plan);
    PyErr_SetString(PyExc_ValueError, "the plan has the wrong number of words");
    return NULL;
}

static PyObject *scratch_bytes(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *words = NULL;
    sort_plan *plan = PyArg_ParseTuple(arguments, "O!", &PyList_Type, &words) ? read_plan(words) : NULL;
    if (!plan)
        return NULL;
    call_state call = {0};
    const size_t bytes = plan_scratch_bytes(&call, plan);
    PyMem_Free(plan);
    return has_failed(&call) ? raise_failure(&call) : PyLong_FromSize_t(bytes);
}

static PyObject *run(const sort_plan *plan, void *const *buffers, int device, void *stream)
{
    call_state call = {.queue.stream = stream};
    PyThreadState *thread = PyEval_SaveThread();
    if (device == HOST) {
        run_plan_from_host(&call, plan, buffers);
    } else {
        const int previous = enter_device(&call.queue, device);
        run_plan(&call, plan, buffers);
        leave_device(previous);
    }
    PyEval_RestoreThread(thread);
    return has_failed(&call) ? raise_failure(&call) : Py_NewRef(Py_None);
}

static PyObject *sort(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *words = NULL, *addresses = NULL, *result = NULL;
    int device = 0;
    unsigned long long stream = 0;
    if (!PyArg_ParseTuple(arguments, "O!O!iK", &PyList_Type, &words, &PyList_Type, &addresses, &device, &stream))
        return NULL;
    sort_plan *plan = read_plan(words);
    void **buffers = plan ? read_words(addresses) : NULL;
    if (buffers && (size_t)PyList_Size(addresses) + (device == HOST) != count_buffers(plan))
        PyErr_SetString(PyExc_ValueError, "the plan takes another number of addresses");
    else if (buffers)
        result = run(plan, buffers, device, (void *)stream);
    PyMem_Free(plan);
    PyMem_Free(buffers);
    return result;
}

static PyObject *describe_device(PyObject *module, PyObject *nothing)
{
    (void)module, (void)nothing;
    call_state call = {0};
    device_info info;
    device_open(&call.queue, &info);
    device_close(&call.queue);
    if (has_failed(&call))
        return raise_failure(&call);
    return Py_BuildValue("{ss si si si si si sn sn si si}", "device", info.name, "architecture", info.architecture,
                         "multiprocessors", info.multiprocessors, "sm_mhz", info.sm_mhz, "memory_mhz", info.memory_mhz,
                         "bus_bits", info.bus_bits, "l2_bytes", (Py_ssize_t)info.l2_bytes, "memory_bytes",
                         (Py_ssize_t)info.memory_bytes, "driver_version", info.driver_version, "cuda_version",
                         info.runtime_version);
}

/* Takes over the value, which may be NULL with an exception. */
static bool add(PyObject *module, const char *name, PyObject *value)
{
    const bool added = PyModule_AddObjectRef(module, name, value) == 0;
    Py_XDECREF(value);
    return added;
}

static PyObject *key_types(void)
{
    return Py_BuildValue("{si si si si si si si si si si si si si}", "bool", GPUSORT_U8, "uint8", GPUSORT_U8, "int8",
                         GPUSORT_I8, "uint16", GPUSORT_U16, "int16", GPUSORT_I16, "uint32", GPUSORT_U32, "int32",
                         GPUSORT_I32, "uint64", GPUSORT_U64, "int64", GPUSORT_I64, "float16", GPUSORT_F16, "bfloat16",
                         GPUSORT_BF16, "float32", GPUSORT_F32, "float64", GPUSORT_F64);
}

static int fill_module(PyObject *module)
{
    const bool filled =
        PyModule_AddFunctions(module, dlpack_methods) == 0 && add(module, "HOST", PyLong_FromLong(HOST)) &&
        add(module, "EMULATED", PyBool_FromLong(device_is_emulated)) && add(module, "KEY_TYPES", key_types()) &&
        add(module, "NAN_ORDERS",
            Py_BuildValue("{si si si}", "last", GPUSORT_NANS_LAST, "first", GPUSORT_NANS_FIRST, "sign",
                          GPUSORT_NANS_SIGN)) &&
        add(module, "VERSION",
            PyUnicode_FromFormat("%d.%d.%d", GPUSORT_VERSION_MAJOR, GPUSORT_VERSION_MINOR, GPUSORT_VERSION_PATCH)) &&
        add(module, "XLA_HOST_HANDLER", PyCapsule_New((void *)xla_sort_on_host, NULL, NULL)) &&
        add(module, "XLA_DEVICE_HANDLER", PyCapsule_New((void *)xla_sort_on_device, NULL, NULL));
    return filled ? 0 : -1;
}

PyMODINIT_FUNC PyInit__native(void)
{
    static PyMethodDef methods[] = {{"scratch_bytes", scratch_bytes, METH_VARARGS, NULL},
                                    {"sort", sort, METH_VARARGS, NULL},
                                    {"describe_device", describe_device, METH_NOARGS, NULL},
                                    {0}};
    static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)fill_module}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "gpusort._native", .m_methods = methods,
                                     .m_slots = slots};
    return PyModuleDef_Init(&definition);
}
