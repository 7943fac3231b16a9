"""seamtest.check on Triton kernels. scripts/checks/seamtest-triton runs this."""

import numpy as np
import pytest

import seamtest
from harness import BUILD

torch = pytest.importorskip("torch")
triton = pytest.importorskip("triton")
tl = pytest.importorskip("triton.language")

pytestmark = pytest.mark.filterwarnings("ignore::seamtest.CoverageWarning")


@seamtest.op("x: f32[M,N] -> y: f32[M,N]")
def softmax(x):
    e = np.exp(x - x.max(-1, keepdims=True))
    return e / e.sum(-1, keepdims=True)


@seamtest.op("x: f32[M,N], w: f32[N] -> y: f32[M,N]", params={"eps": [1e-5]})
def layer_norm(x, w, *, eps):
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + eps) * w


@seamtest.op("a: f32[M,K], b: f32[K,N] -> c: f32[M,N]", exact="integers", work="2*M*N*K")
def matmul(a, b):
    return a @ b


@triton.jit
def softmax_rows(x, y, n, row_stride, stride, BLOCK: tl.constexpr, BUG: tl.constexpr):
    row, at = tl.program_id(0).to(tl.int64), tl.arange(0, BLOCK).to(tl.int64)
    v = tl.load(x + row * row_stride + at * stride, at < n + (BUG == "mask"), -float("inf"))
    e = tl.exp(v - tl.max(v, 0))
    tl.store(y + row * n + at, e / tl.sum(e, 0), at < n)


def triton_softmax(x, bug):
    y, (m, n) = x.new_empty(x.shape), x.shape
    strides = (n, x.stride(1)) if bug == "stride" else x.stride()
    softmax_rows[(m,)](x, y, n, *strides, triton.next_power_of_2(n), bug)
    return y


@triton.jit
def norm_rows(x, w, y, n, eps, BUG: tl.constexpr):
    start = tl.program_id(0).to(tl.int64) * n
    first = tl.load(x + start)
    total = tl.zeros([512], tl.float32)
    for i in range(0, n, 512):
        at = i + tl.arange(0, 512)
        v = tl.where(at < n, tl.load(x + start + at, at < n) - first, 0.0)
        if BUG == "carry":
            total = v
        else:
            total += v
    mean = first + tl.sum(total, 0) / n
    total = tl.zeros([512], tl.float32)
    for i in range(0, n, 512):
        at = i + tl.arange(0, 512)
        v = tl.where(at < n, tl.load(x + start + at, at < n) - mean, 0.0)
        total += v * v
    scale = 1 / tl.sqrt(tl.sum(total, 0) / n + eps)
    for i in range(0, n, 512):
        at = i + tl.arange(0, 512)
        v = (tl.load(x + start + at, at < n) - mean) * scale
        tl.store(y + start + at, v * tl.load(w + at, at < n), at < n + (BUG == "mask"))


def triton_layer_norm(x, w, bug):
    y = x.new_empty(x.shape)
    norm_rows[(len(x),)](x.contiguous(), w.contiguous(), y, x.shape[1], 1e-5, bug)
    return y


@triton.autotune([triton.Config({"TILE": 32}), triton.Config({"TILE": 64})], key=["m", "n"])
@triton.jit
def matmul_tiles(a, b, c, m, n, k, BUG: tl.constexpr, TILE: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros([TILE, TILE], tl.float32)
    for i in range(0, k, 32):
        at = i + tl.arange(0, 32)
        left = tl.load(a + rows * k + at[None, :], (rows < m) & (at[None, :] < k), 0.0)
        right = tl.load(b + at[:, None] * n + columns, (at[:, None] < k) & (columns < n), 0.0)
        if BUG == "carry":
            total = tl.dot(left, right, input_precision="ieee")
        else:
            total += tl.dot(left, right, input_precision="ieee")
    tl.store(c + rows * n + columns, total, (rows < m) & (columns < n))


def triton_matmul(a, b, bug):
    (m, k), n = a.shape, b.shape[1]
    c = a.new_empty(m, n)

    def grid(config):
        return triton.cdiv(m, config["TILE"]), triton.cdiv(n, config["TILE"])

    matmul_tiles[grid](a.contiguous(), b if bug == "stride" else b.contiguous(), c, m, n, k, bug)
    return c


KERNELS = {softmax: triton_softmax, layer_norm: triton_layer_norm, matmul: triton_matmul}


@pytest.fixture(params=["cpu", "ptx"])
def device(request):
    if request.param == "ptx" and not (BUILD / "lib/seam/ptx/libseam-ptx.so").exists():
        pytest.skip("the PTX emulator is not in this build")
    return request.param


def check(operation, device, bug="", **options):
    kernel = KERNELS[operation]
    if operation is softmax:  # its one block must hold a row
        options["where"] = lambda N: N <= 8192
    return seamtest.check(
        lambda *inputs: kernel(*inputs, bug),
        against=operation,
        arrays="torch",
        device=device,
        budget=30,
        **options,
    )


@pytest.mark.parametrize("operation", KERNELS, ids=lambda operation: operation.__name__)
def test_a_right_kernel_passes_past_its_tile(operation, device):
    passed = check(operation, device)
    print(passed)
    assert passed.extents["N"][1] > 512


@pytest.mark.parametrize(
    ("operation", "bug", "words"),
    [
        (softmax, "mask", "read.* 'x'"),
        (softmax, "stride", "x.layout="),
        (layer_norm, "carry", "passes up to N=512, fails from N=513"),
        (layer_norm, "mask", "wr[oi]te.* 'y'"),
        (matmul, "carry", "passes up to K=32, fails from K=33"),
        (matmul, "stride", "b.layout="),
    ],
)
def test_a_broken_kernel_fails_with_its_boundary(operation, bug, words, device):
    with pytest.raises(AssertionError, match=words) as raised:
        check(operation, device, bug)
    print(raised.value)
