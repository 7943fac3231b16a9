"""Runs Triton's kernels with no GPU, as compiled for one, on seam's PTX emulator.

    activate()
    kernel[grid](x, out, n, BLOCK=256)    # unmodified, on CPU tensors

A bad access, a race or an unset result raises KernelFault, which names the kernel's source line.
This stands on Triton's internal interfaces, so it is tied to one version of Triton.
"""

from __future__ import annotations

import contextlib
import ctypes
import os
import re
import shutil
import struct
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from seamtest.installation import prefix

TRITON_VERSION = "3.9"

_COMPUTE_CAPABILITY = 80
_MOST_SHARED_BYTES = 163 * 1024
_MULTIPROCESSORS = 4
_FINDING = 1
_INPUT, _SCRATCH = 0, 2  # seam_ptx_role; which tensors a kernel writes is not known
_SCALAR_FORMATS = {"fp16": "<e", "fp32": "<f", "f32": "<f", "fp64": "<d"}

_library: ctypes.CDLL | None = None


class KernelFault(Exception):
    """The emulator found the kernel at fault. The message is its report."""


class CannotEmulate(RuntimeError):
    """The emulator is missing, or the kernel needs something that it lacks."""


def activate(library: str | os.PathLike[str] | None = None) -> None:
    """Makes every later launch in this process run on the emulator.

    `library` is libseam-ptx.so. By default it is sought around this package, then around `seam`.
    """
    global _library
    import triton

    if not triton.__version__.startswith(TRITON_VERSION + "."):
        raise CannotEmulate(
            f"the PTX emulator needs Triton {TRITON_VERSION}, not {triton.__version__}"
        )
    if triton.knobs.runtime.interpret:
        raise CannotEmulate("unset TRITON_INTERPRET: with it, Triton compiles nothing")
    if _library is None:
        _library = _open(Path(library) if library else _find_library())
    triton.knobs.runtime.add_stages_inspection_hook = _stop_at_ptx
    triton.runtime.driver.set_active(_Driver())


def set_option(name: str, value: str) -> None:
    """Sets an option of the emulator, such as races=off. docs/ptx.md lists them."""
    problem = _emulator().seam_ptx_set_option(name.encode(), value.encode())
    if problem:
        raise ValueError(problem.decode(errors="replace"))


def schedule_names() -> list[str]:
    """The emulator's schedules, in the order in which `use_schedule` numbers them."""
    names: list[str] = []
    while name := _emulator().seam_ptx_schedule_name(len(names)):
        names.append(name.decode())
    return names


def use_schedule(index: int, seed: int) -> None:
    """Chooses how the warps and blocks of later launches take turns."""
    _emulator().seam_ptx_use_schedule(index, seed)


def _emulator() -> ctypes.CDLL:
    if _library is None:
        raise CannotEmulate("call activate() first")
    return _library


def _find_library() -> Path:
    starts = [Path(__file__).absolute(), Path(__file__).resolve()]
    with contextlib.suppress(FileNotFoundError):
        starts.append(prefix() / "bin")
    if command := shutil.which("seam"):
        starts.append(Path(command).resolve())
    for folder in (parent for start in starts for parent in start.parents):
        for relative in ("lib/seam/ptx/libseam-ptx.so", "ptx/libseam-ptx.so"):
            if (folder / relative).is_file():
                return folder / relative
    raise CannotEmulate("cannot find libseam-ptx.so: build seam with SEAM_WITH_PTX=ON")


def _open(path: Path) -> ctypes.CDLL:
    text, pointer, size = ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t
    signatures: dict[str, tuple[Any, ...]] = {
        "set_option": (text, text, text),
        "schedule_name": (text, ctypes.c_uint32),
        "use_schedule": (None, ctypes.c_uint32, ctypes.c_uint64),
        "take_report": (text,),
        "declare_tensor": (None, pointer, size, ctypes.c_int, text),
        "load": (pointer, text, size, text),
        "unload": (None, pointer),
        "launch": (ctypes.c_int, pointer, text, pointer, pointer, size, pointer, size),
    }
    library = ctypes.CDLL(str(path))
    for name, (result, *parameters) in signatures.items():
        function = getattr(library, f"seam_ptx_{name}")
        function.restype, function.argtypes = result, parameters
    library.seam_ptx_keep_reports()
    library.seam_ptx_set_option(b"replicas", b"on")
    return library


def _take_report() -> str:
    return str(_emulator().seam_ptx_take_report().decode(errors="replace"))


def _mend_lines(ptx: str) -> str:
    """LLVM counts the lines of an inline assembly block as if they were the kernel's own."""
    blocks = r"// begin inline asm.*?// end inline asm"
    return re.sub(blocks, lambda block: re.sub(r"\.loc\s.*", "", block[0]), ptx, flags=re.DOTALL)


def _stop_at_ptx(*arguments: Any) -> tuple[str, str] | None:
    """Triton calls this with nothing for a cache key, and then with its compiler's stages."""
    if not arguments:
        return "seam-ptx", "1"
    arguments[1]["cubin"] = lambda ptx, _metadata: _mend_lines(ptx).encode()
    return None


