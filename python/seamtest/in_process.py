"""`in_process=True`: the worker sends each call back to the process that runs the test."""

from __future__ import annotations

import bdb
import ctypes
import functools
import importlib
import inspect
import mmap
import pickle
import socket
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Client, Connection, wait
from typing import Any

import numpy as np

from seam_bridge.abi import ERROR, OUT_OF_MEMORY, Refusal
from seam_bridge.answers import Misuse
from seam_bridge.arrays import OWNERS, Arrays, host_bytes, span
from seam_bridge.call import Call, Tensor
from seam_bridge.errors import with_traceback
from seam_bridge.function import Function
from seam_bridge.module import invoke
from seam_bridge.operation import OPERATIONS, Operation
from seamtest.definition import Definition
from seamtest.kernel import Kernel, current_departures
from seamtest.warm import socket_folder

MARGIN = 1 << 20  # around each tensor, so that a short overrun spoils nothing of the test's
MOST_BYTES = 1 << 30


def elements_of(tensor: Tensor) -> Any:
    """A view of a host tensor's bytes, whatever its type."""
    kind = f"V{tensor.itemsize}"
    if tensor.size == 0:
        return np.empty(tensor.shape, kind)
    before, size = span(tensor)
    memory = host_bytes(tensor.memory, tensor.byte_offset - before, size)
    return np.ndarray(tensor.shape, kind, memory, before, tensor.byte_strides)


@functools.cache
def connect(address: str) -> Connection:
    return Client(address, "AF_UNIX")


@dataclass
class Proxy:
    """In a worker, stands for a function of the test's process."""

    address: str
    index: int
    __signature__: inspect.Signature

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        connection = connect(self.address)
        connection.send((self.index, arguments, keywords))
        refusal, result = connection.recv()
        if refusal:
            kind, *details = refusal
            raise kind(*details)
        return result


@dataclass
class RemoteKernel:
    supports: Proxy
    run: Proxy
    is_simulated: bool

    def namespace(self, operation: str) -> dict[str, Any]:
        def forward(_function: Function, _arrays: Arrays, call: Call) -> None:
            views = {tensor: elements_of(tensor) for tensor in call.inputs + call.outputs}
            for tensor, elements in self.run(call, views).items():
                views[tensor][...] = elements

        return {
            operation: lambda: None,
            "supports": lambda call: self.supports(call, OPERATIONS[call.op], current_departures()),
            "__seam_invoke__": forward,
            "__seam_simulator__": self.is_simulated,
        }


class LocalKernel:
    """Runs a kernel on copies of the worker's tensors, with the same strides and alignment."""

    def __init__(self, kernel: Kernel, under_debugger: bool) -> None:
        self.kernel = kernel
        self.arrays: Arrays = importlib.import_module(
            f"seam_bridge.arrays_{kernel.library}"
        ).Library()
        self.arrays.choose_device(kernel.bridge_device)
        self.function = Function(kernel.prepare())
        if under_debugger:
            import pdb

            self.function.function = functools.partial(debug, pdb.Pdb(), self.function.function)

    def supports(self, call: Call, described: Operation, departures: list[str]) -> bool | str:
        OPERATIONS.known[call.op] = described
        for tensor in call.inputs + call.outputs:
            why = self.arrays.cannot_view(tensor)
            if why and (why := self.arrays.add_bfloat16(tensor)):
                return why
            if tensor.size and span(tensor)[1] > MOST_BYTES:
                return "in_process=True copies no tensor that spans over a gibibyte"
        return self.kernel.supports(call, departures)

    def run(self, call: Call, contents: dict[Tensor, Any]) -> dict[Tensor, Any]:
        """Gives the elements of each tensor that changed."""
        gpu = self.arrays.gpu
        blocks, on_host, on_device = {}, {}, {}
        for tensor, elements in contents.items():
            before, size = span(tensor) if tensor.size else (0, 0)
            blocks[tensor] = block = mmap.mmap(-1, size + 2 * MARGIN)
            start = ctypes.addressof(ctypes.c_char.from_buffer(block))
            OWNERS[start] = block
            offset = MARGIN + before + (tensor.memory + tensor.byte_offset - before) % 256
            on_device[tensor] = on_host[tensor] = tensor._replace(memory=start, byte_offset=offset)
            elements_of(on_host[tensor])[...] = elements
            if gpu:
                on_device[tensor] = on_host[tensor]._replace(memory=gpu.allocate(len(block)))
                gpu.upload(on_device[tensor].memory, 0, start, len(block))
        inputs, outputs = (
            tuple(on_device[t] for t in each) for each in (call.inputs, call.outputs)
        )
        copied = Call(call.op, inputs, outputs, call.params)
        copied.extents = call.extents
        try:
            with self.kernel.watched(), warnings.catch_warnings():
                warnings.simplefilter("default")  # as in a worker, even under `pytest -W error`
                invoke(self.function, self.arrays, copied)
            if gpu:
                for tensor, block in blocks.items():
                    gpu.download(on_host[tensor].memory, on_device[tensor].memory, 0, len(block))
        finally:
            if gpu:
                for tensor in on_device.values():
                    gpu.release(tensor.memory)
        after = {tensor: elements_of(on_host[tensor]).copy() for tensor in contents}
        return {t: each for t, each in after.items() if each.tobytes() != contents[t].tobytes()}


