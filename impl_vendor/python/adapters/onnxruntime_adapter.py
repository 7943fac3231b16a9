"""ONNX Runtime on the CPU, with one model for all shapes. docs/python-adapters.md lists the calls.

Each operation is a function from a call to the ONNX nodes that compute it, or a reason to decline.
The nodes read x0, x1... and write y0, y1...; `axes`, `axis` and `k` are inputs too.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from onnx import TensorProto, helper
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidGraph
from onnxruntime.capi.onnxruntime_pybind11_state import NotImplemented as NoKernel

__version__ = onnxruntime.__version__
OPERATIONS = "transpose gather scatter top_k softmax normalize matmul attention"

IR_VERSION = 13
OPSET = 24  # in later ones, Attention is expanded into other operators and misses its own kernel
LATER_OPSETS = {"CumProd": 26}
OPTIONS = onnxruntime.SessionOptions()
OPTIONS.log_severity_level = 4  # errors arrive as exceptions
# A thread pool and an arena for each of hundreds of sessions would exhaust the worker.
OPTIONS.use_per_session_threads = False
OPTIONS.enable_cpu_mem_arena = False


class Node(NamedTuple):
    operator: str
    inputs: str
    outputs: str
    attributes: tuple[tuple[str, Any], ...]


Graph = tuple[Node, ...]


def node(operator: str, inputs: str, outputs: str = "y0", **attributes: Any) -> Graph:
    return (Node(operator, inputs, outputs, tuple(attributes.items())),)


def configure(threads: str = "0") -> None:
    onnxruntime.set_global_thread_pool_sizes(int(threads), 1)


def element_type(dtype: Any) -> Any:
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


@functools.lru_cache(maxsize=1024)
def session_for(graph: Graph, dtypes: tuple[str, ...]) -> Any:
    """None if ONNX or the runtime lacks one of the operators for these types."""
    types = {f"x{index}": element_type(dtype) for index, dtype in enumerate(dtypes)}
    types |= dict.fromkeys(("axes", "axis", "k"), TensorProto.INT64)
    read = {name for each in graph for name in each.inputs.split()}
    written = sorted(name for each in graph for name in each.outputs.split() if name[0] == "y")
    nodes = [
        helper.make_node(operator, inputs.split(), outputs.split(), **dict(attributes))
        for operator, inputs, outputs, attributes in graph
    ]
    inputs = [helper.make_tensor_value_info(name, types[name], None) for name in read & {*types}]
    model = helper.make_model(
        helper.make_graph(nodes, "call", inputs, map(helper.make_empty_tensor_value_info, written)),
        opset_imports=[helper.make_opsetid("", LATER_OPSETS.get(graph[0].operator, OPSET))],
        ir_version=IR_VERSION,
    )
    try:
        return onnxruntime.InferenceSession(
            model.SerializeToString(), OPTIONS, ["CPUExecutionProvider"]
        )
    except (InvalidGraph, NoKernel):
        return None


Planner = Callable[..., Graph | str]
PLANNERS: dict[str, Planner] = {}


def supports(call: Any) -> bool | str:
    if call.params.get("in_place", "none") != "none":
        return "ONNX has no operators that work in place"
    if not all(tensor.dense for tensor in call.inputs):
        return "ONNX's tensors have no strides"
    if any(tensor.type[0] == "c" for tensor in call.inputs):
        return "ONNX Runtime has no complex tensors"
    graph = PLANNERS[call.op](*call.inputs, out=call.outputs[0], **call.params)
    if isinstance(graph, str):
        return graph
    session = session_for(graph, tuple(tensor.dtype for tensor in call.inputs))
    return session is not None or "ONNX Runtime has no kernel for this type"


def operation(plan: Planner) -> Callable[..., None]:
    """Runs the planned nodes on the call's own memory."""

    def run(*arrays: Any, out: Any, **p: Any) -> None:
        outputs = out if isinstance(out, tuple) else (out,)
        graph = plan(*arrays, out=outputs[0], **p)
        session = session_for(graph, tuple(array.dtype.name for array in arrays))
        axis, k = np.array(p.get("axis", 0)), np.array([p.get("k", 0)])
        named = {"axis": axis, "axes": axis.reshape(1), "k": k}
        named |= {f"x{index}": array for index, array in enumerate(arrays)}
        named |= {f"y{index}": array for index, array in enumerate(outputs)}
        binding = session.io_binding()
        for each in session.get_inputs() + session.get_outputs():
            array = named[each.name]
            kind = TensorProto.BOOL if each.type == "tensor(bool)" else element_type(array.dtype)
            bind = binding.bind_output if each.name[0] == "y" else binding.bind_input
            bind(each.name, "cpu", 0, kind, array.shape, array.ctypes.data)
        session.run_with_iobinding(binding)

    PLANNERS[plan.__name__] = plan
    return run


