"""A call as plain Python values: what a module's `supports` receives."""

from __future__ import annotations

import math
from typing import NamedTuple

from seam_bridge.abi import DLTensor, RawCall

# By DLPack's type code: the start of seam's name for a type, and of the array libraries' name.
KINDS = {
    0: ("i", "int"),
    1: ("u", "uint"),
    2: ("f", "float"),
    4: ("bf", "bfloat"),
    5: ("c", "complex"),
}
REAL_PARAMETERS = frozenset(("min", "max", "atol", "init", "nan_value"))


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


class Call(NamedTuple):
    op: str
    inputs: tuple[Tensor, ...]
    outputs: tuple[Tensor, ...]
    params: dict[str, str | int | float]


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
    params = {}
    for param in raw.params[: raw.param_count]:
        name = param.name.decode()
        number = param.real if name in REAL_PARAMETERS else param.integer
        params[name] = param.text.decode() or number
    return Call(
        raw.op.decode(),
        tuple(map(read_tensor, raw.inputs[: raw.input_count])),
        tuple(map(read_tensor, raw.outputs[: raw.output_count])),
        params,
    )
