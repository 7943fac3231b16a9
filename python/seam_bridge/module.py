"""Loads a user's module, and calls its functions."""

from __future__ import annotations

import importlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from seam_bridge.abi import Refusal
from seam_bridge.arrays import Arrays
from seam_bridge.call import Call
from seam_bridge.results import store_results

ARRAY_LIBRARIES = ("numpy", "torch", "cupy")


def is_shipped(path: Path) -> bool:
    """Whether this is one of seam's adapters, which lie in the folder above the bridge's."""
    return path.resolve().parent == Path(__file__).resolve().parents[2]


def execute(path: Path) -> ModuleType:
    """Runs the source itself: cached bytecode can miss an edit made within the same second."""
    if not is_shipped(path):
        sys.path.append(str(path.resolve().parent))  # last, so that a torch.py hides nothing
    module = ModuleType("seam_implementation")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), module.__dict__)
    return module


def is_from_standard_library(name: str, function: object) -> bool:
    """Whether it is only there through an import such as `from functools import reduce`."""
    home = getattr(function, "__module__", None) or ""
    return home in sys.stdlib_module_names and getattr(sys.modules[home], name, None) is function


class Function:
    """A callable that is given only the keyword arguments that it names."""

    def __init__(self, function: Callable[..., Any]) -> None:
        parameters = inspect.signature(function).parameters.values()
        self.function = function
        self.takes_all = any(p.kind is p.VAR_KEYWORD for p in parameters)
        self.names = [p.name for p in parameters if p.kind is not p.VAR_KEYWORD]

    def takes(self, name: str) -> bool:
        return self.takes_all or name in self.names


class Module:
    def __init__(self, path: Path) -> None:
        self.namespace = vars(execute(path))
        self.functions: dict[str, Function | None] = {}
        library = self.namespace.get("ARRAYS", "numpy")
        if library not in ARRAY_LIBRARIES:
            raise Refusal(f"ARRAYS is {library!r}, expected one of {', '.join(ARRAY_LIBRARIES)}")
        self.arrays: Arrays = importlib.import_module(f"seam_bridge.arrays_{library}").Library()

    def function(self, name: str) -> Function | None:
        if name not in self.functions:
            found = self.namespace.get(name)
            usable = callable(found) and not is_from_standard_library(name, found)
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
        if self.function(call.op) is None:
            return f"the module has no function {call.op}"
        for tensor in call.inputs + call.outputs:
            if reason := self.arrays.cannot_view(tensor):
                return reason
        supports = self.function("supports")
        answer = supports.function(call) if supports else True
        if isinstance(answer, str):
            return answer
        return None if answer else ""

    def run(self, call: Call) -> None:
        function = self.function(call.op)
        assert function is not None
        outputs = tuple(self.arrays.view(tensor, writable=True) for tensor in call.outputs)
        shared = call.outputs if call.params.get("in_place", "none") != "none" else ()
        inputs = [
            outputs[shared.index(tensor)] if tensor in shared else self.arrays.view(tensor, False)
            for tensor in call.inputs
        ]
        keywords: dict[str, Any] = {k: v for k, v in call.params.items() if function.takes(k)}
        if "out" in function.names:
            keywords["out"] = outputs if len(outputs) > 1 else outputs[0]
        returned = function.function(*inputs, **keywords)
        if returned is not None:
            store_results(self.arrays, call, outputs, returned)
        elif "out" not in keywords:
            raise Refusal(f"{call.op} returned None, and has no parameter named out")
