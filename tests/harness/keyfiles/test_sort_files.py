"""sortbench sort and --input, on files that NumPy wrote and against the answers that it gives."""

import gzip
import struct

import numpy as np
import pandas as pd
import pytest
from conftest import limit_files_to


def keys_of(dtype, count=12000):
    """Many ties, and for floats both zeros, infinities and NaNs of both signs."""
    random = np.random.default_rng(count)
    if dtype[-2] == "f":
        pool = np.append(random.standard_normal(3000), [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan] * 40)
    else:
        limits = np.iinfo(dtype[-2:])
        pool = random.integers(limits.min, limits.max, 3000, dtype=dtype[-2:], endpoint=True)
    return random.choice(pool, count).astype(dtype)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_npy_version_is_read(sortbench, tmp_path, version):
    keys = keys_of(">i8")
    with (tmp_path / "IN.NPY").open("wb") as file:
        np.lib.format.write_array(file, keys, version)
    sortbench("sort", "IN.NPY", "out.bin", "--order", "desc", "--index-out", "index.npy", cwd=tmp_path)
    np.testing.assert_array_equal(np.fromfile(tmp_path / "out.bin", "<i8"), np.sort(keys)[::-1])
    assert np.load(tmp_path / "index.npy").dtype == np.uint64


def npy_with_header(dictionary, data=b""):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(dictionary)) + dictionary.encode() + data


def test_header_keys_may_come_in_any_order(sortbench, tmp_path):
    header = '{"shape":(2L,),"fortran_order":True,"descr":"<u4"}\n'
    (tmp_path / "in.npy").write_bytes(npy_with_header(header, struct.pack("<2I", 9, 4)))
    sortbench("sort", "in.npy", "out.bin", cwd=tmp_path)
    assert np.fromfile(tmp_path / "out.bin", "<u4").tolist() == [4, 9]


@pytest.mark.parametrize(("name", "dtype"), [("a_uint32", "u4"), ("a_uint64", "u8"), ("a.sosd", "u8"), ("a.bin", "f4")])
def test_a_file_can_be_sorted_onto_itself(sortbench, tmp_path, name, dtype):
    keys, path = keys_of(dtype, 999), tmp_path / name
    header = b"" if name == "a.bin" else struct.pack("<Q", len(keys))
    path.write_bytes(header + keys.tobytes())
    path.chmod(0o600)
    sortbench("sort", path, path, *([] if header else ["--type", "f32"]))
    assert path.read_bytes().startswith(header)
    np.testing.assert_array_equal(np.fromfile(path, dtype, offset=len(header)), np.sort(keys))
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("offsets_file", ["offsets.bin", "i8.npy", "i4.npy"])
def test_offsets_sort_each_segment_alone(sortbench, tmp_path, offsets_file):
    keys, offsets = keys_of("i4"), [2, 2, 9, 700, 11990]
    np.save(tmp_path / "in.npy", keys)
    np.array(offsets, "<u8").tofile(tmp_path / "offsets.bin")
    for dtype in ("i8", "i4"):
        np.save(tmp_path / dtype, np.array(offsets, dtype))
    sortbench("sort", "in.npy", "out.npy", "--offsets", offsets_file, cwd=tmp_path)
    for part in np.split(keys, offsets)[1:-1]:
        part.sort()
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), keys)


@pytest.fixture
def bad_files(tmp_path):
    arrays = {
        "good": np.arange(100, dtype="u4"),
        "words": np.array(["a", "b"]),
        "complex": np.zeros(3, complex),
        "table": np.zeros((2, 3), "i4"),
        "records": np.zeros(3, [("a", "u4")]),
        "falling": np.array([0, 50, 20]),
        "past": np.array([0, 101]),
        "floats": np.array([0.0, 5.0]),
    }
    for name, array in arrays.items():
        np.save(tmp_path / name, array)
    good = (tmp_path / "good.npy").read_bytes()
    contents = {
        "cut.npy": good[:-1],
        "stub.npy": good[:30],
        "twice.npy": good * 2,
        "raw.npy": bytes(64),
        "huge.npy": npy_with_header("{'descr': '<u8', 'shape': (4611686018427387904,)}"),
        "wraps.npy": npy_with_header("{'descr': '<u8', 'shape': (4294967296, 4294967296)}"),
        "unit.npy": npy_with_header("{'descr': '<M8[s]+1]', 'shape': (0,)}"),
        "renamed.bin": good,
        "odd.bin": bytes(10),
        "cut_uint64": struct.pack("<2Q", 5, 1),
        "packed": gzip.compress(good),
        "lines": b"0\n10\n99\n",
        "keys.csv": b"3\n1\n",
        "out.npy": b"earlier",
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def contents_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("missing.npy", "No such file"),
        (".", "name a file"),
        ("cut.npy", "promises 100 u32 keys, and it holds 99"),
        ("stub.npy", "truncated within its header"),
        ("twice.npy", "bytes follow"),
        ("raw.npy", "does not start as a .npy"),
        ("huge.npy", "truncated"),
        ("renamed.bin", "under another name"),
        ("odd.bin --type u32", "no multiple of the 4"),
        ("odd.bin", "give --type"),
        ("packed --type u32", "gzip"),
        ("good.npy --offsets lines", "it is text"),
        ("cut_uint64", "promises 5 u64 keys"),
        ("keys.csv", "text or packed"),
        ("words.npy", "dtype is '<U1'"),
        ("complex.npy --nans sign", "sorted by value"),
        ("complex.npy --type u32", "holds <c16 keys"),
        ("wraps.npy", "more than 2^64"),
        ("unit.npy", "not a number"),
        ("good.npy --offsets table.npy", "several rows"),
        ("records.npy", "records"),
        ("good.npy --type f32", "holds u32 keys, but --type is f32"),
        ("good.npy --offsets falling.npy", "falls from 50 to 20"),
        ("good.npy --offsets past.npy", "outside the 100 keys"),
        ("good.npy --offsets floats.npy", "holds floats"),
        ("good.npy --index-out ./out.npy", "would overwrite"),
        ("good.npy --index-out good.npy", "would overwrite"),
        ("good.npy --algo copy", "does not sort"),
        ("good.npy --n 5", "not for sort"),
    ],
)
def test_bad_input_names_its_cause_and_changes_no_file(sortbench, bad_files, words, cause):
    before = contents_of(bad_files)
    assert cause in sortbench("sort", *words.split(), "out.npy", status=2, cwd=bad_files).stderr
    assert contents_of(bad_files) == before


