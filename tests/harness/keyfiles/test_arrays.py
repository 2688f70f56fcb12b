"""sortbench sort and --input on every numeric dtype and on any shape, against NumPy."""

import numpy as np
import pytest
from conftest import build_plugin, read_table

REAL = ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "g", "M8[ns]", "m8[25s]", "m8"]
DTYPES = [*REAL, "F", "D", "G"]
SHAPES = [(), (0,), (0, 3), (3, 0), (1,), (1, 5), (5, 1), (7, 1, 33), (2, 3, 4, 5), (3, 9001), (1,) * 31 + (4,)]


def floats(dtype, random):
    """Neighbours, both zeros, the extremes and NaNs of both signs."""
    limits, one = np.finfo(dtype), np.dtype(dtype).type(1)
    edges = [0, one, one + limits.eps, limits.max, limits.tiny, limits.smallest_subnormal, np.inf, np.nan]
    positive = np.append(np.array(edges, dtype), random.random(12).astype(dtype) / 3)
    return np.append(positive, -positive)


def array_of(dtype, shape):
    """With many ties, and the type's extremes."""
    random, dtype = np.random.default_rng(len(shape)), np.dtype(dtype)
    if dtype.kind == "c":
        parts = random.choice(floats(np.finfo(dtype).dtype, random), (*shape, 2))
        return parts.view(dtype).reshape(shape)
    if dtype.kind in "fb":
        pool = floats(dtype, random) if dtype.kind == "f" else np.array([False, True])
    else:
        limits = np.iinfo("i8" if dtype.kind in "Mm" else dtype)
        edges = np.array([limits.min, limits.min + 1, limits.max, 0], limits.dtype)
        pool = np.append(edges, random.integers(limits.min, limits.max, 40, limits.dtype)).view(dtype)
    return np.asarray(random.choice(pool, shape))


@pytest.fixture
def sort(sortbench, tmp_path):
    def run(array, *words):
        np.save(tmp_path / "in.npy", array)
        sortbench("sort", "in.npy", "out.npy", "--index-out", "index.npy", *words, cwd=tmp_path)
        return np.load(tmp_path / "out.npy"), np.load(tmp_path / "index.npy")

    return run


def assert_sorted_by(order, array, result, index):
    """The items keep their bytes."""
    assert (result.dtype, result.shape, index.shape) == (array.dtype, array.shape, array.shape)
    np.testing.assert_array_equal(index.reshape(order.shape), order)
    items = np.atleast_1d(array).view(f"V{array.itemsize}")
    assert result.tobytes() == np.take_along_axis(items, order, -1).tobytes()


def assert_as_numpy(array, result, index):
    assert_sorted_by(np.argsort(array, kind="stable"), array, result, index)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_sorts_as_in_numpy(sort, sortbench, tmp_path, dtype):
    flat, table = array_of(dtype, (3001,)), array_of(dtype, (4, 5, 150))
    swapped = table.byteswap().view(table.dtype.newbyteorder(">"))
    for array in (table, swapped.transpose(2, 1, 0), flat):
        assert_as_numpy(array, *sort(array))
    sortbench("sort", "in.npy", "out.npy", cwd=tmp_path)
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), np.sort(flat, kind="stable"))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dtype", ["f2", "F"])
def test_every_shape_sorts_along_its_last_axis(sort, dtype, shape):
    for array in (array_of(dtype, shape), array_of(dtype, shape[::-1]).T):
        assert_as_numpy(array, *sort(array))


@pytest.mark.parametrize("dtype", ["f2", "M8[D]", "g", "D"])
@pytest.mark.parametrize("order", ["asc", "desc"])
@pytest.mark.parametrize("nans", ["last", "first"])
def test_nans_and_nat_go_to_the_end_that_is_asked_for(sort, dtype, order, nans):
    array = array_of(dtype, (2, 300))
    parts = [array.imag, array.real] if array.dtype.kind == "c" else [array]
    ranks = [np.searchsorted(np.sort(part, None), part) * ~np.isnan(part) for part in parts]
    missing = [np.isnan(part) * (1 if nans == "last" else -1) for part in parts]
    wanted = np.lexsort([*(rank * (1 if order == "asc" else -1) for rank in ranks), *missing])
    assert_sorted_by(wanted, array, *sort(array, "--order", order, "--nans", nans))


