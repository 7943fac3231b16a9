"""Carries a user's functions to another process."""

from __future__ import annotations

import importlib
import io
import linecache
import marshal
import os
import pickle
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from seam_bridge.imports import UncachedLoader, is_installed
from seamtest.warm import import_paths

ADVICE = "Pass in_process=True to call it in this process, where a crash ends the test run."


def is_test_module(module: object) -> bool:
    """pytest may have loaded it in a way that no import repeats, and fixtures may patch it."""
    if not isinstance(module, ModuleType) or sys.modules.get(module.__name__) is not module:
        return False
    members = vars(module)
    path = members.get("__file__") or ""
    is_rewritten = type(members.get("__loader__")).__name__ == "AssertionRewritingHook"
    is_named_so = os.path.basename(path).startswith(("test_", "conftest."))
    return (is_rewritten or is_named_so) and "-packages/" not in path


def files_of_users_modules() -> dict[str, str]:
    """Of the top-level modules that are not installed, by name."""
    modules = {name: each for name, each in sys.modules.copy().items() if name.isidentifier()}
    files = {
        name: vars(each).get("__file__")
        for name, each in modules.items()
        if isinstance(each, ModuleType)
    }
    return {
        name: os.path.abspath(file)
        for name, file in files.items()
        if file and not is_installed(file)
    }


class SameFiles:
    """Imports the files that the test had, though it may have loaded them by path."""

    def __init__(self, files: dict[str, str]) -> None:
        self.files = files

    def find_spec(self, name: str, _path: object, _target: object = None) -> ModuleSpec | None:
        file = self.files.get(name, "")
        if not os.path.isfile(file):
            return None
        loader = UncachedLoader(name, file) if file.endswith(".py") else None
        return spec_from_file_location(name, file, loader=loader)


def look_up(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


def jit_again(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    import triton

    return triton.jit(function, **options)


def reduce_triton_kernel(kernel: Any) -> tuple[Any, ...]:
    """It holds locks and compiled code, and the worker may interpret what this process compiles."""
    function = kernel.fn
    home = sys.modules.get(function.__module__)
    is_importable = function.__module__ != "__main__" and not is_test_module(home)
    if is_importable and getattr(home, function.__name__, None) is kernel:
        return look_up, (function.__module__, function.__name__)
    given = getattr(kernel, "kwargs", None) or vars(kernel)
    names = ("do_not_specialize", "do_not_specialize_on_alignment", "debug", "noinline")
    return jit_again, (function, {name: given[name] for name in names if given.get(name)})


def pack(value: object, what: str, advice: str = ADVICE) -> bytes:
    """Raises TypeError if it cannot be pickled."""
    import cloudpickle

    sources: dict[str, list[str]] = {}  # of a notebook's cells, for tracebacks and for Triton

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: Any) -> Any:
            kind = type(part)
            if isinstance(part, CodeType):
                if not os.path.exists(part.co_filename):
                    sources[part.co_filename] = linecache.getlines(part.co_filename)
                return marshal.loads, (marshal.dumps(part),)  # cloudpickle drops the file's name
            if kind.__name__ in ("JITFunction", "InterpretedFunction") and (
                kind.__module__.startswith("triton.")
            ):
                return reduce_triton_kernel(part)
            return super().reducer_override(part)

    registered = cloudpickle.list_registry_pickle_by_value()
    by_value = {m for m in list(sys.modules.values()) if is_test_module(m)}
    by_value = {m for m in by_value if m.__name__ not in registered}
    body = io.BytesIO()
    for module in by_value:
        cloudpickle.register_pickle_by_value(module)
    try:
        Pickler(body).dump(value)
    except Exception as error:
        raise TypeError(f"cannot send {what} to a worker process: {error}. {advice}") from None
    finally:
        for module in by_value:
            cloudpickle.unregister_pickle_by_value(module)
    return pickle.dumps((import_paths(), files_of_users_modules(), sources, body.getvalue()))


def unpack(packed: bytes) -> Any:
    paths, files, sources, body = pickle.loads(packed)
    sys.meta_path.insert(0, SameFiles(files))
    sys.path[1:] = dict.fromkeys([*paths, *sys.path[1:]])
    for name, lines in sources.items():
        linecache.cache.setdefault(name, (sum(map(len, lines)), None, lines, name))
    try:
        return pickle.loads(body)
    except Exception as error:
        why = f"{type(error).__name__}: {error}"
        raise pickle.UnpicklingError(
            f"cannot load it in another process: {why}. {ADVICE}"
        ) from None


def unpack_beside(script: str) -> Any:
    """For a script that seamtest has written: the value in the pickle of the same name."""
    return unpack(Path(script).with_suffix(".pickle").read_bytes())
