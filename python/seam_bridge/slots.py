"""The plug-in table. ctypes would swallow an exception, so every slot turns one into a status."""

from __future__ import annotations

import contextlib
import ctypes
import os
import platform
from collections.abc import Callable
from pathlib import Path
from typing import Any

from seam_bridge import abi
from seam_bridge.arrays import Gpu
from seam_bridge.call import read_call
from seam_bridge.errors import encode, in_one_line, with_traceback
from seam_bridge.module import Module


class Slots:
    def __init__(self, path: Path, warn: Callable[[bytes], object]) -> None:
        self.path = path
        self.warn = warn
        self.text = ctypes.create_string_buffer(1)
        self.broken: abi.Refusal | None = None
        self.supports_error: BaseException | None = None
        self.table = abi.Plugin(abi_version=abi.ABI_VERSION, name=os.fsencode(path.stem))
        self.fill("open", self.status_of(self.open))
        self.fill("message", lambda _state: ctypes.addressof(self.text))
        self.fill("supports", self.supports)
        self.fill("run", self.status_of(self.run))
        try:
            self.load()
        except BaseException as error:
            self.broken = in_one_line(error, path)

    def load(self) -> None:
        self.module = Module(self.path, lambda text: self.warn(encode(text)))
        namespace = self.module.namespace
        self.table.version = encode(str(namespace.get("__version__", "")))
        self.traits = abi.KEEPS_SUBNORMALS if namespace.get("KEEPS_SUBNORMALS") else 0
        self.traits |= abi.SIMULATOR if namespace.get("__seam_simulator__") else 0
        tiles = list(namespace.get("TILES", ()))
        self.tiles = (ctypes.c_int64 * len(tiles))(*tiles)
        self.driver = encode(f"Python {platform.python_version()}, {self.module.arrays.version}")
        self.devices = [encode(name) for name in self.module.arrays.device_names()]
        self.fill("device_name", self.device_name)
        self.fill("describe", self.describe)

    def fill(self, slot: str, function: Callable[..., Any]) -> None:
        setattr(self.table, slot, type(getattr(self.table, slot))(function))

    def say(self, text: str) -> None:
        self.text = ctypes.create_string_buffer(encode(text))

    def status_of(self, function: Callable[..., None]) -> Callable[..., int]:
        def slot(*arguments: Any) -> int:
            try:
                function(*arguments)
            except abi.Refusal as refusal:
                self.say(str(refusal))
                return refusal.status
            except BaseException as error:
                self.say(with_traceback(error))
                return self.status_after(error)
            return abi.OK

        return slot

    def status_after(self, error: BaseException) -> int:
        arrays = self.module.arrays
        if arrays.is_out_of_memory(error):
            return abi.OUT_OF_MEMORY
        try:
            if arrays.gpu:
                arrays.gpu.synchronize()  # after a kernel has faulted, every CUDA call fails
        except Exception:
            return abi.DEVICE_LOST
        return abi.ERROR

    def open(self, options: Any, count: int, _state: Any) -> None:
        if self.broken:
            raise self.broken
        try:
            self.module.open({os.fsdecode(o.name): os.fsdecode(o.value) for o in options[:count]})
        except BaseException as error:
            raise in_one_line(error, self.path) from error
        if self.module.arrays.gpu:
            self.fill_gpu_slots(self.module.arrays.gpu)

    def fill_gpu_slots(self, gpu: Gpu) -> None:
        def allocate(_state: int, size: int, memory: Any) -> None:
            memory[0] = gpu.allocate(size)

        def release(_state: int, memory: int) -> None:
            with contextlib.suppress(Exception):  # the slot has no status, and the next will fail
                gpu.release(memory)

        def timer_stop(_state: int, seconds: Any) -> None:
            seconds[0] = gpu.timer_stop()

        self.fill("allocate", self.status_of(allocate))
        self.fill("release", release)
        self.fill("upload", self.status_of(lambda _state, *where: gpu.upload(*where)))
        self.fill("download", self.status_of(lambda _state, *where: gpu.download(*where)))
        self.fill("synchronize", self.status_of(lambda _state: gpu.synchronize()))
        self.fill("timer_start", self.status_of(lambda _state: gpu.timer_start()))
        self.fill("timer_stop", self.status_of(timer_stop))

    def claim(self, op: bytes) -> int:
        name = op.decode()
        if self.module.function(name) is None:
            return abi.CLAIM_NO_FUNCTION
        return abi.CLAIM_MADE if name in self.module.claims else abi.CLAIM_ONLY_FUNCTION

    def device_name(self, index: int) -> int | None:
        if index >= len(self.devices):
            return None
        return ctypes.cast(ctypes.c_char_p(self.devices[index]), ctypes.c_void_p).value

    def describe(self, _state: int, pointer: Any) -> None:
        description = pointer.contents
        description.driver = self.driver
        description.traits = self.traits
        description.tiles = self.tiles
        description.tile_count = len(self.tiles)
        if gpu := self.module.arrays.gpu:
            description.device_type = abi.DL_CUDA
            description.device_id = gpu.index
            description.device_name = self.devices[gpu.index]
            description.memory_bytes = gpu.memory_bytes

    def supports(self, _state: int, call: Any) -> bool:
        """An exception here must not pass for a refusal: say yes, and let `run` report it."""
        self.supports_error = None
        try:
            reason = self.module.reason_to_decline(read_call(call.contents))
        except BaseException as error:
            self.supports_error = error
            return True
        self.say(reason or "")
        return reason is None

    def run(self, _state: int, call: Any) -> None:
        if self.supports_error:
            raise self.supports_error
        self.module.run(read_call(call.contents))
