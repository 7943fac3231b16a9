"""PyTorch tensors, built from the address because `from_dlpack` ignores a byte offset."""

from typing import Any

import torch

from seam_bridge.arrays import Arrays, Gpu, host_bytes, span
from seam_bridge.call import Tensor


def host_tensor(address: int, size: int, offset: int = 0) -> Any:
    return torch.frombuffer(host_bytes(address, offset, size), dtype=torch.uint8)


class TorchGpu(Gpu):
    def __init__(self, index: int) -> None:
        torch.cuda.set_device(index)
        self.index = index
        self.memory_bytes = torch.cuda.get_device_properties(index).total_memory
        self.blocks: dict[int, Any] = {}
        self.start = torch.cuda.Event(enable_timing=True)
        self.stop = torch.cuda.Event(enable_timing=True)

    def bytes_at(self, memory: int, offset: int, size: int) -> Any:
        return self.blocks[memory][offset : offset + size]

    def allocate(self, size: int) -> int:
        block = torch.empty(size, dtype=torch.uint8, device="cuda")
        self.blocks[block.data_ptr()] = block
        return int(block.data_ptr())

    def release(self, memory: int) -> None:
        del self.blocks[memory]

    def upload(self, memory: int, offset: int, host: int, size: int) -> None:
        self.bytes_at(memory, offset, size).copy_(host_tensor(host, size))

    def download(self, host: int, memory: int, offset: int, size: int) -> None:
        host_tensor(host, size).copy_(self.bytes_at(memory, offset, size))

    def synchronize(self) -> None:
        torch.cuda.synchronize()

    def timer_start(self) -> None:
        self.start.record()

    def timer_stop(self) -> float:
        self.stop.record()
        self.stop.synchronize()
        return float(self.start.elapsed_time(self.stop)) / 1000


class Library(Arrays):
    version = f"PyTorch {torch.__version__}"
    gpu: TorchGpu | None = None

    def view(self, tensor: Tensor, writable: bool) -> Any:
        dtype = getattr(torch, tensor.dtype)
        if tensor.size == 0:
            return torch.empty(tensor.shape, dtype=dtype, device="cuda" if self.gpu else "cpu")
        _, size = span(tensor)
        if self.gpu:
            memory = self.gpu.bytes_at(tensor.memory, tensor.byte_offset, size)
        else:
            memory = host_tensor(tensor.memory, size, tensor.byte_offset)
        return memory.view(dtype).as_strided(tensor.shape, tensor.strides)

    def is_array(self, value: object) -> bool:
        return isinstance(value, torch.Tensor)

    def cannot_view(self, tensor: Tensor) -> str | None:
        if not hasattr(torch, tensor.dtype):
            return f"{self.version} has no {tensor.dtype}"
        return "PyTorch has no negative strides" if min(tensor.strides, default=0) < 0 else None

    def is_out_of_memory(self, error: BaseException) -> bool:
        on_host = isinstance(error, RuntimeError) and "DefaultCPUAllocator" in str(error)
        return on_host or isinstance(error, MemoryError | torch.cuda.OutOfMemoryError)

    def gpu_names(self) -> list[str]:
        count = torch.cuda.device_count() if torch.cuda.is_available() else 0
        return [torch.cuda.get_device_name(index) for index in range(count)]

    def open_gpu(self, index: int) -> Gpu:
        return TorchGpu(index)
