"""The few CuPy calls that the bridge makes, over host memory. Its clock always reads 250 s."""

import ctypes
from types import SimpleNamespace

import numpy as np

__version__ = "0.stand-in"


class MemoryPointer:
    def __init__(self, block, offset):
        self.block, self.offset = block, offset
        self.ptr = block.ctypes.data + offset

    def __add__(self, offset):
        return MemoryPointer(self.block, self.offset + offset)

    def copy_from_host(self, host, size):
        ctypes.memmove(self.ptr, host, size)

    def copy_to_host(self, host, size):
        ctypes.memmove(host, self.ptr, size)


class ndarray(np.ndarray):
    def __new__(cls, shape, dtype, pointer, strides):
        return super().__new__(cls, shape, dtype, pointer.block, pointer.offset, strides)


def empty(shape, dtype):
    return np.empty(shape, dtype).view(ndarray)


def alloc(size):
    block = np.empty(size + 256, np.uint8)
    return MemoryPointer(block, -block.ctypes.data % 256)


def nothing():
    pass


cuda = SimpleNamespace(
    alloc=alloc,
    Device=lambda index: SimpleNamespace(use=nothing, synchronize=nothing, mem_info=(0, 1 << 30)),
    Event=lambda: SimpleNamespace(record=nothing, synchronize=nothing),
    get_elapsed_time=lambda start, stop: 250_000.0,
    runtime=SimpleNamespace(
        CUDARuntimeError=RuntimeError,
        getDeviceCount=lambda: 1,
        getDeviceProperties=lambda index: {"name": b"Stand-in GPU"},
    ),
)