@pytest.mark.parametrize("dtype", ["i2", "D"])
def test_segments_that_are_given_cut_the_flattened_array(sort, tmp_path, dtype):
    array = array_of(dtype, (9, 7)).T
    assert_as_numpy(array.ravel(), *sort(array, "--segments", "none"))
    np.save(tmp_path / "offsets.npy", np.array([3, 60], "u1"))
    wanted = np.arange(63)
    wanted[3:60] = 3 + np.argsort(array.ravel()[3:60], kind="stable")
    assert_sorted_by(wanted, array.ravel(), *sort(array, "--offsets", "offsets.npy"))


def test_a_column_is_left_as_it_is_with_a_note(sortbench, tmp_path):
    np.save(tmp_path / "in.npy", np.array([[3], [1]]))
    assert "give --segments none" in sortbench("sort", "in.npy", "out.npy", cwd=tmp_path).stderr


def test_a_sort_without_argsort_still_gives_an_index_but_no_rows(sort, sortbench, tmp_path):
    fields = "MORE_FIELDS=.refusal = NULL, .sort = leave_unsorted"
    plugin = ["--plugin", build_plugin(tmp_path / "mine.so", "single.c", fields)]
    assert_as_numpy(np.arange(9), *sort(np.arange(9), *plugin))
    for array in (np.zeros((2, 2)), np.zeros(2, complex)):
        np.save(tmp_path / "in.npy", array)
        assert "cannot use mine" in sortbench("sort", *plugin, "in.npy", "out.npy", status=2, cwd=tmp_path).stderr


def test_bfloat16_goes_through_npy_as_two_plain_bytes(sortbench, tmp_path):
    sortbench("gen", "--type", "bf16", "--n", 500, "in.npy", cwd=tmp_path)
    assert "give --type bf16" in sortbench("sort", "in.npy", "out.npy", status=2, cwd=tmp_path).stderr
    sortbench("sort", "in.npy", "out.npy", "--type", "bf16", cwd=tmp_path)
    keys, result = (
        (np.load(tmp_path / name).view("u2").astype("u4") << 16).view("f4") for name in ("in.npy", "out.npy")
    )
    np.testing.assert_array_equal(result, np.sort(keys))


@pytest.mark.parametrize("dtype", ["<f4", "<c16"])
def test_a_file_that_is_too_large_is_refused_unread(sortbench, tmp_path, dtype):
    """It is sparse, and reading it would take many minutes."""
    with (tmp_path / "huge.npy").open("wb") as file:
        shape = (2**41 // np.dtype(dtype).itemsize,)
        np.lib.format.write_array_header_1_0(file, {"descr": dtype, "fortran_order": False, "shape": shape})
        file.truncate(file.tell() + 2**41)
    refusal = sortbench("sort", "huge.npy", "out.npy", status=2, cwd=tmp_path, timeout=60).stderr
    assert "holds 2 TiB of keys" in refusal
    assert "files of at most" in refusal
    for command in ("bench", "check") * (dtype == "<f4"):
        assert "that fits" in sortbench(command, "--input", "huge.npy", status=2, cwd=tmp_path, timeout=60).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["huge.npy"]
    (tmp_path / "huge.npy").unlink()


def test_bench_takes_the_rows_of_a_file_as_its_segments(sortbench, tmp_path):
    table = array_of("f2", (6, 50))
    arrays = {"c": table, "fortran": np.asfortranarray(table).astype(">f2"), "column": array_of("M8[s]", (9, 1))}
    for name, array in arrays.items():
        np.save(tmp_path / name, array)
    inputs = [f"--input={name}.npy" for name in arrays]
    sortbench("bench", *inputs, "--algo", "auto", "--values", "index32", "--samples", 1, "--out", "runs", cwd=tmp_path)
    samples = read_table(tmp_path / "runs", "samples")
    assert samples[["type", "segments", "n"]].values.tolist() == [["f16", "rows:50", 300]] * 2 + [["i64", "none", 9]]
    assert len(samples[:2].groupby(["file_digest", "input_digest"])) == 1
    np.save(tmp_path / "complex", array_of("D", (5,)))
    assert "only sortbench sort" in sortbench("check", "--input", "complex.npy", status=2, cwd=tmp_path).stderr