def _flatten(name: str, kind: Any, value: Any) -> Iterator[tuple[str, str, Any]]:
    """The name, type and value of each parameter that the compiled kernel has."""
    if isinstance(kind, tuple):
        for index, (inner_kind, inner) in enumerate(zip(kind, value, strict=True)):
            yield from _flatten(f"{name}[{index}]", inner_kind, inner)
    elif kind.startswith("tensordesc"):
        from triton.backends.driver import decompose_descriptor, expand_signature

        kinds = tuple(expand_signature([kind], None, ""))
        yield from _flatten(name, kinds, decompose_descriptor(value))
    elif kind != "constexpr":
        yield name, kind, value


def _declare(name: str, tensor: Any) -> int:
    """Lets the kernel use the bytes from a tensor's first element to its last."""
    if tensor is None or isinstance(tensor, int):
        return tensor or 0
    whole = getattr(tensor, "base", tensor)  # of triton.reinterpret
    if whole.device.type != "cpu":
        raise CannotEmulate(f"'{name}' is on {whole.device}, and the emulator takes CPU tensors")
    last = sum(
        (extent - 1) * step for extent, step in zip(whole.shape, whole.stride(), strict=True)
    )
    size = (last + 1) * whole.element_size() if whole.numel() else 0
    _emulator().seam_ptx_declare_tensor(
        whole.data_ptr(), size, _INPUT, f"the tensor '{name}'".encode()
    )
    return int(whole.data_ptr())


def _encode(name: str, kind: str, value: Any) -> bytes:
    if kind.startswith("*"):
        return _declare(name, value).to_bytes(8, "little")
    if kind == "bf16":
        return _encode(name, "fp32", value)[2:]
    if kind == "fp32":
        return bytes(ctypes.c_float(value))  # which overflows to infinity, as a launch does
    if kind in _SCALAR_FORMATS:
        return struct.pack(_SCALAR_FORMATS[kind], value)
    return (int(value) % 2**64).to_bytes(8, "little")


class _Launcher:
    def __init__(self, source: Any, metadata: Any) -> None:
        self._signature = source.signature
        self._metadata = metadata

    def __call__(self, *call: Any) -> None:
        # The stream, the metadata and the hooks lie between these.
        grid, module, values = call[:3], call[4], call[9:]
        if 0 in grid:
            return
        try:
            status = self._launch(module, grid, values)
        finally:
            result_status = _emulator().seam_ptx_end_tensors()
        if status or result_status:
            raise (KernelFault if (status or result_status) == _FINDING else CannotEmulate)(
                _take_report()
            )

    def _launch(self, module: int, grid: Sequence[int], values: Sequence[Any]) -> int:
        facts = self._metadata
        encoded = [
            _encode(*parameter)
            for (name, kind), value in zip(self._signature.items(), values, strict=True)
            for parameter in _flatten(name, kind, value)
        ]
        # Two pointers follow: to scratch memory, and to a profiler's.
        scratch_size = facts.global_scratch_size * grid[0] * grid[1] * grid[2]
        scratch = ctypes.create_string_buffer(scratch_size + facts.global_scratch_align)
        start = ctypes.addressof(scratch) + -ctypes.addressof(scratch) % facts.global_scratch_align
        _emulator().seam_ptx_declare_tensor(start, scratch_size, _SCRATCH, b"the scratch memory")
        encoded += [start.to_bytes(8, "little"), bytes(8)]

        shape = ctypes.c_uint32 * 3
        arguments = (ctypes.c_char_p * len(encoded))(*encoded)
        block = shape(32 * facts.num_warps, 1, 1)
        return int(
            _emulator().seam_ptx_launch(
                module,
                facts.name.encode(),
                shape(*grid),
                block,
                facts.shared,
                arguments,
                len(encoded),
            )
        )


class _Driver:
    """What Triton asks of a device's driver, and of that driver's `utils`."""

    launcher_cls = _Launcher

    def __init__(self) -> None:
        self.utils = self

    def get_current_target(self) -> Any:
        from triton.backends.compiler import GPUTarget

        return GPUTarget("cuda", _COMPUTE_CAPABILITY, 32)

    def get_active_torch_device(self) -> Any:
        import torch

        return torch.device("cpu")

    def get_current_device(self) -> str:
        return "seam-ptx"  # Triton keeps each device's compiled kernels apart

    def get_current_stream(self, _device: Any) -> int:
        return 0

    def get_benchmarker(self) -> Callable[..., list[float]]:
        """Autotuning runs, and so checks, each configuration. Nothing is timed: the first wins."""

        def run_once(
            launch: Callable[[], None], quantiles: Sequence[float], **_: Any
        ) -> list[float]:
            launch()
            return [1.0] * len(quantiles)

        return run_once

    def get_device_properties(self, _device: Any) -> dict[str, int]:
        return {
            "max_shared_mem": _MOST_SHARED_BYTES,
            "max_num_regs": 65536,
            "multiprocessor_count": _MULTIPROCESSORS,
            "warpSize": 32,
        }

    def load_binary(self, name: str, ptx: bytes, *_: Any) -> tuple[int, int, int, int, int]:
        """The module, the kernel, its registers and spills, and the most threads in a block."""
        module = _emulator().seam_ptx_load(ptx, len(ptx), f"{name}.ptx".encode())
        if not module:
            raise CannotEmulate(_take_report())
        return module, module, 32, 0, 1024

    def unload_module(self, module: int) -> None:
        _emulator().seam_ptx_unload(module)
