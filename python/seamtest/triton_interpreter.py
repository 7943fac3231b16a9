"""Watches Triton's interpreter: names stray accesses, and gives up on launches that are too slow.

This stands on the interpreter's internal interfaces.
"""

from __future__ import annotations

import contextlib
import math
import traceback
import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from triton.runtime import autotuner, interpreter

from seam_bridge.abi import GAVE_UP, Refusal

# The interpreter makes about 800 loads and stores a second. A launch gets a tenth of the budget.
ACCESSES_PER_BUDGET_SECOND = 80
LEAST_SECONDS, MOST_SECONDS = 5, 100


class Stop(BaseException):
    """Carries a refusal past the interpreter, which rewords every Exception."""


class Region(NamedTuple):
    """The storage behind an argument, all of which a kernel may use."""

    name: str
    first: int  # the address of element 0
    start: int
    end: int


def regions_of(name: str, value: Any) -> Iterator[Region]:
    if isinstance(value, tuple):
        for index, member in enumerate(value):
            yield from regions_of(f"{name}[{index}]", member)
    elif hasattr(value, "untyped_storage"):
        start = value.untyped_storage().data_ptr()
        yield Region(name, value.data_ptr(), start, start + value.untyped_storage().nbytes())
    elif getattr(value, "base", None) is not None:  # a descriptor, or triton.reinterpret
        yield from regions_of(name, value.base)


def place_in_kernel() -> str:
    for frame in reversed(traceback.extract_stack()):
        if "/triton/" not in frame.filename and frame.filename != __file__:
            return f"{frame.name} ({frame.filename.rpartition('/')[2]}, line {frame.lineno})"
    return "the kernel"


class Watcher:
    def __init__(self, most_accesses: float) -> None:
        self.most_accesses = most_accesses
        self.regions: list[Region] = []
        self.accesses = self.programs = 0

    def begin_launch(self, executor: Any, inputs: Any, keywords: dict[str, Any]) -> None:
        arguments = [*zip(executor.arg_names, inputs, strict=False), *keywords.items()]
        self.regions = [region for pair in arguments for region in regions_of(*pair)]
        self.accesses = self.programs = 0

    def begin_program(self, builder: Any, *_: Any) -> None:
        """Only finished programs are projected from, so that a hang is still a hang."""
        total = math.prod(builder.grid_dim)
        if self.programs == 1 and max(self.accesses, 1) * total > self.most_accesses:
            why = f"{total} programs are too many for Triton's interpreter in this budget"
            raise Stop(Refusal(why, GAVE_UP))
        self.programs += 1

    def forget_regions(self, *_: Any) -> None:
        """A pointer made from an integer may lead to a tensor that is no argument."""
        self.regions = []

    def access(self, verb: str, pointers: Any, mask: Any) -> None:
        self.accesses += 1
        if not self.regions:
            return
        addresses = pointers.data.ravel()
        if mask is not None:
            active = mask if isinstance(mask, np.ndarray) else mask.data
            addresses = pointers.data[np.broadcast_to(active, pointers.data.shape).astype(bool)]
        if addresses.size == 0:
            return
        size = max(pointers.get_element_ty().primitive_bitwidth // 8, 1)
        lowest, highest = int(addresses.min()), int(addresses.max())
        if any(each.start <= lowest and highest + size <= each.end for each in self.regions):
            return
        inside = [
            (addresses >= each.start) & (addresses + size <= each.end) for each in self.regions
        ]
        strays = addresses[~np.logical_or.reduce(inside)]
        if strays.size == 0:
            return
        anchor = int(addresses[0])  # later lanes may have strayed into a neighbour
        meant = min(self.regions, key=lambda each: max(each.start - anchor, anchor - each.end + 1))
        side = "before the start" if int(strays[0]) < meant.start else "past the end"
        offset, last = (int(strays[0]) - meant.first) // size, (meant.end - meant.first) // size - 1
        why = f"{verb} {side} of '{meant.name}', at offset {offset} where the last is {last}"
        raise Stop(Refusal(f"{why}, in {place_in_kernel()}"))


def rank_config(tuner: Any, *_: Any, config: Any, **__: Any) -> list[int]:
    """Nothing can be timed, so each shape gets one of the configurations, always the same."""
    shapes = [tuple(value.shape) for value in tuner.nargs.values() if hasattr(value, "shape")]
    return [zlib.adler32(repr(shapes).encode()) * zlib.crc32(str(config).encode()) % 65521]


@contextlib.contextmanager
def watching(budget: float | None) -> Iterator[None]:
    seconds = min(max(budget or MOST_SECONDS, LEAST_SECONDS), MOST_SECONDS)
    watcher = Watcher(ACCESSES_PER_BUDGET_SECOND * seconds)
    builder = interpreter.InterpreterBuilder
    hooks: dict[str, Callable[..., None]] = {
        "set_grid_idx": watcher.begin_program,
        "create_int_to_ptr": watcher.forget_regions,
        "create_masked_load": lambda _, at, mask, *__: watcher.access("read", at, mask),
        "create_masked_store": lambda _, at, __, mask, *___: watcher.access("wrote", at, mask),
        "create_atomic_rmw": lambda _, __, at, ___, mask, *____: watcher.access("wrote", at, mask),
        "create_atomic_cas": lambda _, at, *__: watcher.access("wrote", at, None),
    }

    def hooked(owner: type, name: str, hook: Callable[..., None]) -> Any:
        original = getattr(owner, name)

        def method(*arguments: Any, **keywords: Any) -> Any:
            hook(*arguments)
            return original(*arguments, **keywords)

        return mock.patch.object(owner, name, method)

    with contextlib.ExitStack() as patches:
        for name, hook in hooks.items():
            patches.enter_context(hooked(builder, name, hook))
        patches.enter_context(
            hooked(interpreter.GridExecutor, "_init_args_hst", watcher.begin_launch)
        )
        patches.enter_context(mock.patch.object(autotuner.Autotuner, "_bench", rank_config))
        try:
            yield
        except Stop as stop:
            raise stop.args[0] from None
