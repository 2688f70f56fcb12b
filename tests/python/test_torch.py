"""The operator: against torch.sort, and under autograd, torch.func, torch.compile, torch.export and CUDA graphs."""

import gpusort
import numpy as np
import pytest
from array_kinds import hard_keys, import_torch
from gpu_memory import needs_emulator

torch, DEVICE = import_torch()
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")  # PyTorch's own


def distinct(*shape, seed=0, grad=False):
    numbers = np.random.default_rng(seed).permutation(int(np.prod(shape))).reshape(shape)
    return torch.tensor(numbers, dtype=torch.float64, device=DEVICE, requires_grad=grad)


def assert_equal(found, wanted):
    torch.testing.assert_close(found, wanted, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("descending", [False, True])
def test_it_is_torch_sort(dtype, descending):
    x = torch.from_numpy(hard_keys("float32", (4, 90))).to(dtype)
    for axis in 0, 1:
        found = gpusort.sort_with_indices(x.to(DEVICE), axis, descending=descending, nans=("last", "first")[descending])
        assert_equal([y.cpu() for y in found], list(x.sort(dim=axis, descending=descending, stable=True)))


def test_expanded_negated_and_conjugated_views_and_parameters():
    x = distinct(2, 9)
    z = torch.complex(x, x).conj()
    for view in x[:1].expand(3, 9), z.imag, x.T, torch.nn.Parameter(x):
        assert_equal(gpusort.sort(view), view.sort().values)
    assert_equal(gpusort.sort_by_key(x, z)[1], z.gather(1, x.argsort()))
    assert gpusort.argsort(x, dtype=torch.int32).dtype == torch.int32
    with torch.inference_mode():
        assert_equal(gpusort.sort(x), x.sort().values)


def test_other_devices_and_layouts():
    x = distinct(5)
    assert gpusort.argsort(x.to("meta")).device.type == "meta"
    with pytest.raises(ValueError, match="different devices"):
        gpusort.sort_by_key(x, x.to("meta"))
    with pytest.raises(NotImplementedError, match="Sparse"):
        gpusort.sort(x.to_sparse())


def test_the_operator_checks_its_own_arguments():
    x = distinct(5)
    gpusort.sort(x)
    for keys, values, index_bytes in ([x], [x[1:]], 0), ([x, x], [x], 8), ([x], [], 2), ([x[0]], [], 0):
        with pytest.raises(ValueError, match=r"shape|gpusort::sort"):
            torch.ops.gpusort.sort(keys, values, None, False, "last", True, index_bytes)


OFFSETS = torch.tensor([1, 3, 5], device=DEVICE)
DIFFERENTIABLE = {
    "sort": lambda x, y: gpusort.sort(x, 0, descending=True),
    "sort_with_indices": lambda x, y: gpusort.sort_with_indices(x, dtype="int32").values,
    "flat": lambda x, y: gpusort.sort(x, None),
    "values": lambda x, y: gpusort.sort_by_key(x, y, x.long(), x * 2)[1::2],
    "only values": lambda x, y: gpusort.sort_by_key(x.long(), y)[1],
    "segments": lambda x, y: gpusort.sort_by_key(x, y, offsets=OFFSETS, axis=None),
}


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_gradients_match_finite_differences(name):
    arrays = (distinct(2, 3) + 0.5).requires_grad_(), distinct(2, 3, 2, grad=True)
    assert torch.autograd.gradcheck(DIFFERENTIABLE[name], arrays, check_forward_ad=True, fast_mode=True)
    assert torch.autograd.gradgradcheck(DIFFERENTIABLE[name], arrays, fast_mode=True)


def test_only_outputs_of_inputs_with_a_gradient_have_one():
    outputs = gpusort.sort_by_key(distinct(4), distinct(4, grad=True), distinct(4))
    assert [x.requires_grad for x in outputs] == [False, True, False]


def test_torch_func():
    x, weights = distinct(3, 5), distinct(5, seed=1)
    ours, theirs = (lambda row: gpusort.sort(row) @ weights), (lambda row: row.sort().values @ weights)
    assert_equal(*(torch.func.vmap(torch.func.grad(each))(x) for each in (ours, theirs)))
    assert_equal(torch.func.vmap(gpusort.argsort, 1)(x), x.T.argsort())
    segments = torch.func.vmap(lambda row: gpusort.sort_by_key(row, offsets=OFFSETS)[0])
    assert_equal(segments(x), torch.stack([gpusort.sort_by_key(row, offsets=OFFSETS)[0] for row in x]))


def test_opcheck():
    gpusort.sort(x := distinct(2, 5, grad=True))
    torch.library.opcheck(torch.ops.gpusort.sort.default, ([x], [x.detach().float()], None, True, "last", True, 8))


def model(x):
    values, indices = gpusort.sort_with_indices(x * 2, 0, descending=True)
    return values * indices + gpusort.sort(x) + gpusort.lexsort([x, indices], dtype=torch.int32)


def test_it_compiles_to_one_graph_for_every_size():
    compiled = torch.compile(
        model, fullgraph=True, dynamic=True, backend="inductor" if DEVICE == "cuda" else "aot_eager"
    )
    with torch._dynamo.config.patch(error_on_recompile=True):
        for shape in (4, 6), (5, 9):
            x = distinct(*shape, grad=True)
            found, wanted = compiled(x), model(x)
            assert_equal(found, wanted)
            assert_equal(*(torch.autograd.grad(y.square().sum(), x) for y in (found, wanted)))


def test_it_exports():
    module = type("Model", (torch.nn.Module,), {"forward": lambda self, x: model(x)})()
    program = torch.export.export(module, (distinct(4, 6),))
    assert "gpusort.sort" in str(program.graph)
    assert_equal(program.module()(distinct(4, 6, seed=1)), model(distinct(4, 6, seed=1)))


@needs_emulator
def test_a_cuda_tensor_is_read_in_place_on_the_current_stream_with_torchs_memory(monkeypatch):
    x, passed, sort = distinct(3, 20_000), [], gpusort._native.sort
    monkeypatch.setattr(torch.Tensor, "is_cuda", True)
    monkeypatch.setattr(torch.Tensor, "get_device", lambda _: 3)
    monkeypatch.setattr(torch._C, "_cuda_getCurrentRawStream", lambda device: 1000 + device, raising=False)
    monkeypatch.setattr(gpusort._native, "sort", lambda *words: passed.append(words[1:]) or sort(*words))
    result = gpusort.sort(x)
    ((addresses, *place),) = passed
    assert (addresses[:2], len(addresses), place) == ([x.data_ptr(), result.data_ptr()], 3, [3, 1003])
    assert torch.equal(result, x.sort().values)


@pytest.mark.skipif(DEVICE != "cuda", reason="it needs a GPU")
def test_a_call_is_captured_and_replayed_on_new_keys():
    x, graph = distinct(1 << 20), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        found = gpusort.sort_with_indices(x)
    x.copy_(distinct(1 << 20, seed=1))
    graph.replay()
    assert_equal(tuple(found), tuple(x.sort(stable=True)))
