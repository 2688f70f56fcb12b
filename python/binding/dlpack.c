/* Serves gpusort/_dlpack.py: takes arrays out of DLPack capsules, and allocates results and puts them into capsules.
 * All work is on CUDA's legacy default stream. */
#include "python/binding/module.h"

#include "device/host.h"
#include "python/binding/copies.h"
#include "python/binding/dlpack_abi.h"
#include "python/binding/runtime.h"
#include <stdatomic.h>

/* The protocol's capsules. A consumer renames one when it takes over the duty to call the deleter. */
static const char LEGACY[] = "dltensor", USED_LEGACY[] = "used_dltensor";
static const char VERSIONED[] = "dltensor_versioned", USED_VERSIONED[] = "used_dltensor_versioned";
static const char MEMORY[] = "gpusort.memory";

enum { LEGACY_STREAM = 1, NO_STREAM = -1 }; /* as __dlpack__ names them */

/* A consumer may let go of it on any thread and without the GIL, so it counts its own references. */
typedef struct {
    void *start;
    int device;
    atomic_size_t references;
    atomic_bool on_other_streams;
} device_memory;

static void free_memory(device_memory *memory)
{
    device_queue queue = {0};
    const int previous = enter_device(&queue, memory->device);
    if (memory->on_other_streams) /* they may still read it, or no longer exist */
        device_wait_for_all(&queue);
    release_in_stream(&queue, memory->start);
    leave_device(previous);
    if (queue.error)
        device_clear_error();
    free(memory);
}

static void drop_memory(device_memory *memory)
{
    if (atomic_fetch_sub(&memory->references, 1) == 1)
        free_memory(memory);
}

static void destroy_memory_capsule(PyObject *capsule)
{
    drop_memory(PyCapsule_GetPointer(capsule, MEMORY));
}

static PyObject *allocate(PyObject *module, PyObject *arguments)
{
    (void)module;
    int device = 0;
    Py_ssize_t bytes = 0;
    if (!PyArg_ParseTuple(arguments, "in", &device, &bytes))
        return NULL;
    device_memory *memory = malloc(sizeof *memory);
    if (!memory)
        return PyErr_NoMemory();
    call_state call = {.wanted_bytes = (size_t)bytes};
    const int previous = enter_device(&call.queue, device);
    *memory = (device_memory){allocate_in_stream(&call.queue, (size_t)bytes), device, 1, false};
    leave_device(previous);
    PyObject *owner = has_failed(&call) ? raise_failure(&call) : PyCapsule_New(memory, MEMORY, destroy_memory_capsule);
    if (owner) /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the capsule frees it */
        return Py_BuildValue("NK", owner, (unsigned long long)memory->start);
    free_memory(memory);
    return NULL;
}

/* The destructor of a capsule that holds a tensor which nobody else has taken. A deleter may run Python. */
static void destroy_tensor_capsule(PyObject *capsule)
{
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    if (PyCapsule_IsValid(capsule, VERSIONED)) {
        dlpack_versioned *managed = PyCapsule_GetPointer(capsule, VERSIONED);
        if (managed->deleter)
            managed->deleter(managed);
    } else if (PyCapsule_IsValid(capsule, LEGACY)) {
        dlpack_legacy *managed = PyCapsule_GetPointer(capsule, LEGACY);
        if (managed->deleter)
            managed->deleter(managed);
    }
    PyErr_Restore(type, value, traceback);
}

static PyObject *tuple_of(const int64_t *numbers, int32_t count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int32_t i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, i, number))
            Py_CLEAR(tuple);
    }
    return tuple;
}

static bool read_tuple(PyObject *tuple, int64_t *numbers)
{
    for (Py_ssize_t i = 0; i < PyTuple_Size(tuple) && !PyErr_Occurred(); i++)
        numbers[i] = PyLong_AsLongLong(PyTuple_GetItem(tuple, i));
    return !PyErr_Occurred();
}

static PyObject *import_dlpack(PyObject *module, PyObject *capsule)
{
    (void)module;
    const bool versioned = PyCapsule_IsValid(capsule, VERSIONED);
    if (!versioned && !PyCapsule_IsValid(capsule, LEGACY))
        return PyErr_Format(PyExc_BufferError, "__dlpack__ gave %R, which is not an unused DLPack capsule", capsule);
    const char *name = versioned ? VERSIONED : LEGACY;
    void *managed = PyCapsule_GetPointer(capsule, name);
    PyObject *owner = PyCapsule_New(managed, name, destroy_tensor_capsule);
    if (!owner)
        return NULL;
    PyCapsule_SetName(capsule, versioned ? USED_VERSIONED : USED_LEGACY);

    const dlpack_versioned *header = managed;
    if (versioned && header->major != DLPACK_MAJOR) {
        PyErr_Format(PyExc_BufferError, "gpusort asked for DLPack %d, and got DLPack %u", DLPACK_MAJOR, header->major);
        Py_DECREF(owner);
        return NULL;
    }
    const dlpack_tensor *tensor = versioned ? &header->tensor : &((dlpack_legacy *)managed)->tensor;
    return Py_BuildValue("NKi(iii)NN", owner, (unsigned long long)tensor->data + tensor->byte_offset, tensor->device_id,
                         tensor->code, tensor->bits, tensor->lanes, tuple_of(tensor->shape, tensor->ndim),
                         tensor->strides ? tuple_of(tensor->strides, tensor->ndim) : Py_NewRef(Py_None));
}

