"""Runs a user's file as Python would run a script, and tells which files that draws in."""

from __future__ import annotations

import contextlib
import os
import pkgutil
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

ARRAY_LIBRARIES = ("numpy", "torch", "cupy")
KERNEL_SUFFIXES = (".cl", ".cu", ".cuh", ".c", ".cpp", ".h", ".ptx", ".cubin", ".fatbin", ".spv")
STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep


def is_shipped(path: Path) -> bool:
    """Whether this is one of seam's adapters, which lie in the folder above the bridge's."""
    return path.resolve().parent == Path(__file__).resolve().parents[2]


def is_in_a_package_folder(path: str) -> bool:
    return "/site-packages/" in path or "/dist-packages/" in path


def is_in_standard_library(path: str) -> bool:
    return path.startswith(STANDARD_LIBRARY) and not is_in_a_package_folder(path)


class UncachedLoader(SourceFileLoader):
    """Cached bytecode can miss an edit made within the same second."""

    def get_code(self, fullname: str | None) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class Finder:
    """Python's own search, but for names that a file of kernels takes by accident."""

    def __init__(self, script: Path) -> None:
        self.folder = str(script.resolve().parent)
        self.reserved = {script.stem, *ARRAY_LIBRARIES, *sys.stdlib_module_names}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in self.reserved:  # a torch.py or a select.py hides nothing
            path = [entry for entry in sys.path if entry != self.folder]
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader:
            is_installed = is_in_a_package_folder(spec.origin) or is_in_standard_library(
                spec.origin
            )
            if not is_installed:
                spec.loader = UncachedLoader(name, spec.origin)
        return spec


def modules_in(folders: list[str]) -> set[str]:
    return {module.name for module in pkgutil.iter_modules(folders)}


def take_modules(names: set[str]) -> dict[str, ModuleType]:
    loaded = [name for name in sys.modules if name.partition(".")[0] in names]
    return {name: sys.modules.pop(name) for name in loaded}


@contextlib.contextmanager
def own_neighbours(finder: Finder) -> Iterator[None]:
    """A kernel and a reference in two folders may each have a utils.py, and must not share one."""
    earlier = [each.folder for each in sys.meta_path if isinstance(each, Finder)]
    others = [folder for folder in earlier if folder != finder.folder]
    twins = modules_in(others) & modules_in([finder.folder]) - finder.reserved if others else set()
    set_aside = take_modules(twins)
    sys.path.insert(0, finder.folder)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    yield
    if twins:  # what is imported later, from inside a function, is the first file's
        take_modules(twins)
        sys.modules.update(set_aside)
        sys.path.insert(0, earlier[0])


def execute(path: Path, name: str = "seam_implementation") -> ModuleType:
    module = ModuleType(name)
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    with contextlib.nullcontext() if is_shipped(path) else own_neighbours(Finder(path)):
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), module.__dict__)
    return module


def report_loaded_files(report: Callable[[bytes], object]) -> None:
    """From now on, `report` is told of each file of code that is run, or read for a compiler."""

    def listen(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            name = getattr(arguments[0], "co_filename", "")
        elif event == "open" and str(arguments[0]).endswith(KERNEL_SUFFIXES):
            name = str(arguments[0])
        else:
            return
        if not is_in_standard_library(name) and os.path.isfile(name):  # noqa: PTH113
            report(os.fsencode(name))

    sys.addaudithook(listen)
