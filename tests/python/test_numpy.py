"""What only arrays on the host have, and what a machine may lack."""

import os
import subprocess
import sys

import gpusort
import numpy as np
import pytest
from array_kinds import assert_same, hard_keys, stable_order
from gpu_memory import needs_cuda


def run_python(code, **variables):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | variables)
    return done.stdout + done.stderr


def test_the_other_byte_order_keeps_its_dtype():
    x = hard_keys("int32", (100,)).astype(">i4")
    keys, values = gpusort.sort_by_key(x, x, offsets=np.array([0, 100], ">i8"))
    assert_same(keys, np.sort(x))
    assert_same(values, np.sort(x))


def test_read_only_misaligned_broadcast_and_fortran_arrays():
    x = hard_keys("float64", (6, 8))
    misaligned = np.frombuffer(b"." + x.tobytes(), x.dtype, offset=1).reshape(x.shape)
    for given in misaligned, np.broadcast_to(x[0], x.shape), np.asfortranarray(x):
        assert_same(gpusort.argsort(given), stable_order(given))


def test_a_scalar_is_a_0d_array():
    assert_same(gpusort.sort(np.float32(2)), np.array(2, np.float32))


def test_strings_dates_and_records_are_values():
    values = (
        np.array(["pear", "fig", "apple"]),
        np.array([3, 1, 2], "M8[s]"),
        np.array([(1, 2), (3, 4), (5, 6)], "i1,f8"),
    )
    for result, x in zip(gpusort.sort_by_key(np.array([2, 0, 1]), *values)[1:], values, strict=True):
        assert_same(result, x[[1, 2, 0]])


def test_bfloat16():
    x = hard_keys("float32", (200,)).astype(pytest.importorskip("ml_dtypes").bfloat16)
    assert_same(gpusort.argsort(x), stable_order(x.astype(np.float32)))


@pytest.mark.parametrize("dtype", ["int32", np.int32, np.dtype("int32"), int, "int64", np.intp])
def test_the_index_type_may_be_spelled_in_any_way(dtype):
    assert gpusort.argsort(np.arange(3), dtype=dtype).dtype == dtype


def test_int32_cannot_number_a_long_row():
    with pytest.raises(ValueError, match="ask for int64"):
        gpusort.argsort(np.broadcast_to(np.uint8(0), (2**31 + 1,)), dtype="int32")


def test_offsets_may_be_a_list():
    assert gpusort.sort_by_key(np.array([4, 3, 2, 1]), offsets=[0, 2, 4])[0].tolist() == [3, 4, 1, 2]


@pytest.mark.parametrize("offsets", [[0, 3, 2], [0, 5], [-1, 2], np.array([-1, 2], np.int32)], ids=str)
def test_offsets_on_the_host_are_checked(offsets):
    with pytest.raises(ValueError, match="each offset"):
        gpusort.sort_by_key(np.arange(4), offsets=offsets)


def test_what_would_lose_data_is_refused():
    with pytest.raises(TypeError, match="mask"):
        gpusort.sort(np.ma.masked_less(np.arange(3), 1))
    with pytest.raises(TypeError, match="Python objects"):
        gpusort.sort_by_key(np.arange(2), np.array([None, 1]))
    for dtype in "U1", "M8[s]", np.longdouble, object:
        with pytest.raises(TypeError, match="cannot sort keys of dtype"):
            gpusort.sort(np.zeros(3, dtype))


def test_importing_it_imports_no_framework():
    assert run_python("import sys, gpusort; print({'numpy', 'torch', 'cupy', 'jax'} & set(sys.modules))") == "set()\n"


def test_an_old_pytorch_matters_only_for_its_own_tensors():
    old = "import sys, types; t = sys.modules['torch'] = types.ModuleType('torch'); t.Tensor = int"
    old += "; t.__version__ = '2.0'; t.forward_ad = sys.modules['torch.autograd'] = t"
    output = run_python(f"{old}; import gpusort; print('imported', flush=True); gpusort.sort(1)")
    assert output.startswith("imported\n")
    assert "ImportError: gpusort needs PyTorch 2.5 or later, not 2.0" in output


@needs_cuda
def test_no_gpu_is_a_runtime_error():
    """The real runtime, not a runner's."""
    output = run_python("import gpusort, numpy; gpusort.sort(numpy.ones(3))", CUDA_VISIBLE_DEVICES="", LD_PRELOAD="")
    assert "RuntimeError: gpusort finds no usable GPU (" in output
