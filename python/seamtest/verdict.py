"""What `check` returns and raises, from the records of a results file."""

from __future__ import annotations

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MOST_CAUSES = 3


class NotChecked(RuntimeError):
    """There is no verdict: an option is wrong, no case ran, or the reference failed."""


class NoiseWarning(UserWarning):
    """Times did not settle, or the device's clock did not agree with the host's."""


class CoverageWarning(UserWarning):
    """The kernel passed, but less was checked than was asked for."""


@dataclass(frozen=True)
class Passed:
    """What a pass covered."""

    cases: int
    unsupported: int
    skipped: int
    types: tuple[str, ...]
    extents: dict[str, tuple[int, int]]  # the least and the greatest of each
    seconds: float

    @staticmethod
    def from_end_record(end: dict[str, Any]) -> Passed:
        covered = next(entry for entry in end["coverage"] if entry["counts"]["pass"])
        counts = covered["counts"]
        extents = {name: (least, most) for name, (least, most) in covered["extents"].items()}
        return Passed(
            counts["pass"],
            counts["unsupported"],
            counts["skipped"],
            tuple(covered["types"]),
            extents,
            end["seconds"],
        )


def read_records(path: Path, kind: str) -> list[dict[str, Any]]:
    if not path.exists():
        return []
    with path.open(encoding="utf-8") as lines:
        start = f'{{"record":"{kind}"'
        return [json.loads(line) for line in lines if line.startswith(start) and line[-1] == "\n"]


def field(name: str, text: str) -> str:
    return f"  {name + ':':10}" + text.strip().replace("\n", "\n" + " " * 12)


def describe_inputs(vector: Path) -> list[str]:
    """A line or a few for each input of a saved failure."""
    import numpy as np

    saved = json.loads((vector / "case.json").read_text(encoding="utf-8"))
    signature = saved.get("definition", {}).get("signature", "").partition("->")[0]
    names = re.findall(r"(\w+)\s*\??\s*:", signature)
    lines = []
    for index, described in enumerate(saved["inputs"]):
        array = np.load(vector / f"in{index}.npy", mmap_mode="r")
        is_dense = described["strides"] == dense_strides(array.shape) or array.size <= 1
        if described["type"] == "bf16":
            array = (array.astype(np.uint32) << 16).view(np.float32)
        name = names[index] if index < len(names) else f"in{index}"
        head = f"{name}: {described['type']}[{','.join(map(str, array.shape))}]"
        head += "" if is_dense else f" with strides {tuple(described['strides'])}"
        with np.printoptions(precision=4, threshold=16, edgeitems=2, linewidth=100):
            lines.append(np.array2string(array, prefix=f"{head} = ").join([f"{head} = ", ""]))
    return lines


def dense_strides(shape: tuple[int, ...]) -> list[int]:
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def describe_cause(cause: dict[str, Any], saved: Path | None, replay: str) -> str:
    has_inputs = saved and (saved / "case.json").exists()
    fields = {
        "when": ", ".join(cause["where"]),
        "pattern": cause["pattern"]
        + (" (it does not fail every time)" if cause.get("flaky") else ""),
        "wrong": cause["message"],
        "smallest": cause["case"],
        "inputs": "\n".join(describe_inputs(saved)) if saved and has_inputs else "",
        "replay": replay,
    }
    return "\n".join(field(name, text) for name, text in fields.items() if text)
