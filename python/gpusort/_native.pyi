"""The extension module, which binding/ implements. Addresses and streams are integers."""

from typing import Any

HOST: int  # in place of a device's number
EMULATED: bool
VERSION: str
KEY_TYPES: dict[str, int]
NAN_ORDERS: dict[str, int]
XLA_HOST_HANDLER: object
XLA_DEVICE_HANDLER: object

def scratch_bytes(plan: list[int], /) -> int: ...
def sort(plan: list[int], addresses: list[int], device: int, stream: int, /) -> None:
    """The addresses are in the order of binding/plan.h. On the HOST they leave out the scratch."""

def describe_device() -> dict[str, Any]: ...
def allocate(device: int, size: int, /) -> tuple[object, int]:
    """The memory's owner, and its address."""

def import_dlpack(
    capsule: object, /
) -> tuple[object, int, int, tuple[int, int, int], tuple[int, ...], tuple[int, ...] | None]:
    """The array's owner, address, device, dtype, shape and strides."""

def export_dlpack(
    owner: object, dtype: tuple[int, int, int], shape: tuple[int, ...], stream: int, versioned: bool, /
) -> object:
    """A capsule for a contiguous array in memory from `allocate`."""

def compact(
    device: int, to: int, start: int, word_bytes: int, shape: tuple[int, ...], stride_bytes: tuple[int, ...], /
) -> None: ...
