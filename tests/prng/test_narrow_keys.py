"""The 8- and 16-bit keys of sortbench gen, against the 32-bit ones and NumPy's conversions."""

import numpy as np
import pytest

DTYPES = {"u8": "u1", "i8": "i1", "u16": "u2", "i16": "i2", "f16": "f2", "bf16": "u2", "u32": "u4", "f32": "f4"}
NARROW = list(DTYPES)[:6]
COUNT = 70001


@pytest.fixture
def keys(sortbench, tmp_path):
    """bf16 comes as f32."""

    def generate(key_type, dist):
        sortbench("gen", "--type", key_type, "--dist", dist, "--n", COUNT, tmp_path / "keys")
        found = np.fromfile(tmp_path / "keys", DTYPES[key_type])
        return (found.astype("u4") << 16).view("f4") if key_type == "bf16" else found

    return generate


@pytest.mark.parametrize("key_type", NARROW[:4])
def test_uniform_integers_are_the_low_bits_of_u32(keys, key_type):
    np.testing.assert_array_equal(keys(key_type, "uniform"), keys("u32", "uniform").astype(DTYPES[key_type]))


@pytest.mark.parametrize("dist", ["gaussian", "unit", "bits:16"])
def test_floats_are_those_of_f32_rounded_towards_zero(keys, dist):
    wide = keys("f32", dist)
    np.testing.assert_array_equal(keys("bf16", dist).view("u4"), wide.view("u4") & 0xFFFF0000)
    nearest = np.minimum(wide, 65504).astype("f2")
    wanted = np.where(abs(nearest) > abs(wide), np.nextafter(nearest, np.float16(0)), nearest)
    np.testing.assert_array_equal(keys("f16", dist), wanted)


@pytest.mark.parametrize("key_type", NARROW)
def test_distributions_keep_their_shapes(keys, key_type):
    rising = keys(key_type, "sorted")
    assert (rising[:-1] <= rising[1:]).all()
    assert len(np.unique(rising)) > 64
    np.testing.assert_array_equal(keys(key_type, "reversed"), rising[::-1])
    assert len(np.unique(keys(key_type, "few:200"))) == 200
    ranks, counts = np.unique(keys(key_type, "zipf"), return_counts=True)
    assert ranks[0] == 1
    assert counts[0] / counts[1] == pytest.approx(2**0.75, rel=0.2)
    assert np.isfinite(keys(key_type, "uniform")).all()
    if "f" in key_type:
        special = keys(key_type, "special")
        assert min(np.isnan(special).mean(), np.isinf(special).mean(), (special == 0).mean()) > 0.05


def test_more_distinct_keys_than_the_type_has_are_refused(sortbench, tmp_path):
    assert (
        "at most 256"
        in sortbench("gen", "--type", "u8", "--dist", "few:257", "--n", 9, tmp_path / "a", status=2).stderr
    )
