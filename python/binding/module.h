/* What the files of the extension module gpusort._native share. */
#pragma once

#define Py_LIMITED_API 0x030A0000 /* one binary for every Python from 3.10 */
#include <Python.h>

#include "python/binding/failure.h"

/* Sets the exception for a failed call, and returns NULL. */
PyObject *raise_failure(const call_state *call);

extern PyMethodDef dlpack_methods[];