def debug(debugger: bdb.Bdb, function: Callable[..., Any], /, *inputs: Any, **params: Any) -> Any:
    result = debugger.runcall(function, *inputs, **params)
    if result is None and "out" not in params:  # runcall swallows a `quit`
        raise bdb.BdbQuit
    return result


class Host:
    """Answers the proxies of workers."""

    def __init__(self) -> None:
        self.functions: list[Callable[..., Any]] = []
        self.folder = tempfile.TemporaryDirectory(prefix="seam-", dir=socket_folder())
        self.address = f"{self.folder.name}/socket"
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(self.address)
        self.listener.listen()
        self.connections: list[Connection] = []

    def close(self) -> None:
        for connection in self.connections:
            connection.close()
        self.listener.close()
        self.folder.cleanup()

    def proxy(self, function: Callable[..., Any]) -> Proxy:
        parameters = [
            each.replace(
                annotation=each.empty, default=each.empty if each.default is each.empty else None
            )
            for each in inspect.signature(function).parameters.values()
        ]
        self.functions.append(function)
        return Proxy(self.address, len(self.functions) - 1, inspect.Signature(parameters))

    def share(self, kernel: Kernel, under_debugger: bool) -> RemoteKernel:
        local = LocalKernel(kernel, under_debugger)
        return RemoteKernel(self.proxy(local.supports), self.proxy(local.run), kernel.is_simulated)

    def share_definition(self, definition: Definition) -> Definition:
        return Definition(
            self.proxy(definition.reference),
            definition.texts,
            definition.words,
            definition.where and self.proxy(definition.where),
            definition.accept and self.proxy(definition.accept),
            definition.slack,
            definition.arrays,
        )

    def answer(self, index: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bytes:
        try:
            return pickle.dumps((None, self.functions[index](*arguments, **keywords)))
        except bdb.BdbQuit:
            raise
        except Refusal as refusal:
            return pickle.dumps(((Refusal, str(refusal), refusal.status), None))
        except Misuse as misuse:
            return pickle.dumps(((Misuse, str(misuse)), None))
        except Exception as error:
            status = OUT_OF_MEMORY if isinstance(error, MemoryError) else ERROR
            return pickle.dumps(((Refusal, with_traceback(error), status), None))

    def serve(self, supervisor: subprocess.Popen[bytes]) -> None:
        while supervisor.poll() is None:
            for ready in wait([self.listener, *self.connections], timeout=0.02):
                if not isinstance(ready, Connection):
                    self.connections.append(Connection(self.listener.accept()[0].detach()))
                    continue
                try:
                    index, arguments, keywords = ready.recv()
                    ready.send_bytes(self.answer(index, arguments, keywords))
                except (EOFError, OSError):
                    self.connections.remove(ready)
                    ready.close()
