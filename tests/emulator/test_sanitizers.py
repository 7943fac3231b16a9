"""The sanitized twins report planted mistakes by line, and are silent on right kernels."""

import subprocess
from pathlib import Path

import pytest

from harness import BUILD

FOLDER = BUILD / "tests" / "emulator"


def run(checker, hazard):
    command = [FOLDER / f"hazard-loader-{checker}", FOLDER / f"hazards.{checker}.so", hazard]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def place(file, text):
    lines = (Path(__file__).parent / file).read_text().splitlines()
    (number,) = [number for number, line in enumerate(lines, 1) if text in line]
    return f"{file}:{number}"


@pytest.mark.parametrize("checker", ["asan", "ubsan", "tsan"])
def test_right_kernels_are_clean(checker):
    done = run(checker, "none")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("checker", "hazard", "words", "file", "text"),
    [
        ("asan", "shared_overread", "READ of size 4", "hazards.cu", "hazard: shared_overread"),
        ("ubsan", "misaligned_load", "misaligned", "hazards.cu", "hazard: misaligned_load"),
        ("tsan", "no_barrier_after_writing", "data race", "planted.h", "values[t] = round"),
        ("tsan", "no_barrier_before_reuse", "data race", "planted.h", "values[t] = round"),
        ("tsan", "no_warp_sync", "data race", "planted.h", "values[t + half]"),
        ("tsan", "no_fence", "data race", "planted.h", "*slot = value"),
    ],
)
def test_a_mistake_is_reported_with_its_line(checker, hazard, words, file, text):
    done = run(checker, hazard)
    assert done.returncode != 0
    assert words in done.stderr
    assert place(file, text) in done.stderr
