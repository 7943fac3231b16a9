"""A call as plain Python values: what a module's `supports` receives."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from seam_bridge.abi import DLTensor, RawCall
from seam_bridge.operation import OPERATIONS

# By DLPack's type code: the start of seam's name for a type, and of the array libraries' name.
KINDS = {
    0: ("i", "int"),
    1: ("u", "uint"),
    2: ("f", "float"),
    4: ("bf", "bfloat"),
    5: ("c", "complex"),
}


class Tensor(NamedTuple):
    """Where an array's elements lie. `strides` count elements."""

    type: str
    dtype: str
    itemsize: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    memory: int
    byte_offset: int

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def byte_strides(self) -> tuple[int, ...]:
        return tuple(stride * self.itemsize for stride in self.strides)

    @property
    def dense(self) -> bool:
        """Whether the elements lie in row-major order with no gaps."""
        return self.size == 0 or all(
            extent == 1 or stride == math.prod(self.shape[axis + 1 :])
            for axis, (extent, stride) in enumerate(zip(self.shape, self.strides, strict=True))
        )


class CallFields(NamedTuple):
    op: str
    inputs: tuple[Tensor, ...]
    outputs: tuple[Tensor, ...]
    params: dict[str, Any]


class Call(CallFields):
    extents: dict[str, int]  # the named ones, which only newer operations have


def read_tensor(raw: DLTensor) -> Tensor:
    short, long = KINDS[raw.code]
    bits, rank = raw.bits, raw.ndim
    return Tensor(
        f"{short}{bits}",
        f"{long}{bits}",
        bits // 8,
        tuple(raw.shape[:rank]),
        tuple(raw.strides[:rank]),
        raw.data or 0,
        raw.byte_offset,
    )


def read_call(raw: RawCall) -> Call:
    op = raw.op.decode()
    described = OPERATIONS[op]
    params, extents = {}, {}
    for param in raw.params[: raw.param_count]:
        name = param.name.decode()
        if name in described.params:
            params[name] = described.value_of(name, param)
        else:
            extents[name] = param.integer
    call = Call(
        op,
        tuple(map(read_tensor, raw.inputs[: raw.input_count])),
        tuple(map(read_tensor, raw.outputs[: raw.output_count])),
        params,
    )
    call.extents = extents
    return call
