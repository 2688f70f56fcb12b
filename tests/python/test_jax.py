"""The handler under jit, vmap and grad."""

import gpusort
import numpy as np
import pytest
from array_kinds import assert_same, hard_keys, import_jax, stable_order

jax = import_jax()
jnp = jax.numpy
X = jnp.asarray(np.random.default_rng(0).permutation(24).reshape(4, 6), float)
OFFSETS = jnp.array([1, 3, 6])


def test_it_is_one_call_in_a_compiled_program():
    compiled = jax.jit(lambda x: gpusort.sort_with_indices(-x, 0))
    np.testing.assert_array_equal(compiled(X), [jnp.sort(-X, 0), jnp.argsort(-X, 0)])
    assert compiled.lower(X).as_text().count("custom_call @gpusort_sort") == 1


def test_bfloat16():
    x = jnp.asarray(hard_keys("float32", (200,)), jnp.bfloat16)
    assert_same(np.asarray(gpusort.argsort(x)), stable_order(np.asarray(x, np.float32)))


def test_indices_are_int32_without_x64():
    jax.config.update("jax_enable_x64", False)
    try:
        assert_same(np.asarray(gpusort.argsort(jnp.array([5, 4]))), np.array([1, 0], np.int32))
    finally:
        jax.config.update("jax_enable_x64", True)


def test_vmap_makes_rows():
    np.testing.assert_array_equal(jax.vmap(gpusort.sort, 1, 1)(X), jnp.sort(X, 0))
    np.testing.assert_array_equal(jax.vmap(jax.vmap(gpusort.argsort))(X.reshape(2, 2, 6)).reshape(4, 6), X.argsort())
    np.testing.assert_array_equal(jax.vmap(lambda row: gpusort.sort_by_key(row, X[0])[1])(X), X[0][X.argsort()])
    assert "while" not in jax.jit(jax.vmap(gpusort.sort)).lower(X).as_text()


def test_vmap_over_segments():
    def segments(row):
        return gpusort.sort_by_key(row, offsets=OFFSETS)[0]

    np.testing.assert_array_equal(jax.vmap(segments)(X), [segments(row) for row in X])


@pytest.mark.parametrize("transform", [jax.jacfwd, jax.jacrev, jax.hessian])
def test_derivatives_are_those_of_jaxs_own_sort(transform):
    def ours(x):
        keys, _, pairs = gpusort.sort_by_key(x, x.astype(int), jnp.stack([x, x**3], 1))
        return keys * pairs.sum(1) + gpusort.sort_with_indices(x).values * gpusort.argsort(x)

    def theirs(x):
        return x.sort() * (x + x**3)[x.argsort()] + x.sort() * x.argsort()

    np.testing.assert_allclose(*(jax.jit(transform(each))(X[0]) for each in (ours, theirs)))


@pytest.mark.parametrize("make", [lambda: jnp.zeros(6, jnp.int4), lambda: jax.random.split(jax.random.key(0), 6)])
def test_values_that_xla_packs_are_refused(make):
    with pytest.raises(TypeError, match="cannot move values"):
        gpusort.sort_by_key(X[0], make())


def test_the_handlers_error_reaches_python():
    with pytest.raises(Exception, match=r"INVALID_ARGUMENT.*each offset"):
        gpusort.sort_by_key(jax.device_put(X[0], jax.devices("cpu")[0]), offsets=OFFSETS[::-1])[0].block_until_ready()
