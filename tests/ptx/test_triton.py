"""Triton's kernels on the PTX emulator. It needs torch and triton, which CI does not install."""

import inspect

import pytest

from harness import BUILD

try:
    import torch
    import triton
    import triton.language as tl
except ImportError as absent:
    pytest.skip(f"{absent.name} is not installed", allow_module_level=True)

from seamtest import triton_ptx


@pytest.fixture(autouse=True, params=[0, 2])
def emulator(request, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "triton"))
    triton_ptx.activate(BUILD / "lib" / "seam" / "ptx" / "libseam-ptx.so")
    triton_ptx.use_schedule(request.param, 1)
    torch.manual_seed(1)


@triton.jit
def softmax(x, out, columns, BLOCK: tl.constexpr, MASKED: tl.constexpr):
    at = tl.arange(0, BLOCK)
    start = tl.program_id(0) * columns
    mask = at < (columns if MASKED else BLOCK)
    row = tl.load(x + start + at, mask=mask, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(out + start + at, powers / tl.sum(powers, 0), mask=at < columns)


@triton.autotune(
    [triton.Config({"TILE": 32}, num_stages=3), triton.Config({"TILE": 64}, num_stages=1)], ["m"]
)
@triton.jit
def matmul(a, b, c, m, n, k, TILE: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, k, 32):
        inner = start + tl.arange(0, 32)
        left = tl.load(a + rows * k + inner[None, :], (rows < m) & (inner[None, :] < k), 0)
        right = tl.load(b + inner[:, None] * n + columns, (inner[:, None] < k) & (columns < n), 0)
        total = tl.dot(left, right, total)
    tl.store(c + rows * n + columns, total, (rows < m) & (columns < n))


@triton.jit
def scale_and_sum(x, total, factor, ATOMIC: tl.constexpr):
    at = tl.program_id(0) * 16 + tl.arange(0, 16)
    scaled = tl.load(x + at) * factor
    tl.store(x + at, tl.cumsum(scaled, 0))
    if ATOMIC:
        tl.atomic_add(total, tl.sum(scaled, 0))
    else:
        tl.store(total, tl.load(total) + tl.sum(scaled, 0))


def place_of(kernel, text):
    lines, first = inspect.getsourcelines(kernel.fn)
    return f"test_triton.py:{first + next(i for i, line in enumerate(lines) if text in line)}: "


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("columns", [1, 100, 1024])
def test_softmax(columns, dtype):
    x = torch.randn(7, columns, dtype=dtype)
    out = torch.empty_like(x)
    softmax[(7,)](x, out, columns, triton.next_power_of_2(columns), True)
    torch.testing.assert_close(out, x.softmax(1))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
@pytest.mark.parametrize(("m", "n", "k"), [(64, 96, 128), (37, 50, 45)])
def test_matmul(m, n, k, dtype):
    a, b = (torch.randint(-4, 5, shape).to(dtype) for shape in [(m, k), (k, n)])
    c = torch.empty(m, n)
    matmul[lambda tuned: (triton.cdiv(m, tuned["TILE"]), triton.cdiv(n, tuned["TILE"]))](
        a, b, c, m, n, k
    )
    assert torch.equal(c, a.float() @ b.float())


def test_an_update_in_place_of_less_than_a_block_is_no_race():
    x, total = torch.ones(4, 16), torch.zeros(1)
    scale_and_sum[(4,)](x, total, 0.5, True)
    assert total.item() == 32 and x[3, 15].item() == 8


def test_a_missing_mask_is_named():
    x = torch.randn(3, 100)
    with pytest.raises(triton_ptx.KernelFault) as fault:
        softmax[(3,)](x, torch.empty_like(x), 100, 128, False)
    assert place_of(softmax, "tl.load") + "out of bounds" in str(fault.value)
    assert "the tensor 'x', past the end of its 1200 bytes" in str(fault.value)


def test_a_race_between_programs_is_named():
    with pytest.raises(triton_ptx.KernelFault) as fault:
        scale_and_sum[(4,)](torch.ones(64), torch.zeros(1), 0.5, False)
    assert place_of(scale_and_sum, "tl.load(total)") + "race" in str(fault.value)
