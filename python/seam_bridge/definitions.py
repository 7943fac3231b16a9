"""Hands the harness the operations that a Python file defines, as <seam/op.h> would."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from seam_bridge import abi
from seam_bridge.answers import objection_in, objection_of_accept
from seam_bridge.call import Call, Tensor, read_call, read_tensor
from seam_bridge.errors import encode, in_one_line, with_traceback
from seam_bridge.function import Function
from seam_bridge.imports import execute
from seam_bridge.operation import OPERATIONS
from seam_bridge.results import count_of
from seamtest import Definition


class Text:
    """Keeps the latest text alive, for a caller in C."""

    def address(self, text: str) -> int:
        self.buffer = ctypes.create_string_buffer(encode(text))
        return ctypes.addressof(self.buffer)


class Reference:
    """A definition's three functions, over calls whose tensors are dense and on the host."""

    def __init__(self, definition: Definition, name: str) -> None:
        import numpy as np

        from seam_bridge.arrays_numpy import Library

        self.np, self.arrays = np, Library()
        self.definition = definition
        self.text = Text()
        self.where_error: BaseException | None = None
        self.compute = Function(definition.reference)
        self.raw = abi.Op(slack=definition.slack)
        for member, text in {**definition.texts, "name": name}.items():
            setattr(self.raw, member, encode(text))
        self.raw.reference = abi.REFERENCE(self.reporting(self.run))
        if definition.where:
            self.condition = Function(definition.where)
            self.raw.where = abi.WHERE(self.where)
        if definition.accept:
            self.judge = Function(definition.accept)
            self.raw.accept = abi.ACCEPT(self.reporting(self.accept))
        OPERATIONS.words[name] = definition.words

    def reporting(self, function: Callable[..., str | None]) -> Callable[..., int | None]:
        def slot(*arguments: Any) -> int | None:
            try:
                with self.np.errstate(all="ignore"):
                    why = function(*arguments)
            except abi.Refusal as refusal:
                why = str(refusal)
            except BaseException as error:
                why = abi.RAISED_PREFIX + with_traceback(error)
            return None if why is None else self.text.address(why)

        return slot

    def copy_of(self, tensor: Tensor) -> Any:
        """A copy, since a reference may well work in place."""
        array = self.arrays.view(tensor, writable=False).copy()
        if self.definition.arrays == "torch":
            import torch

            return torch.from_numpy(array)
        return array

    def run(self, raw: Any) -> None:
        if self.where_error:
            raise self.where_error
        call = read_call(raw.contents)
        inputs, keywords = self.compute.arguments(call, [*map(self.copy_of, call.inputs)])
        self.store(call, self.compute.function(*inputs, **keywords))

    def store(self, call: Call, returned: Any) -> None:
        described = OPERATIONS[call.op]
        results = returned if isinstance(returned, tuple) else (returned,)
        if returned is None or len(results) != len(described.outputs):
            got = "None" if returned is None else f"{len(results)} result(s)"
            raise abi.Refusal(f"returned {got}, and the signature has {len(described.outputs)}")
        results = tuple(self.np.asarray(result) for result in results)
        count = count_of(described, results) if described.has_count else 0
        if described.has_count:
            self.arrays.view(call.outputs[-1], writable=True)[0] = count
        for result, tensor, output in zip(results, call.outputs, described.outputs, strict=False):
            shape = list(tensor.shape)
            if output["cut_axis"]:
                shape[output["cut_axis"]] = min(count, shape[output["cut_axis"]])
            if list(result.shape) != shape and not (result.size == tensor.size == 1):
                sizes = ", ".join(f"{name}={size}" for name, size in call.extents.items())
                raise abi.Refusal(
                    f"returned {output['name']} with the shape {result.shape}, and the signature "
                    f"gives {tuple(shape)}" + (f" at {sizes}" if sizes else "")
                )
            view = self.arrays.view(tensor, writable=True)
            view[(*map(slice, shape), ...)] = result.reshape(shape)

    def where(self, raw: Any) -> bool:
        """An exception must not pass for a no: say yes, and let the reference report it."""
        try:
            call = read_call(raw.contents)
            described = OPERATIONS[call.op]
            tensors = zip(described.inputs, call.inputs, strict=False)
            types = {pattern["variable"]: tensor.type for pattern, tensor in tensors}
            known = {**call.extents, **call.params}
            for name in self.condition.required:
                if name not in known and name not in types:
                    raise abi.Refusal(f"`where` names {name}, which is no extent or parameter")
            named = {k: v for k, v in known.items() if self.condition.takes(k)}
            named |= {k: v for k, v in types.items() if k in self.condition.names}
            return objection_in(self.condition.function(**named)) is None
        except BaseException as error:
            self.where_error = error
            return True

    def as_returned(self, call: Call, tensors: tuple[Tensor, ...]) -> Any:
        """The outputs as a reference returns them: cut to their count, several as a tuple."""
        described = OPERATIONS[call.op]
        arrays = [self.copy_of(tensor) for tensor in tensors]
        count = max(int(arrays.pop()[0]), 0) if described.has_count else 0
        for index, output in enumerate(described.outputs):
            if output["cut_axis"]:
                after = (slice(None),) * (-1 - output["cut_axis"])
                arrays[index] = arrays[index][(..., slice(count), *after)]
        return tuple(arrays) if len(arrays) > 1 else arrays[0]

    def accept(self, raw: Any, observed: Any) -> str | None:
        call = read_call(raw.contents)
        absent = (None,) * (len(OPERATIONS[call.op].inputs) - len(call.inputs))
        answer = self.judge.function(
            (*map(self.copy_of, call.inputs), *absent),
            self.as_returned(call, call.outputs),
            self.as_returned(call, tuple(map(read_tensor, observed[: len(call.outputs)]))),
            **self.judge.keywords(call, places=3),
        )
        reason = objection_of_accept(answer)
        return reason and reason.removeprefix(abi.RAISED_PREFIX)


class Definitions:
    """The `define` of a `python_host`. It keeps alive all that it has handed over."""

    def __init__(self) -> None:
        self.kept: list[object] = []
        self.text = Text()

    def define(self, name: bytes, ops: Any, lines: Any, count: Any) -> int | None:
        path = Path(os.fsdecode(name))
        try:
            namespace = vars(execute(path, f"seam_definitions_{len(self.kept)}"))
            found = {v: k for k, v in namespace.items() if isinstance(v, Definition)}
            references = [
                Reference(
                    each, each.texts["name"] if each.texts["name"].isidentifier() else variable
                )
                for each, variable in found.items()
            ]
        except BaseException as error:
            return self.text.address(str(in_one_line(error, path)))
        codes = [getattr(each.reference, "__code__", None) for each in found]
        raws = (abi.Op * len(found))(*(each.raw for each in references))
        numbers = (ctypes.c_int * len(found))(
            *(code.co_firstlineno if code else 1 for code in codes)
        )
        self.kept.append((references, raws, numbers))
        ops[0], lines[0], count[0] = ctypes.addressof(raws), ctypes.addressof(numbers), len(found)
        return None
