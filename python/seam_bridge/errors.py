"""Exceptions as messages for the harness."""

import sys
import traceback
from pathlib import Path

from seam_bridge import abi
from seam_bridge.imports import is_shipped


def encode(text: str) -> bytes:
    return text.replace("\0", " ").encode(errors="backslashreplace")


def own_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The traceback, without the bridge's frames unless there are no others."""
    frames = traceback.extract_tb(error.__traceback__)
    bridge = Path(__file__).parent
    return [frame for frame in frames if Path(frame.filename).parent != bridge] or frames


def headline(error: BaseException) -> str:
    first_line = next(iter(str(error).strip().splitlines()), "")
    return f"{type(error).__name__}: {first_line}".removesuffix(": ")


def with_traceback(error: BaseException) -> str:
    """The exception comes first, since a summary shows only the start of a message."""
    frames = "".join(traceback.format_list(own_frames(error)))
    summary = "".join(traceback.format_exception_only(type(error), error)).strip()
    return f"{summary}\nTraceback (most recent call last):\n{frames.rstrip()}"


def in_one_line(error: BaseException, path: Path) -> abi.Refusal:
    """Why the module could not be loaded or opened."""
    if isinstance(error, abi.Refusal):
        return error
    if isinstance(error, ModuleNotFoundError):
        status = abi.NO_DEVICE if is_shipped(path) else abi.ERROR
        return abi.Refusal(f"{sys.executable} has no module named '{error.name}'", status)
    lines = [frame.lineno for frame in own_frames(error) if frame.filename == str(path)]
    return abi.Refusal(headline(error) + (f" ({path.name}, line {lines[-1]})" if lines else ""))