/* One allocation for either form of an exported tensor, with its shape and its strides. */
typedef struct {
    union {
        dlpack_legacy legacy;
        dlpack_versioned versioned;
    };
    int64_t numbers[];
} exported_tensor;

static void delete_legacy(dlpack_legacy *managed)
{
    drop_memory(managed->context);
    free(managed);
}

static void delete_versioned(dlpack_versioned *managed)
{
    drop_memory(managed->context);
    free(managed);
}

static bool hand_to_stream(device_memory *memory, long long stream)
{
    if (stream == LEGACY_STREAM)
        return true;
    memory->on_other_streams = true;
    if (stream == NO_STREAM)
        return true;
    call_state call = {0};
    const int previous = enter_device(&call.queue, memory->device);
    order_behind(&call.queue, (void *)stream);
    leave_device(previous);
    return !has_failed(&call) || raise_failure(&call);
}

static PyObject *export_dlpack(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *owner = NULL, *shape = NULL;
    dlpack_tensor tensor = {.device_type = DLPACK_CUDA};
    long long stream = 0;
    int versioned = 0;
    if (!PyArg_ParseTuple(arguments, "O(bbH)O!Lp", &owner, &tensor.code, &tensor.bits, &tensor.lanes, &PyTuple_Type,
                          &shape, &stream, &versioned))
        return NULL;
    device_memory *memory = PyCapsule_GetPointer(owner, MEMORY);
    if (!memory || !hand_to_stream(memory, stream))
        return NULL;

    tensor.data = memory->start;
    tensor.device_id = memory->device;
    tensor.ndim = (int32_t)PyTuple_Size(shape);
    exported_tensor *made = calloc(1, sizeof *made + 2 * (size_t)tensor.ndim * sizeof(int64_t));
    if (!made)
        return PyErr_NoMemory();
    tensor.shape = made->numbers;
    tensor.strides = made->numbers + tensor.ndim;
    PyObject *capsule = read_tuple(shape, tensor.shape)
                            ? PyCapsule_New(made, versioned ? VERSIONED : LEGACY, destroy_tensor_capsule)
                            : NULL;
    if (!capsule) {
        free(made);
        return NULL;
    }
    for (int64_t axis = tensor.ndim - 1, stride = 1; axis >= 0; stride *= tensor.shape[axis--])
        tensor.strides[axis] = stride;
    if (versioned)
        made->versioned = (dlpack_versioned){DLPACK_MAJOR, 0, memory, delete_versioned, 0, tensor};
    else
        made->legacy = (dlpack_legacy){tensor, memory, delete_legacy};
    atomic_fetch_add(&memory->references, 1);
    return capsule;
}

static PyObject *compact(PyObject *module, PyObject *arguments)
{
    (void)module;
    int device = 0;
    unsigned long long to = 0, start = 0;
    Py_ssize_t word_bytes = 0;
    PyObject *shape = NULL, *strides = NULL;
    if (!PyArg_ParseTuple(arguments, "iKKnO!O!", &device, &to, &start, &word_bytes, &PyTuple_Type, &shape,
                          &PyTuple_Type, &strides))
        return NULL;
    if (PyTuple_Size(shape) > MOST_AXES || PyTuple_Size(strides) > MOST_AXES)
        return PyErr_Format(PyExc_ValueError, "a strided DLPack array may have up to %d axes", MOST_AXES - 1);
    strided_words from = {
        .start = (const char *)start, .word_bytes = (size_t)word_bytes, .axes = (uint32_t)PyTuple_Size(shape)};
    if (!read_tuple(shape, from.shape) || !read_tuple(strides, from.stride_bytes))
        return NULL;
    call_state call = {0};
    const int previous = enter_device(&call.queue, device);
    copy_strided(&call.queue, (void *)to, &from);
    leave_device(previous);
    return has_failed(&call) ? raise_failure(&call) : Py_NewRef(Py_None);
}

PyMethodDef dlpack_methods[] = {{"allocate", allocate, METH_VARARGS, NULL},
                                {"import_dlpack", import_dlpack, METH_O, NULL},
                                {"export_dlpack", export_dlpack, METH_VARARGS, NULL},
                                {"compact", compact, METH_VARARGS, NULL},
                                {0}};
