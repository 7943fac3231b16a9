"""What the bridge needs from an array library. Each arrays_NAME.py implements it for one."""

from __future__ import annotations

import ctypes
import mmap
import weakref
from abc import ABC, abstractmethod
from typing import Any

from seam_bridge.abi import NO_DEVICE, Refusal
from seam_bridge.call import Tensor


class Gpu(ABC):
    """Device memory and a clock. Memory is known by its address, as in CUDA."""

    index: int
    memory_bytes: int

    @abstractmethod
    def allocate(self, size: int) -> int: ...

    @abstractmethod
    def release(self, memory: int) -> None: ...

    @abstractmethod
    def upload(self, memory: int, offset: int, host: int, size: int) -> None: ...

    @abstractmethod
    def download(self, host: int, memory: int, offset: int, size: int) -> None: ...

    @abstractmethod
    def synchronize(self) -> None: ...

    @abstractmethod
    def timer_start(self) -> None: ...

    @abstractmethod
    def timer_stop(self) -> float:
        """Waits for the work queued since `timer_start`, and returns its seconds."""


class Arrays(ABC):
    version: str
    has_cpu = True
    gpu: Gpu | None = None

    @abstractmethod
    def view(self, tensor: Tensor, writable: bool) -> Any:
        """An array over the tensor's own memory."""

    @abstractmethod
    def is_array(self, value: object) -> bool: ...

    def cannot_view(self, tensor: Tensor) -> str | None:
        return "the array library has no bf16" if tensor.type == "bf16" else None

    def add_bfloat16(self, tensor: Tensor) -> str | None:
        """As `cannot_view`, with the help of another package. Modules written for the classic
        operations have never been offered that."""
        return self.cannot_view(tensor)

    def is_out_of_memory(self, error: BaseException) -> bool:
        return isinstance(error, MemoryError)

    def gpu_names(self) -> list[str]:
        return []

    def open_gpu(self, index: int) -> Gpu:
        raise NotImplementedError

    def device_names(self) -> list[str]:
        """GPUs come first, so that device 0 is a GPU where there is one."""
        return self.gpu_names() + (["CPU"] if self.has_cpu else [])

    def choose_device(self, choice: str) -> None:
        """Takes `cuda`, `cpu`, or a position in `device_names`."""
        gpus, count = len(self.gpu_names()), len(self.device_names())
        if count == 0 or (choice == "cuda" and gpus == 0):
            raise Refusal(f"{self.version} finds no CUDA device", NO_DEVICE)
        choices = {str(index): index for index in range(count)}
        if gpus > 0:
            choices["cuda"] = 0
        if self.has_cpu:
            choices["cpu"] = gpus
        if choice not in choices:
            raise Refusal(f"device={choice}: expected one of {', '.join(choices)}")
        if choices[choice] < gpus:
            self.gpu = self.open_gpu(choices[choice])


# Blocks that Python owns, by their addresses. An array over one keeps it alive.
OWNERS: weakref.WeakValueDictionary[int, mmap.mmap] = weakref.WeakValueDictionary()


def host_bytes(memory: int, offset: int, size: int) -> Any:
    """A writable buffer over host memory that someone else owns."""
    if memory in OWNERS:
        return memoryview(OWNERS[memory])[offset : offset + size]
    address = memory + offset
    return memoryview((ctypes.c_char * (1 << 62)).from_address(address))[:size]


def span(tensor: Tensor) -> tuple[int, int]:
    """How many bytes of a tensor that is not empty lie before element 0, and how many in all."""
    reaches = [(n - 1) * step for n, step in zip(tensor.shape, tensor.byte_strides, strict=True)]
    return -sum(min(reach, 0) for reach in reaches), sum(map(abs, reaches)) + tensor.itemsize
