"""The duties of a DLPack consumer and producer."""

import ctypes
import sys
from types import SimpleNamespace

import gpusort
import numpy as np
import pytest
from array_kinds import assert_same
from dlpack_peer import Producer, capsule_name, capsule_pointer, download, tensor_in
from gpu_memory import cuda, cuda_handle, needs_cuda

KEYS = np.array([3, 1, 2], np.int32)
needs_dlpack_1 = pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="this NumPy is older")


class Altered(Producer):
    """Its `alter` changes each capsule."""

    def __dlpack__(self, **options):
        capsule = super().__dlpack__(**options)
        self.alter(capsule)
        return capsule


class Older(Producer):
    def __dlpack__(self, stream=None):
        return super().__dlpack__(stream=stream)


def references_to(x):
    """NumPy's capsule holds one until its deleter runs."""
    return sys.getrefcount(x.view)


@pytest.mark.parametrize("producer", [Producer, Older])
def test_the_input_is_ordered_before_the_sort_and_released_once(producer):
    x = producer.upload(KEYS)
    references = references_to(x)
    result = gpusort.sort(x)
    assert (x.asked_stream, references_to(x)) == (1, references)
    assert_same(download(result), np.sort(KEYS))


@needs_dlpack_1
def test_a_later_major_version_is_released_and_refused():
    def raise_version(capsule):
        ctypes.c_uint32.from_address(capsule_pointer(capsule, b"dltensor_versioned")).value = 2

    x = Altered.upload(KEYS)
    x.alter, references = raise_version, references_to(x)
    with pytest.raises(BufferError, match="got DLPack 2"):
        gpusort.sort(x)
    assert references_to(x) == references


@pytest.mark.parametrize(("field", "number", "cause"), [("bits", 4, "whole bytes"), ("lanes", 2, "2 x 32 bits")])
def test_packed_and_vector_types_are_refused(field, number, cause):
    x = Altered.upload(KEYS)
    x.alter = lambda capsule: setattr(tensor_in(capsule), field, number)
    with pytest.raises(TypeError, match=cause):
        gpusort.sort(x)


def test_misaligned_keys_are_refused():
    x = Altered.upload(KEYS)[:2]
    x.alter = lambda capsule: setattr(tensor_in(capsule), "byte_offset", 1)
    with pytest.raises(ValueError, match="aligned"):
        gpusort.sort(x)


def test_the_result_goes_into_the_inputs_namespace():
    x = Producer.upload(KEYS)
    x.__array_namespace__ = lambda: SimpleNamespace(from_dlpack=lambda result: Producer.upload(download(result)))
    assert_same(gpusort.sort(x).get(), np.sort(KEYS))


def test_an_array_on_the_host_goes_through_numpy():
    class OnHost:
        __dlpack_device__ = KEYS.__dlpack_device__

        def __dlpack__(self, **options):
            return KEYS.__dlpack__(**options)

    assert_same(gpusort.sort(OnHost()), np.sort(KEYS))


def test_a_result_can_be_sorted_again_and_outlives_its_maker():
    result = gpusort.sort(gpusort.sort(Producer.upload(KEYS)), descending=True)
    assert repr(result) == "gpusort.DeviceArray(shape=(3,), dtype=int32, device=0)"
    capsule, device = result.__dlpack__(), result.__dlpack_device__()
    del result
    gpusort.sort(Producer.upload(KEYS * 7))
    survivor = SimpleNamespace(__dlpack__=lambda **_: capsule, __dlpack_device__=lambda: device)
    assert download(survivor).tolist() == [3, 2, 1]


def test_a_result_follows_the_consumers_options():
    result = gpusort.sort(Producer.upload(KEYS))
    older, newer, copied = result.__dlpack__(), result.__dlpack__(max_version=(1, 3)), result.__dlpack__(copy=True)
    assert (capsule_name(older), capsule_name(newer)) == (b"dltensor", b"dltensor_versioned")
    assert tensor_in(older).data == tensor_in(newer).data != tensor_in(copied).data
    with pytest.raises(BufferError, match="cannot move"):
        result.__dlpack__(dl_device=(1, 0))


@needs_cuda
def test_a_consumer_on_its_own_stream_sees_the_sorted_keys():
    stream, found = cuda_handle("cudaStreamCreateWithFlags", 1), np.empty_like(KEYS)
    capsule = gpusort.sort(Producer.upload(KEYS)).__dlpack__(stream=stream)
    cuda("cudaMemcpyAsync", found.ctypes.data, tensor_in(capsule).data, found.nbytes, 4, stream)
    cuda("cudaStreamSynchronize", stream)
    assert_same(found, np.sort(KEYS))


def test_other_devices_are_refused():
    elsewhere = Producer.upload(KEYS)
    elsewhere.device_id = 1
    with pytest.raises(ValueError, match="different devices, cuda:0 and cuda:1"):
        gpusort.sort_by_key(Producer.upload(KEYS), elsewhere)
    with pytest.raises(ValueError, match="device type 10"):
        gpusort.sort(SimpleNamespace(__dlpack_device__=lambda: (10, 0)))


@needs_dlpack_1
def test_too_little_memory_is_a_memory_error_and_the_next_call_works():
    x = Producer.upload(KEYS)
    with pytest.raises(MemoryError, match=f"allocate {2**32} MiB"):
        gpusort.sort(x.viewed(np.broadcast_to(x.view[:1], (2**50,))))
    assert_same(download(gpusort.sort(x)), np.sort(KEYS))
