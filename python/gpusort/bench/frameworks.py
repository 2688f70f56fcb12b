"""How each framework takes keys, waits, and does the work of gpusort's functions with its own."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .. import _native


class NoGpu(Exception):
    """The framework is installed, but cannot use a GPU."""


@dataclass(frozen=True)
class Framework:
    name: str
    version: str
    upload: Callable[[Any, str], Any]  # NumPy's keys, as the dtype of that name
    download: Callable[[Any], Any]
    wait: Callable[[Any], object]  # for these outputs
    own: dict[str, Callable[[Any], Any]]  # by the name of gpusort's function
    has_bfloat16: bool = False


def like_numpy(module: Any, **stable: str) -> dict[str, Callable[[Any], Any]]:
    """Equal keys are alike, so keys alone need no stable sort."""

    def sort_with_indices(x: Any) -> tuple[Any, Any]:
        indices = module.argsort(x, **stable)
        return module.take_along_axis(x, indices, -1), indices

    return {"sort": module.sort, "argsort": partial(module.argsort, **stable), "sort_with_indices": sort_with_indices}


def open_numpy() -> Framework:
    return Framework("numpy", np.__version__, np.asarray, np.asarray, lambda _: None, like_numpy(np, kind="stable"))


def open_cupy() -> Framework:
    import cupy

    if not cupy.cuda.is_available():
        raise NoGpu
    stream = cupy.cuda.get_current_stream()
    return Framework(
        "cupy", cupy.__version__, cupy.asarray, cupy.asnumpy, lambda _: stream.synchronize(), like_numpy(cupy)
    )


def open_torch() -> Framework:
    import torch

    if not (_native.EMULATED or torch.cuda.is_available()):
        raise NoGpu
    device = "cpu" if _native.EMULATED else "cuda"
    synchronize = getattr(torch, device).synchronize
    return Framework(
        "torch",
        torch.__version__,
        upload=lambda keys, dtype: torch.from_numpy(keys).to(device, getattr(torch, dtype)),
        download=lambda x: (x.float() if x.dtype == torch.bfloat16 else x).cpu().numpy(),
        wait=lambda _: synchronize(),
        own={
            "sort": lambda x: torch.sort(x, stable=True).values,
            "argsort": partial(torch.argsort, stable=True),
            "sort_with_indices": partial(torch.sort, stable=True),
        },
        has_bfloat16=True,
    )


def open_jax() -> Framework:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # the other frameworks need memory too
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    if not (_native.EMULATED or jax.default_backend() == "gpu"):
        raise NoGpu
    device = jax.devices("cpu" if _native.EMULATED else "gpu")[0]

    def sort_with_indices(x: Any) -> Any:
        return jax.lax.sort_key_val(x, jax.lax.broadcasted_iota(jnp.int64, x.shape, x.ndim - 1))

    return Framework(
        "jax",
        jax.__version__,
        upload=lambda keys, dtype: jax.device_put(keys, device).astype(dtype),
        download=lambda x: np.asarray(x.astype(jnp.float32) if x.dtype == jnp.bfloat16 else x),
        wait=jax.block_until_ready,
        own={
            "sort": partial(jnp.sort, stable=False),
            "argsort": jnp.argsort,
            "sort_with_indices": jax.jit(sort_with_indices),
        },
        has_bfloat16=True,
    )


OPENERS = {"torch": open_torch, "cupy": open_cupy, "jax": open_jax, "numpy": open_numpy}
