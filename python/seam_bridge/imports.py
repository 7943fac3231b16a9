"""Runs a user's file as Python would run a script, and tells which files that draws in."""

from __future__ import annotations

import contextlib
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

ARRAY_LIBRARIES = ("numpy", "torch", "cupy")
KERNEL_SUFFIXES = (".cl", ".cu", ".cuh", ".c", ".cpp", ".h", ".ptx", ".cubin", ".fatbin", ".spv")
STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep
FIRST_PATH: list[str] = []  # sys.path, before any file of the user's added to it


def is_shipped(path: Path) -> bool:
    """Whether this is one of seam's adapters, which lie in the folder above the bridge's."""
    return path.resolve().parent == Path(__file__).resolve().parents[2]


def is_in_a_package_folder(path: str) -> bool:
    return "/site-packages/" in path or "/dist-packages/" in path


def is_in_standard_library(path: str) -> bool:
    return path.startswith(STANDARD_LIBRARY) and not is_in_a_package_folder(path)


def is_installed(path: str) -> bool:
    return is_in_a_package_folder(path) or path.startswith(STANDARD_LIBRARY)


class UncachedLoader(SourceFileLoader):
    """Cached bytecode can miss an edit made within the same second."""

    def get_code(self, fullname: str | None) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class ReusingLoader(Loader):
    """Gives a module that has run already, so that its classes stay the same ones."""

    def __init__(self, family: dict[str, ModuleType]) -> None:
        self.family = family

    def exec_module(self, module: ModuleType) -> None:
        sys.modules.update({module.__name__ + suffix: each for suffix, each in self.family.items()})


class Finder:
    """Python's own search, but for names that a file of kernels takes by accident."""

    users_names: ClassVar[set[str]] = set()  # of the top-level modules that are not installed
    # By file: a module with its submodules, each under what follows the module's own name.
    families: ClassVar[dict[str, dict[str, ModuleType]]] = {}

    def __init__(self, script: Path) -> None:
        self.folder = str(script.resolve().parent)
        self.reserved = {script.stem, *ARRAY_LIBRARIES, *sys.stdlib_module_names}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in self.reserved:  # a torch.py or a select.py hides nothing
            path = [entry for entry in sys.path if entry != self.folder]
        spec = PathFinder.find_spec(name, path, target)
        if not spec or not spec.origin or is_installed(spec.origin):
            return spec
        if "." not in name and name not in ARRAY_LIBRARIES:
            self.users_names.add(name)
        if target is None and (family := self.families.get(os.path.realpath(spec.origin))):
            spec.loader = ReusingLoader(family)
        elif type(spec.loader) is SourceFileLoader:
            spec.loader = UncachedLoader(name, spec.origin)
        return spec


def top_of(name: str) -> str:
    return name.partition(".")[0]


def set_users_modules_aside() -> dict[str, ModuleType]:
    """From then on, an import gets one of them only if it finds the same file."""
    loaded = [name for name in sys.modules if top_of(name) in Finder.users_names]
    taken = {name: sys.modules.pop(name) for name in loaded}
    for top in Finder.users_names:
        if file := getattr(taken.get(top), "__file__", None):
            family = {k.removeprefix(top): v for k, v in taken.items() if top_of(k) == top}
            Finder.families[os.path.realpath(file)] = family
    return taken


@contextlib.contextmanager
def own_imports(finder: Finder) -> Iterator[None]:
    """A kernel and a reference may each have a module of one name, and must not share it."""
    earlier = [each.folder for each in sys.meta_path if isinstance(each, Finder)]
    set_aside, earlier_path = set_users_modules_aside(), sys.path[:]
    if not earlier:
        FIRST_PATH[:] = sys.path
    sys.path[:] = [finder.folder, *earlier, *FIRST_PATH]
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    yield
    if earlier:  # what is imported later, from inside a function, is the first file's
        own = set_users_modules_aside()
        shared = {name for name, module in set_aside.items() if own.get(name) is module}
        sys.modules.update(set_aside | {k: v for k, v in own.items() if top_of(k) in shared})
        sys.path[:] = dict.fromkeys([*earlier_path, *sys.path])


def execute(path: Path, name: str = "seam_implementation") -> ModuleType:
    """Runs the file, unless another has imported it."""
    with contextlib.nullcontext() if is_shipped(path) else own_imports(Finder(path)):
        file = os.path.realpath(path)
        if file not in Finder.families:
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = str(path)
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), module.__dict__)
            Finder.families[file] = {"": module}
    return Finder.families[file][""]


def files_named(event: str, arguments: tuple[Any, ...]) -> list[str]:
    """The file that is opened, or each word of a command."""
    if event == "open":
        return [str(arguments[0])]
    words, folder = (arguments[:1], None) if event == "os.system" else arguments[1:3]
    texts = [*map(os.fsdecode, [words] if isinstance(words, str | bytes) else words)]
    return [str(Path(os.fsdecode(folder or "."), name)) for name in texts + " ".join(texts).split()]


def report_loaded_files(report: Callable[[bytes], object]) -> None:
    """From now on, `report` is told of each file of code that is run, or read for a compiler."""

    def listen(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            names = [getattr(arguments[0], "co_filename", "")]
        elif event in ("open", "subprocess.Popen", "os.system"):
            names = [
                name for name in files_named(event, arguments) if name.endswith(KERNEL_SUFFIXES)
            ]
        else:
            return
        for name in names:
            if not is_in_standard_library(name) and os.path.isfile(name):  # noqa: PTH113
                report(os.fsencode(name))

    sys.addaudithook(listen)
