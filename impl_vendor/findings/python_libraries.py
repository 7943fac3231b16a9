"""Confirms the findings on each Python library that is installed. It does not use seam."""

import importlib.util
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

SKIPPED = 77
INF, NAN = np.inf, np.nan

Finding = tuple[str, object, object]  # its code, what is observed, and what is right


def numpy() -> Iterator[Finding]:
    yield "N1, negative zeros", int(np.signbit(np.sort([0.0, 0.0, 0.0, 0.0, -0.0])).sum()), 1
    yield "D3, negative NaNs", int(np.signbit(np.sort([-NAN, 1.0])).sum()), 1
    yield "D4", int(np.nanargmin([NAN, INF])), 1


def torch() -> Iterator[Finding]:
    import torch

    source, first = torch.tensor([complex(INF, 4)]), torch.tensor([0])
    yield "Y1", torch.zeros_like(source).index_add_(0, first, source).item(), complex(INF, 4)
    ones, attend = torch.ones(1, 1, 2, 1), torch.nn.functional.scaled_dot_product_attention
    yield "Y2", attend(ones, ones, ones, is_causal=True, scale=-1.0)[0, 0, 0].item(), 1
    column, whole = torch.tensor([[1.0, 2.0]]).t(), torch.tensor([[0, 1], [0, 1]])
    sums = torch.segment_reduce(column, "sum", offsets=whole, axis=1)
    yield "Y3, sums are the elements", torch.equal(sums, column), True
    nan = torch.tensor([0x7C01], dtype=torch.int16).view(torch.float16)
    yield "E1, bits", nan.scatter(0, first, nan).view(torch.int16).item(), 0x7C01
    logits = torch.tensor([0, -8], dtype=torch.bfloat16)
    yield "Z1", logits.log_softmax(0)[0].item(), logits.float().log_softmax(0)[0].bfloat16().item()


JAX_ATTENTION = """import jax
q, k = (jax.numpy.ones((1, n, 1, 1), "bfloat16") for n in {lengths})
jax.jit(jax.nn.dot_product_attention)(q, k, k).block_until_ready()"""


def jax_attention_stops_with(words: str, lengths: tuple[int, int]) -> bool:
    command = [sys.executable, "-c", JAX_ATTENTION.format(lengths=lengths)]
    return words in subprocess.run(command, capture_output=True, text=True, check=False).stderr


def jax() -> Iterator[Finding]:
    import jax

    yield "J1", int(jax.lax.top_k(np.array([-0.0, 0.0]), 1)[1][0]), 0
    yield "J2", int(jax.numpy.nanargmin(np.array([NAN, INF]))), 1
    yield "J3, is NaN", bool(np.isnan(jax.numpy.max(np.r_[NAN, np.ones(4095)]))), True
    zeros = jax.numpy.sort(np.array([-0.0, 0.0]), descending=True, stable=True)
    yield "J4, signs", np.signbit(zeros).tolist(), [True, False]
    yield "J5, raises", jax_attention_stops_with("Algorithm not supported", (1, 1)), False
    yield "J6, aborts", jax_attention_stops_with("Check failed", (32, 128)), False
    nan = np.array([0x7FC1], np.uint16).view(jax.numpy.bfloat16)
    yield "E3, bits", np.asarray(jax.numpy.take(nan, np.array([0]))).view(np.uint16).item(), 0x7FC1


def run_onnx(text: str, into: np.ndarray, **inputs: Any) -> Any:
    import onnx
    import onnxruntime

    model = onnx.parser.parse_model('<ir_version: 10, opset_import: ["": 23]> model ' + text)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    binding = session.io_binding()
    for name, array in inputs.items():
        binding.bind_cpu_input(name, array)
    binding.bind_output("y", "cpu", 0, into.dtype, into.shape, into.ctypes.data)
    session.run_with_iobinding(binding)
    return into.item()


def onnxruntime() -> Iterator[Finding]:
    model = "(int8[1,K] a, int8[K,1] b) => (int32[1,1] y) { y = MatMulInteger(a, b) }"
    a = np.zeros((1, 0), np.int8)
    yield "X1", run_onnx(model, np.full((1, 1), 7, np.int32), a=a, b=a.T), 0
    model = "(int64[1] x) => (int64[1] y) { y = ReduceSum(x) }"
    yield "Z3", run_onnx(model, np.array([0]), x=np.array([2**53 + 1])), 2**53 + 1
    model = """(float16[1,1,1,1] q, float16[1,1,1,1] v) => (float16[1,1,1,1] y)
        { y = Attention(q, q, v) }"""
    one = np.ones((1, 1, 1, 1), np.half)
    yield "E4, is finite", bool(np.isfinite(run_onnx(model, 0 * one, q=256 * one, v=one))), True


def pyopencl() -> Iterator[Finding]:
    import pyopencl as cl
    from pyopencl import algorithm, array, tools

    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    array.to_device(queue, np.array([7], np.uint32), pool)  # the count reuses this memory
    empty = array.empty(queue, 0, np.int32, allocator=pool)
    yield "Q1", algorithm.copy_if(empty, "ary[i] > 0")[1].get().item(), 0
    byte = array.to_device(queue, np.array([1], np.uint8))
    yield "Q2", array.sum(byte, np.uint32, initial=np.uint32(256)).get().item(), 257
    infinite = array.to_device(queue, np.array([complex(INF, 4)], np.complex64))
    yield "Q3", (infinite + np.complex64(1)).get().item(), complex(INF, 4)


def confirm(finding: str, observed: object, right: object) -> bool:
    holds = observed != right
    verdict = "confirmed" if holds else "NOT CONFIRMED"
    print(f"{verdict} {finding}: expected {right}, observed {observed}")
    return holds


def main() -> int:
    held = []
    for library in (numpy, torch, jax, onnxruntime, pyopencl):
        if importlib.util.find_spec(library.__name__):
            held += [confirm(*finding) for finding in library()]
        else:
            print(f"skipped: {library.__name__} is not installed")
    # NumPy picks its sort by the processor, so even the recorded version may be right here.
    return 0 if all(held) else SKIPPED


if __name__ == "__main__":
    sys.exit(main())
