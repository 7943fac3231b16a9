"""One run of the `seam` command, on files that stand for a user's functions."""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from seamtest.definition import Definition
from seamtest.installation import prefix

PROGRESS = re.compile(r"# \d+% after |first failure: ")
SCRIPT = "import seamtest.pickling\n\n{name} = seamtest.pickling.unpack_beside(__file__)\n"


def name_of(function: object) -> str:
    named = getattr(function, "func", function)  # of a functools.partial
    return fit_for_file(getattr(named, "__name__", type(function).__name__))


def fit_for_file(name: str) -> str:
    return re.sub(r"\W+", "", name, flags=re.ASCII)[:60] or "kernel"


def operation_name(against: Definition | str) -> str:
    if isinstance(against, Definition):
        name = against.texts["name"]
        return name if name.isidentifier() else "operation"
    if not isinstance(against, str):
        raise TypeError(
            f"against is {against!r}: give the name of a built-in operation, "
            "or a function that @seamtest.op has decorated"
        )
    return against.lower()


def choose_arrays(arrays: str | None, against: Definition | str) -> str:
    arrays = arrays or (against.arrays if isinstance(against, Definition) else "numpy")
    if arrays not in ("numpy", "torch", "cupy", "jax"):
        raise ValueError(f'arrays is {arrays!r}, expected "numpy", "torch", "cupy" or "jax"')
    return arrays


def choose_device(device: str | int | None, arrays: str) -> str:
    """Triton has no back end for CPUs, so there it is interpreted."""
    chosen = "0" if device is None else str(device).removeprefix("cuda:")
    if chosen == "ptx" and arrays != "torch":
        raise ValueError('device="ptx" runs Triton kernels, and needs arrays="torch"')
    if str(device).startswith("cuda:") and not has_gpu(arrays):
        return "cuda"  # which the bridge refuses, where it would take 0 for the CPU
    is_on_cpu = chosen == "cpu" or (device is None and arrays == "torch" and not has_gpu(arrays))
    return "interpreter" if is_on_cpu and arrays == "torch" and "triton" in sys.modules else chosen


def has_gpu(arrays: str) -> bool:
    if arrays != "torch":
        return arrays != "numpy"
    import torch

    return bool(torch.cuda.is_available())


class Session:
    def __init__(self, folder: str, operation: str) -> None:
        self.folder = Path(folder)
        self.operation = operation
        self.arguments: list[str] = []

    def write(self, subfolder: str, stem: str, text: str, packed: bytes) -> Path:
        script = self.folder / subfolder / f"{stem}.py"
        script.parent.mkdir()
        script.write_text(text, encoding="utf-8")
        script.with_suffix(".pickle").write_bytes(packed)
        return script

    def add_definition(self, packed: bytes) -> None:
        script = self.write(
            "definition", "seam_definition", SCRIPT.format(name="operation"), packed
        )
        self.arguments += ["--define", str(script)]

    def add_kernel(self, label: str, packed: bytes) -> None:
        text = SCRIPT.format(name="_kernel")
        text += f"globals().update(_kernel.namespace({self.operation!r}))\n"
        text += f"OPERATIONS = [{self.operation!r}]\n"
        self.arguments += [
            "--impl",
            str(self.write(f"kernel-{label}", f"seam_{label}", text, packed)),
        ]

    def run(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        meanwhile: Callable[[subprocess.Popen[bytes]], Any] = subprocess.Popen.wait,
    ) -> tuple[int, str, str]:
        """Gives the exit status, the output, and the errors but for news of progress."""
        paths = self.folder / "output", self.folder / "errors"
        with paths[0].open("wb") as output, paths[1].open("wb") as errors:
            process = subprocess.Popen(
                [str(prefix() / "bin/seam"), *command, *self.arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                env=environment,
            )
        try:
            meanwhile(process)
        finally:
            process.kill()  # its workers die with it
            process.wait()
        said, complaints = (path.read_text("utf-8", "replace") for path in paths)
        lines = [line for line in complaints.splitlines(True) if not PROGRESS.match(line)]
        script = re.compile(rf"^# {re.escape(str(self.folder))}/\S+\.py: ")  # before a print
        return process.returncode, said, "".join(script.sub("", line) for line in lines)
