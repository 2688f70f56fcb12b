"""The five functions on every kind of array, against NumPy's stable sort."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import gpusort
import numpy as np
import pytest
from array_kinds import DTYPES, ON_GPU, assert_same, assert_same_numbers, hard_keys, kind, stable_order  # noqa: F401
from dlpack_peer import Producer
from gpu_memory import EMULATED


def check_sorts(kind, given, x, axis=-1, **order):
    indices = stable_order(x, axis, **order)
    keys = np.take_along_axis(x.ravel() if axis is None else x, indices, axis)
    both = gpusort.sort_with_indices(given, axis, **order)
    alone = gpusort.sort(given, axis, **order), gpusort.argsort(given, axis, dtype="int32", **order)
    assert all(isinstance(result, kind.result_type) for result in (*both, *alone))
    assert_same(kind.get(both.values), keys)
    assert_same(kind.get(both.indices), indices)
    assert_same_numbers(kind.get(alone[0]), keys)
    assert_same(kind.get(alone[1]), indices.astype(np.int32))
    assert_same(kind.get(given), x)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_sorts_as_numpy_does(kind, dtype):
    for shape, descending in ((300,), False), ((3, 70), True):
        x = hard_keys(dtype, shape)
        check_sorts(kind, kind.put(x), x, descending=descending)


@pytest.mark.parametrize("shape", [(40_001,), (2, 9001), (700, 5)])
def test_arrays_that_outgrow_a_block(kind, shape):
    x = hard_keys("float32", shape)
    check_sorts(kind, kind.put(x), x)


@pytest.mark.parametrize("axis", [0, 1, 2, -1, -3, None, np.int64(1)])
def test_every_axis(kind, axis):
    x = hard_keys("int16", (5, 7, 9))
    check_sorts(kind, kind.put(x), x, axis)


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("nans", ["last", "first"])
def test_nans_go_to_the_named_end_in_both_directions(kind, descending, nans):
    x = hard_keys("float64", (2, 100))
    check_sorts(kind, kind.put(x), x, descending=descending, nans=nans)


def test_nans_by_sign(kind):
    x = np.array([np.nan, 1, -np.nan, -np.inf], np.float32)
    assert kind.get(gpusort.argsort(kind.put(x), nans="sign")).tolist() == [2, 3, 1, 0]


@pytest.mark.parametrize("index", [np.s_[::2], np.s_[:, 1::3], np.s_[3], np.s_[:, 4], np.s_[::-1, ::-2], np.s_[1:, :1]])
def test_any_strides(kind, index):
    if kind.name == "torch" and "-" in str(index):
        pytest.skip("PyTorch has no negative strides")
    for dtype, axis in ("uint8", 0), ("float64", -1):
        x = hard_keys(dtype, (9, 11))
        check_sorts(kind, kind.put(x)[index], x[index], axis)


@pytest.mark.parametrize("shape", [(0,), (0, 3), (3, 0), (2, 0, 2), (1,), (1, 1), (4, 1), (1, 4)])
def test_empty_arrays_and_single_keys(kind, shape):
    x = hard_keys("int32", shape)
    for axis in 0, -1:
        check_sorts(kind, kind.put(x), x, axis)


def test_a_0d_array_is_one_key(kind):
    x = np.array(2.5, np.float32)
    for axis in 0, -1:
        values, indices = gpusort.sort_with_indices(kind.put(x), axis)
        assert_same(kind.get(values), x)
        assert_same(kind.get(indices), np.array(0))
    assert_same(kind.get(gpusort.sort(kind.put(x), None)), x[None])
    assert_same(kind.get(gpusort.sort_by_key(kind.put(x), kind.put(np.arange(3)))[1]), np.arange(3))


VALUES = [[], ["int32"], ["float64"], ["uint8"], ["complex64"], ["complex128"], [("float32", 2)], [("int8", 2, 3)]]
VALUES += [[("int32", 0)], ["int64", ("float16", 3), "bool"]]


def make_values(specs, shape):
    specs = [(spec,) if isinstance(spec, str) else spec for spec in specs]
    return [hard_keys("int8", (*shape, *more), seed).astype(dtype) for seed, (dtype, *more) in enumerate(specs, 1)]


def moved(x, indices, axis):
    return np.take_along_axis(x, indices.reshape(indices.shape + (1,) * (x.ndim - indices.ndim)), axis)


@pytest.mark.parametrize("specs", VALUES, ids=str)
def test_values_of_any_width_follow_their_keys(kind, specs):
    for shape, axis in ((200,), 0), ((6, 30), 1), ((6, 30), 0):
        arrays = [hard_keys("int32", shape), *make_values(specs, shape)]
        indices = stable_order(arrays[0], axis, descending=True)
        results = gpusort.sort_by_key(*map(kind.put, arrays), axis=axis, descending=True)
        for result, x in zip(results, arrays, strict=True):
            assert_same(kind.get(result), moved(x, indices, axis))


def test_values_that_are_not_aligned_to_their_width(kind):
    keys, flat = hard_keys("uint16", (50,)), np.arange(101, dtype=np.float32)
    pairs = kind.put(flat)[1:]
    pairs = pairs.viewed(pairs.view.reshape(50, 2)) if hasattr(pairs, "viewed") else pairs.reshape(50, 2)
    assert_same(kind.get(gpusort.sort_by_key(kind.put(keys), pairs)[1]), flat[1:].reshape(50, 2)[stable_order(keys)])


@pytest.mark.parametrize("offsets", [[0, 0, 1, 40, 40, 300], [7, 100, 290], [120], [0, 300]], ids=str)
@pytest.mark.parametrize("specs", [[], ["int32"], ["int64", ("uint8", 3)]], ids=str)
def test_segments_are_sorted_and_the_rest_stays(kind, offsets, specs):
    arrays, indices = [hard_keys("int16", (300,)), *make_values(specs, (300,))], np.arange(300)
    for start, end in itertools.pairwise(offsets):
        indices[start:end] = start + stable_order(arrays[0][start:end])
    for dtype in np.int32, np.int64:
        results = gpusort.sort_by_key(*map(kind.put, arrays), offsets=kind.put(np.array(offsets, dtype)))
        for result, x in zip(results, arrays, strict=True):
            assert_same(kind.get(result), x[indices])


@pytest.mark.parametrize(("shape", "axis"), [((500,), -1), ((4, 60), 1), ((60, 4), 0), ((0,), 0)])
def test_lexsort_is_numpys(kind, shape, axis):
    random = np.random.default_rng(1)
    columns = [hard_keys("float32", shape), random.integers(-2, 2, shape), random.integers(0, 2, shape).astype(bool)]
    for some in columns, columns[:1], columns[::-1]:
        assert_same(kind.get(gpusort.lexsort(list(map(kind.put, some)), axis)), np.lexsort(some, axis))
    found = gpusort.lexsort(map(kind.put, columns[1:]), axis, descending=True, dtype=np.int32)
    assert_same(kind.get(found), np.lexsort([~column for column in columns[1:]], axis).astype(np.int32))


def test_lexsort_takes_the_rows_of_one_array(kind):
    table = np.random.default_rng(2).integers(0, 4, (3, 80))
    assert_same(kind.get(gpusort.lexsort(kind.put(table))), np.lexsort(table))


@pytest.mark.parametrize("seed", range(12))
def test_random_calls(kind, seed):
    random = np.random.default_rng(seed)
    shape = tuple(random.integers(1, 12, random.integers(1, 5)))
    x = hard_keys(random.choice(DTYPES), shape, seed)
    index = tuple(slice(random.integers(2), None, random.integers(1, 3)) for _ in shape)
    order = {"descending": bool(random.integers(2)), "nans": str(random.choice(["first", "last"]))}
    check_sorts(kind, kind.put(x)[index], x[index], int(random.integers(-len(shape), len(shape))), **order)


def test_threads_may_sort_at_once(kind):
    arrays = [hard_keys("int64", (500,), seed) for seed in range(8)]
    with ThreadPoolExecutor(4 if EMULATED or ON_GPU else 1) as pool:
        results = list(pool.map(gpusort.sort, [kind.put(x) for x in arrays]))
    for result, x in zip(results, arrays, strict=True):
        assert_same(kind.get(result), np.sort(x))


KEYS = np.arange(6, dtype=np.int32)
TABLE = KEYS.reshape(2, 3)
REFUSED = {
    "dtype complex64": (TypeError, lambda put: gpusort.sort(put(KEYS.astype(np.complex64)))),
    "axis 2 is out of bounds": (IndexError, lambda put: gpusort.sort(put(TABLE), 2)),
    "axis -2 is out of bounds": (ValueError, lambda put: gpusort.sort(put(KEYS), -2)),
    "integer": (TypeError, lambda put: gpusort.sort(put(KEYS), 0.0)),
    "nans must be one of": (ValueError, lambda put: gpusort.sort(put(KEYS), nans="end")),
    "not float32": (TypeError, lambda put: gpusort.argsort(put(KEYS), dtype=np.float32)),
    r"keys' \(6,\), not be \(5,\)": (ValueError, lambda put: gpusort.sort_by_key(put(KEYS), put(KEYS[1:]))),
    r"keys' \(2, 3\), not be \(6,\)": (ValueError, lambda put: gpusort.sort_by_key(put(TABLE), put(KEYS), axis=0)),
    "one-dimensional keys": (ValueError, lambda put: gpusort.sort_by_key(put(TABLE), offsets=put(KEYS))),
    r"segments \+ 1": (ValueError, lambda put: gpusort.sort_by_key(put(KEYS), offsets=put(KEYS[:0]))),
    "offsets must be one of": (TypeError, lambda put: gpusort.sort_by_key(put(KEYS), offsets=put(KEYS / 2))),
    "one shape": (ValueError, lambda put: gpusort.lexsort([put(KEYS), put(KEYS[1:])])),
    "at least one column": (TypeError, lambda put: gpusort.lexsort([])),
    "not a list": (TypeError, lambda put: gpusort.sort_by_key(put(KEYS), list(KEYS))),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_call_names_its_cause(kind, cause):
    error, call = REFUSED[cause]
    with pytest.raises(error, match=cause):
        call(kind.put)


def test_arrays_of_two_kinds_are_refused(kind):
    other = Producer.upload(KEYS) if kind.name == "numpy" else KEYS
    for others in {"values": (other,), "offsets": None}, {"values": (), "offsets": other}:
        with pytest.raises(ValueError, match="one kind and on one device"):
            gpusort.sort_by_key(kind.put(KEYS), *others["values"], offsets=others["offsets"])
