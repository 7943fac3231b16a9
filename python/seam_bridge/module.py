"""Loads a user's module, and calls its functions."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from pathlib import Path

from seam_bridge.abi import Refusal
from seam_bridge.answers import Misuse, objection_in
from seam_bridge.arrays import Arrays
from seam_bridge.call import Call
from seam_bridge.function import (
    Function,
    is_from_array_library,
    is_from_standard_library,
    names_on_offer,
)
from seam_bridge.imports import ARRAY_LIBRARIES, execute
from seam_bridge.operation import OPERATIONS
from seam_bridge.results import store_results
from seamtest import Definition


class Module:
    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        self.warn = warn
        self.source = path.read_bytes()
        self.namespace = vars(execute(path))
        self.functions: dict[str, Function | None] = {}
        claims = self.namespace.get("OPERATIONS", ())
        self.claims = claims.split() if isinstance(claims, str) else list(claims)
        library = self.namespace.get("ARRAYS", "numpy")
        if library not in ARRAY_LIBRARIES:
            raise Refusal(f"ARRAYS is {library!r}, expected one of {', '.join(ARRAY_LIBRARIES)}")
        self.arrays: Arrays = importlib.import_module(f"seam_bridge.arrays_{library}").Library()

    def function(self, name: str) -> Function | None:
        if name not in self.functions:
            found = self.namespace.get(name)
            usable = callable(found) and not is_from_standard_library(name, found)
            usable &= not isinstance(found, Definition)  # a reference would pass as its own kernel
            if usable and is_from_array_library(name, found):
                usable = name in names_on_offer(self.source)
            self.functions[name] = Function(self.namespace[name]) if usable else None
        return self.functions[name]

    def open(self, options: dict[str, str]) -> None:
        device = options.pop("device", str(self.namespace.get("DEVICE", 0)))
        configure = self.function("configure")
        for name in options:
            if configure is None or not configure.takes(name):
                known = ", ".join(["device", *(configure.names if configure else [])])
                raise Refusal(f"unknown option '{name}'; the options are: {known}")
        self.arrays.choose_device(device)
        if configure:
            configure.function(**options)

    def reason_to_decline(self, call: Call) -> str | None:
        """None if the call is supported, else the reason, which may be empty."""
        function = self.function(call.op)
        if function is None:
            return f"the module has no function {call.op}"
        for tensor in call.inputs + call.outputs:
            reason = self.arrays.cannot_view(tensor)
            if reason and tensor.type == "bf16" and not OPERATIONS[call.op].is_classic:
                reason = self.arrays.add_bfloat16(tensor)
            if reason:
                return reason
        supports = self.function("supports")
        try:
            reason = objection_in(supports.function(call)) if supports else None
            advice = None if reason is not None else function.why_not_callable(call)
        except Misuse as misuse:
            reason, advice = None, str(misuse)
        if advice:
            self.warn(advice)
        return advice or reason

    def run(self, call: Call) -> None:
        function = self.function(call.op)
        assert function is not None
        self.namespace.get("__seam_invoke__", invoke)(function, self.arrays, call)


def invoke(function: Function, arrays: Arrays, call: Call) -> None:
    """Calls the function on views of the call's tensors, and stores what it returns."""
    outputs = tuple(arrays.view(tensor, writable=True) for tensor in call.outputs)
    is_in_place = OPERATIONS[call.op].works_in_place and call.params["in_place"] != "none"
    shared = call.outputs if is_in_place else ()
    inputs = [
        outputs[shared.index(tensor)] if tensor in shared else arrays.view(tensor, False)
        for tensor in call.inputs
    ]
    inputs, keywords = function.arguments(call, inputs)
    if "out" in function.names:
        keywords["out"] = outputs if len(outputs) > 1 else outputs[0]
    by_position = outputs if function.takes_outputs_by_position(call) else ()
    try:
        returned = function.function(*inputs, *by_position, **keywords)
    except TypeError as error:
        if function.takes_all and "unexpected keyword argument" in str(error):
            raise Refusal(
                f"{error}: {call.op} takes **keywords, so it was given every parameter. "
                "If a decorator hides its signature, use functools.wraps there"
            ) from None
        raise
    if returned is not None:
        store_results(arrays, call, outputs, returned)
    elif "out" not in keywords and not by_position:
        raise Refusal(f"{call.op} returned None, and has no parameter named out")
