"""CuPy arrays."""

from typing import Any

import cupy

from seam_bridge.arrays import Arrays, Gpu
from seam_bridge.call import Tensor


class CupyGpu(Gpu):
    def __init__(self, index: int) -> None:
        self.device = cupy.cuda.Device(index)
        self.device.use()
        self.index = index
        self.memory_bytes = self.device.mem_info[1]
        self.blocks: dict[int, Any] = {}
        self.start = cupy.cuda.Event()
        self.stop = cupy.cuda.Event()

    def allocate(self, size: int) -> int:
        block = cupy.cuda.alloc(size)
        self.blocks[block.ptr] = block
        return int(block.ptr)

    def release(self, memory: int) -> None:
        del self.blocks[memory]

    def upload(self, memory: int, offset: int, host: int, size: int) -> None:
        (self.blocks[memory] + offset).copy_from_host(host, size)

    def download(self, host: int, memory: int, offset: int, size: int) -> None:
        (self.blocks[memory] + offset).copy_to_host(host, size)

    def synchronize(self) -> None:
        self.device.synchronize()

    def timer_start(self) -> None:
        self.start.record()

    def timer_stop(self) -> float:
        self.stop.record()
        self.stop.synchronize()
        return float(cupy.cuda.get_elapsed_time(self.start, self.stop)) / 1000


class Library(Arrays):
    version = f"CuPy {cupy.__version__}"
    has_cpu = False
    gpu: CupyGpu

    def view(self, tensor: Tensor, writable: bool) -> Any:
        if tensor.size == 0:
            return cupy.empty(tensor.shape, tensor.dtype)
        first = self.gpu.blocks[tensor.memory] + tensor.byte_offset
        return cupy.ndarray(tensor.shape, tensor.dtype, first, tensor.byte_strides)

    def is_array(self, value: object) -> bool:
        return isinstance(value, cupy.ndarray)

    def gpu_names(self) -> list[str]:
        runtime = cupy.cuda.runtime
        try:
            count = runtime.getDeviceCount()
        except runtime.CUDARuntimeError:
            return []
        return [runtime.getDeviceProperties(index)["name"].decode() for index in range(count)]

    def open_gpu(self, index: int) -> Gpu:
        return CupyGpu(index)
