"""CuPy's streams, graphs and devices. Without a GPU they run on mock_cupy.py."""

import weakref

import gpusort
import numpy as np
import pytest
from array_kinds import assert_same, hard_keys, import_cupy, stable_order
from gpu_memory import needs_cuda, needs_emulator


@needs_cuda
@pytest.mark.parametrize("shape", [(30_000,), (20, 300)])
def test_a_call_is_captured_on_the_current_stream_and_replayed_on_new_keys(shape):
    """Work on another stream would be missing from the graph, and a wait would end the capture."""
    cupy = import_cupy()
    x = cupy.asarray(hard_keys("float32", shape))
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        values, indices = gpusort.sort_with_indices(x)
        graph = stream.end_capture()
        for seed in 1, 2:
            x.set(keys := hard_keys("float32", shape, seed))
            graph.launch()
            stream.synchronize()
            assert_same(indices.get(), stable_order(keys))
            assert_same(values.get(), np.take_along_axis(keys, stable_order(keys), -1))


@needs_cuda
def test_a_captured_call_keeps_its_scratch_for_as_long_as_its_output(monkeypatch):
    cupy, made = import_cupy(), []
    x, empty = cupy.asarray(hard_keys("float32", (30_000,))), cupy.empty

    def watched_empty(*spec):
        made.append(weakref.ref(array := empty(*spec)))
        return array

    monkeypatch.setattr(cupy, "empty", watched_empty)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        result = gpusort.sort(x)
        stream.end_capture()
    assert [array() is None for array in made] == [False, False]
    del result
    assert [array() is None for array in made] == [True, True]


@needs_emulator
def test_outputs_are_on_the_inputs_device():
    cupy = import_cupy()
    x, here = cupy.asarray([2, 1]), cupy.asarray([2, 1])
    x.device_id = 1
    assert gpusort.sort(x).device.id == 1
    with pytest.raises(ValueError, match="different devices"):
        gpusort.sort_by_key(x, here)


@needs_emulator
def test_a_contiguous_array_is_read_in_place_and_all_memory_is_cupys(monkeypatch):
    cupy, made, passed = import_cupy(), [], []
    x, empty, sort = cupy.asarray(hard_keys("int32", (3, 20_000))), cupy.empty, gpusort._native.sort
    monkeypatch.setattr(cupy, "empty", lambda *spec: made.append(empty(*spec)) or made[-1])
    monkeypatch.setattr(gpusort._native, "sort", lambda *words: passed.append(words[1]) or sort(*words))
    assert gpusort.sort(x) is made[0]
    assert passed == [[x.data.ptr, made[0].data.ptr, made[1].data.ptr]]
