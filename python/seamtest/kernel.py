"""A user's kernel with the options of `check`, as the bridge's module sees it."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from seam_bridge.answers import Misuse, objection_in
from seam_bridge.call import Call
from seam_bridge.function import Function
from seam_bridge.operation import OPERATIONS


@dataclass
class Kernel:
    function: Callable[..., Any]
    arrays: str
    device: str  # "interpreter", "ptx", or a choice of the bridge's
    where: Callable[..., object] | None = None
    dense: bool = False
    budget: float | None = None

    @property
    def library(self) -> str:
        """Whose arrays the bridge makes."""
        return "numpy" if self.arrays == "jax" else self.arrays

    @property
    def is_simulated(self) -> bool:
        return self.device in ("interpreter", "ptx")

    @property
    def bridge_device(self) -> str:
        return "cpu" if self.is_simulated or self.arrays == "jax" else self.device

    def environment(self) -> dict[str, str]:
        environment = dict(os.environ)
        if self.device == "interpreter":
            environment["TRITON_INTERPRET"] = "1"
        elif self.device == "ptx":
            environment.pop("TRITON_INTERPRET", None)
        if self.arrays == "jax" and "jax" in sys.modules:
            environment["JAX_ENABLE_X64"] = str(int(sys.modules["jax"].config.jax_enable_x64))
        if self.arrays == "jax" and self.device in ("cpu", "cuda"):
            environment["JAX_PLATFORMS"] = self.device
        return environment

    def prepare(self) -> Callable[..., Any]:
        """Readies this process's device, and gives the function that takes the bridge's arrays."""
        if self.device == "ptx":
            from seamtest import triton_ptx

            triton_ptx.activate()
        return on_numpy_arrays(self.function) if self.arrays == "jax" else self.function

    def watched(self) -> Any:
        """The context of each call."""
        if self.device != "interpreter":
            return contextlib.nullcontext()
        from seamtest.triton_interpreter import watching

        return watching(self.budget)

    @functools.cached_property
    def signature(self) -> Function:
        return Function(self.function)

    @functools.cached_property
    def condition(self) -> Function | None:
        return Function(self.where) if self.where else None

    @functools.cached_property
    def by_position(self) -> list[inspect.Parameter] | None:
        """The arguments that can be given by position; None if they are unknown, or unlimited."""
        if self.signature.is_native:
            return None
        parameters = inspect.signature(self.function).parameters.values()
        if any(each.kind is each.VAR_POSITIONAL for each in parameters):
            return None
        return [each for each in parameters if each.kind < each.VAR_POSITIONAL]

    def most_inputs(self, call: Call) -> int:
        if self.by_position is None:
            return len(call.inputs)
        # Inputs go by position, so none can follow a parameter.
        taken = [each.name in call.params or each.name == "out" for each in self.by_position]
        # A later argument with a default of its own, such as `axis=-1`, means something else.
        for place, each in enumerate(self.by_position):
            has_default = each.default is not each.empty and each.default is not None
            taken[place] |= has_default and place >= OPERATIONS[call.op].least_inputs
        places, named = [*taken, True].index(True), len(self.signature.inputs_by_keyword(call))
        return places + named if places + named >= len(OPERATIONS[call.op].inputs) else places

    def supports(self, call: Call, departures: list[str]) -> bool | str:
        described, names = OPERATIONS[call.op], self.signature
        for name in departures:
            if not (name in names.names if name == "out" else names.takes(name)):
                return f"the kernel does not name `{name}`, which stays at its default"
        bound = self.function.keywords if isinstance(self.function, functools.partial) else {}
        for name, value in call.params.items():
            if bound.get(name, value) != value:
                return f"the kernel binds `{name}` to {bound[name]!r}"
        if len(call.inputs) > self.most_inputs(call):
            return f"the kernel does not take {len(call.inputs)} inputs"
        # Kernels that name no axis disagree on which one they mean, unless there is only one.
        if described.has_axis and not names.takes("axis") and any(t.ndim > 1 for t in call.inputs):
            return "the kernel does not name `axis`, so it gets one line at a time"
        if self.dense and not all(tensor.dense for tensor in call.inputs):
            return "dense=True"
        if self.arrays == "jax" and (why := why_not_in_jax(call)):
            return why
        objection = self.objection_of_where(call)
        return True if objection is None else objection or "`where` is false"

    def objection_of_where(self, call: Call) -> str | None:
        if self.condition is None:
            return None
        tensors = list(zip(OPERATIONS[call.op].inputs, call.inputs, strict=False))
        types = {pattern["variable"]: each.type for pattern, each in tensors if pattern["variable"]}
        known: dict[str, Any] = {**types, "call": call, **call.extents, **call.params}
        for name in self.condition.required:
            if name not in known:
                raise Misuse(f"`where` names {name}, which is none of: {', '.join(known)}")
        named = {name: value for name, value in known.items() if self.condition.takes(name)}
        try:
            return objection_in(self.condition.function(**named))
        except Exception as error:
            raise Misuse(f"`where` raised {type(error).__name__}: {error}") from None

    def namespace(self, operation: str) -> dict[str, Any]:
        """What a module for `seam check --impl` would hold."""
        from seam_bridge.module import invoke

        def invoke_watched(*arguments: Any) -> None:
            with self.watched():
                invoke(*arguments)

        return {
            # The bridge would take NumPy's own `sort` for a stray import.
            operation: wrapped(self.prepare()),
            "supports": lambda call: self.supports(call, current_departures()),
            "ARRAYS": self.library,
            "DEVICE": self.bridge_device,
            "__seam_simulator__": self.is_simulated,
            **({"__seam_invoke__": invoke_watched} if self.device == "interpreter" else {}),
        }


def wrapped(function: Callable[..., Any]) -> Callable[..., Any]:
    return functools.update_wrapper(functools.partial(function), function, updated=())


def current_departures() -> list[str]:
    return OPERATIONS.departures().decode().split()


def why_not_in_jax(call: Call) -> str | None:
    import jax

    for tensor in call.inputs + call.outputs[: len(OPERATIONS[call.op].outputs)]:
        if jax.dtypes.canonicalize_dtype(tensor.dtype).name != tensor.dtype:
            return f"JAX has {tensor.type} only with jax_enable_x64"
    return None


def on_numpy_arrays(function: Callable[..., Any]) -> Callable[..., Any]:
    """JAX's arrays have no strides and cannot be written, so they are copies both ways."""
    import jax
    import numpy as np

    @functools.wraps(function)
    def wrapper(*inputs: Any, **params: Any) -> Any:
        arrays = [None if array is None else jax.numpy.array(array) for array in inputs]
        return jax.tree.map(np.asarray, function(*arrays, **params))

    return wrapper
