"""The Triton kernels of Liger-Kernel. docs/python-adapters.md lists the calls."""

from importlib.metadata import version
from typing import Any

from seam_adapters import triton_device

triton_device.prepare()

from liger_kernel.ops import (  # noqa: E402
    LigerLayerNormFunction,
    LigerRMSNormFunction,
    LigerSoftmaxFunction,
)

__version__ = version("liger_kernel")
ARRAYS = "torch"
DEVICE = triton_device.DEVICE
OPERATIONS = ("softmax", "normalize")
__seam_simulator__ = triton_device.IS_SIMULATED
__seam_invoke__ = triton_device.invoke

LONGEST_NORM = 65536
MOST_INTERPRETED_ROWS = 16  # each is a program, and takes milliseconds


def supports(call: Any) -> bool | str:
    values, p = call.inputs[0], call.params
    if values.size == 0:
        return "Liger takes no empty tensors"
    if values.type == "f64":
        return "Liger computes in f32"
    if call.op == "softmax" and (p["log"] or p["axis"] != values.ndim - 1):
        return "Liger has only the plain softmax, along the last axis"
    if call.op == "normalize":
        if (p["kind"] == "layer") != (len(call.inputs) == 3):
            return "Liger's layer norm needs a bias, and its RMS norm has none"
        if values.shape[-1] > LONGEST_NORM:
            return "Liger refuses a row that does not fit one block"
    if triton_device.IS_INTERPRETED and values.size > MOST_INTERPRETED_ROWS * values.shape[-1]:
        return "too large for Triton's interpreter"
    return triton_device.why_not_interpretable(call) or True


def softmax(values: Any) -> Any:
    return LigerSoftmaxFunction.apply(values)


def normalize(values: Any, weight: Any, bias: Any = None, *, kind: str, eps: float) -> Any:
    if kind == "layer":
        return LigerLayerNormFunction.apply(values, weight, bias, eps)
    return LigerRMSNormFunction.apply(values, weight, eps, 0.0, "gemma")  # which rounds only once