def test_a_disk_that_fills_on_the_index_leaves_the_input_unsorted(sortbench, tmp_path):
    np.save(tmp_path / "in.npy", keys_of("u4", 1000))
    before = contents_of(tmp_path)
    words = ["sort", "in.npy", "in.npy", "--index-out", "index.npy"]
    assert "cannot write index.npy" in sortbench(*words, status=1, cwd=tmp_path, preexec_fn=limit_files_to(6000)).stderr
    assert contents_of(tmp_path) == before


def test_shuffle_applies_the_permutation_distribution(sortbench, tmp_path):
    keys = keys_of("f8", 1001)
    np.save(tmp_path / "in.npy", keys)
    sortbench("gen", "--input", "in.npy", "--shuffle", "--seed", 7, "shuffled.npy", cwd=tmp_path)
    sortbench("gen", "--dist", "permutation", "--n", 1001, "--seed", 7, "order.npy", cwd=tmp_path)
    np.testing.assert_array_equal(np.load(tmp_path / "shuffled.npy"), keys[np.load(tmp_path / "order.npy")])


def test_bench_restores_a_file_for_every_sample_and_keeps_its_name_as_text(sortbench, tmp_path):
    name = 'a,"b".npy'
    np.save(tmp_path / name, keys_of("f4", 500))
    sortbench("bench", "--input", name, "--algo", "auto,block", "--samples", 2, "--out", "runs", cwd=tmp_path)
    samples = pd.read_csv(next(tmp_path.glob("runs/*/samples.csv")))
    assert samples[["dist", "type", "n"]].drop_duplicates().values.tolist() == [[f"file:{name}", "f32", 500]]
    assert (len(samples), samples["input_digest"].nunique()) == (4, 1)


NUMBERS = "30\n10\n20\n40\n"
TEXTS = {
    "lines": NUMBERS.encode(),
    "long": NUMBERS.encode() * 4000,
    "one": b"1234",
    "crlf": NUMBERS.replace("\n", "\r\n").encode(),
    "bom": NUMBERS.encode("utf-8-sig"),
    "utf16": NUMBERS.encode("utf-16"),
    "header": f"Größe;Maß\n{NUMBERS * 9}".encode("cp1252"),
    "wide": "\uff13\uff10\n".encode() * 400,
    "json": b'{"keys": [3, 1, 20]}',
    "floats": b"1.5 nan -2e3\ninf",
}


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("typed", [[], ["--type", "u32"]])
def test_text_is_refused_whatever_its_name(sortbench, tmp_path, kind, typed):
    (tmp_path / "keys").write_bytes(TEXTS[kind])
    assert "it is text" in sortbench("sort", "keys", "out.bin", *typed, status=2, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"MSFTAAPLNVDAGOOG",
        struct.pack("<3Q", 2, 0, 1),
        struct.pack("<2I", 49, 10),
        struct.pack("<f", 0.01) * 99 * 2,
    ],
)
def test_raw_keys_that_resemble_something_else_are_sorted(sortbench, tmp_path, data):
    (tmp_path / "keys").write_bytes(data)
    sortbench("sort", "keys", "keys", "--type", "u64", cwd=tmp_path)
    assert np.fromfile(tmp_path / "keys", "<u8").tolist() == sorted(np.frombuffer(data, "<u8"))


@pytest.mark.parametrize(
    ("name", "dtype", "count"), [("books_1K_uint32.bin", "u4", 1000), ("a_uint64.dat", "u8", 3), ("fb", "u8", 12000)]
)
def test_a_sosd_count_is_never_sorted_in(sortbench, tmp_path, name, dtype, count):
    path, typed = tmp_path / name, ["--type", f"u{8 * int(dtype[1])}"]
    path.write_bytes(struct.pack("<Q", count) + keys_of(dtype, count).tobytes())
    for words in (["sort", path, "out.npy"], ["sort", path, "out.npy", *typed], ["bench", "--input", path, *typed]):
        assert "as a SOSD file does" in sortbench(*words, status=2, cwd=tmp_path).stderr
    for ending, more in ((".sosd", 0), (".raw", 8 // int(dtype[1]))):
        (tmp_path / f"link{ending}").symlink_to(path)
        sortbench("sort", f"link{ending}", "out.npy", *typed, cwd=tmp_path)
        assert len(np.load(tmp_path / "out.npy")) == count + more