def decline_fold(values: Any, out: Any, p: dict[str, Any]) -> str | None:
    if p.get("has_init") or p["combine"] in ("count", "last_nonzero"):
        return "ONNX has no initial values, count or forward fill"
    if p["combine"] not in ("all", "any") and out.dtype != values.dtype:
        return "ONNX computes in the values' type"
    if p["combine"] in ("min", "max") and p["nan"] != "none":
        return "ONNX does not say how NaN compares"
    return None if p["nan"] in ("none", "propagate") else "ONNX does not skip NaN"


@operation
def reduce(values: Any, *, out: Any, **p: Any) -> Graph | str:
    if p["combine"] in ("all", "any"):
        if values.size == 0:
            return "ONNX Runtime refuses to reduce an empty set of truth values"
        fold = node("ReduceMin" if p["combine"] == "all" else "ReduceMax", "truths axes")
        graph = node("Cast", "x0", "truths", to=TensorProto.BOOL) + fold
    else:
        graph = node("Reduce" + p["combine"][:4].title(), "x0 axes")
    return decline_fold(values, out, p) or graph


@operation
def arg_reduce(values: Any, *, out: Any, **p: Any) -> Graph | str:
    find = node("Arg" + p["combine"].title(), "x0", "y1", axis=p["axis"])
    return decline_fold(values, out, p) or find + node("GatherElements", "x0 y1", axis=p["axis"])


@operation
def scan(values: Any, *, out: Any, **p: Any) -> Graph | str:
    if p["combine"] not in ("sum", "product"):
        return "ONNX has only CumSum and CumProd"
    graph = node("Cum" + p["combine"][:4].title(), "x0 axis", exclusive=int(p["exclusive"]))
    return decline_fold(values, out, p) or graph


@operation
def transpose(values: Any, *, first: int, second: int, **_: Any) -> Graph:
    swapped = {first: second, second: first}
    return node("Transpose", "x0", perm=tuple(swapped.get(at, at) for at in range(values.ndim)))


@operation
def gather(_values: Any, _indices: Any, *, axis: int, form: str, **_: Any) -> Graph:
    return node("Gather" if form == "take" else "GatherElements", "x0 x1", axis=axis)


@operation
def scatter(values: Any, _indices: Any, _updates: Any, **p: Any) -> Graph | str:
    if p["form"] == "take":
        return "only ScatterElements is adapted"
    if p["combine"] == "set":
        return "ONNX forbids two updates to one cell, unless they are combined"
    if "float16" in str(values.dtype):
        return "ONNX Runtime does not combine half types in f32"
    reduction = p["combine"].replace("sum", "add")
    return node("ScatterElements", "x0 x1 x2", axis=p["axis"], reduction=reduction)


@operation
def top_k(_values: Any, *, axis: int, combine: str, nan: str, **p: Any) -> Graph | str:
    if nan != "none":
        return "ONNX does not say how NaN compares"
    order = {"largest": int(combine == "max"), "sorted": int(p["sorted"])}
    return node("TopK", "x0 k", "y0 y1", axis=axis, **order)


@operation
def softmax(_values: Any, *, axis: int, log: int, **_: Any) -> Graph:
    return node("LogSoftmax" if log else "Softmax", "x0", axis=axis)


@operation
def normalize(values: Any, *affine: Any, kind: str, eps: float, **_: Any) -> Graph | str:
    if values.dtype == "float64":
        return "ONNX's norms take their statistics and `epsilon` in f32"
    if values.shape[-1] == 0:
        return "ONNX Runtime refuses to normalize an empty row"
    if kind == "layer":
        return node("LayerNormalization", "x0 x1 x2"[: 2 + 3 * len(affine)], epsilon=eps)
    return node("RMSNormalization", "x0 x1", epsilon=eps) if len(affine) == 1 else "it has no bias"


@operation
def matmul(a: Any, _b: Any, **_: Any) -> Graph:
    return node("MatMulInteger" if a.dtype == "int8" else "MatMul", "x0 x1")


@operation
def attention(q: Any, k: Any, v: Any, *, causal: str, scale: float, **_: Any) -> Graph | str:
    if 0 in (q.size, k.size, v.size):
        return "ONNX Runtime refuses an empty query, key or value"
    if causal == "bottom_right":
        return "without a cache, is_causal is aligned at the top left"
    if scale < 0 or q.dtype == "float64":
        return "ONNX takes the root of `scale`, which is an f32"
    options: dict[str, Any] = {"scale": scale} if scale else {}
    return node("Attention", "x0 x1 x2", is_causal=int(causal != "none"), **options)
