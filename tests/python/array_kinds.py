"""Each kind of array that the package takes, NumPy's answers, and keys that are hard to sort."""

import importlib.util
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass

import dlpack_peer
import gpusort
import numpy as np
import pytest
from gpu_memory import EMULATED

# Under a runner such as a simulator, only the package's own calls reach the device.
ON_GPU = not EMULATED and not os.environ.get("CUDA_RUNNER")
DTYPES = ["bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"]
DTYPES += ["float16", "float32", "float64"]


@dataclass(frozen=True)
class Kind:
    name: str
    put: Callable
    get: Callable
    result_type: type


def import_torch():
    """The module, and the device to test on."""
    torch = pytest.importorskip("torch")
    return torch, "cuda" if ON_GPU and torch.cuda.is_available() else "cpu"


def import_jax():
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    if not ON_GPU:
        os.environ["JAX_PLATFORMS"] = "cpu"
    jax = pytest.importorskip("jax")
    jax.config.update("jax_enable_x64", True)
    return jax


def import_cupy():
    if "cupy" not in sys.modules:
        real = ON_GPU and importlib.util.find_spec("cupy")
        sys.modules["cupy"] = importlib.import_module("cupy" if real else "mock_cupy")
    return sys.modules["cupy"]


@pytest.fixture(params=["numpy", "dlpack", "cupy", "torch", "jax"])
def kind(request):
    name = request.param
    if name == "numpy":
        return Kind(name, np.array, np.asarray, np.ndarray)
    if name == "dlpack":

        def get(x):
            return x.get() if isinstance(x, dlpack_peer.Producer) else dlpack_peer.download(x)

        return Kind(name, dlpack_peer.Producer.upload, get, gpusort.DeviceArray)
    if name == "cupy":
        cupy = import_cupy()
        return Kind(name, cupy.asarray, cupy.asnumpy, cupy.ndarray)
    if name == "torch":
        torch, device = import_torch()
        return Kind(name, lambda x: torch.from_numpy(np.array(x)).to(device), lambda x: x.cpu().numpy(), torch.Tensor)
    jax = import_jax()
    return Kind(name, jax.device_put, np.asarray, jax.Array)


def hard_keys(dtype, shape, seed=0):
    """Many ties, the type's extremes, and for floats both zeros and NaNs of both signs."""
    random, dtype = np.random.default_rng(seed), np.dtype(dtype)
    distinct = int(np.prod(shape)) // 3 + 1
    if dtype.kind == "b":
        pool = np.array([False, True])
    elif dtype.kind == "f":
        special = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, np.finfo(dtype).smallest_subnormal]
        pool = np.append(random.standard_normal(distinct), special * (distinct // 30 + 1)).astype(dtype)
    else:
        ends = np.array([np.iinfo(dtype).min, np.iinfo(dtype).max], dtype)
        pool = np.append(random.integers(*ends, distinct, dtype), ends)
    return np.asarray(random.choice(pool, shape), dtype)


def stable_order(x, axis=-1, descending=False, nans="last"):
    if descending:
        x = -x if x.dtype.kind == "f" else ~x
    if axis is None:
        x, axis = x.ravel(), -1
    if nans == "first":
        return np.lexsort([x, x == x], axis)
    return np.argsort(x, axis, kind="stable")


def assert_same(found, wanted):
    """Bit for bit."""
    assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype)
    np.testing.assert_array_equal(*(np.frombuffer(x.tobytes(), np.uint8) for x in (found, wanted)))


def assert_same_numbers(found, wanted):
    """Keys alone may have their two zeros in either order."""
    assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype)
    np.testing.assert_array_equal(found, wanted)
