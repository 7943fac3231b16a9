"""What the tests of the PTX emulator have in common."""

import os
import re
from pathlib import Path

import pytest

from harness import BUILD, seam

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE / "programs"
SEAM_NVCC = BUILD / "bin" / "seam-nvcc"


def require_toolkit():
    """Skips without seam nvcc. Otherwise it uses the nvcc that this build found."""
    if not SEAM_NVCC.exists():
        pytest.skip("this build has no CUDA toolkit")
    cache = (BUILD / "CMakeCache.txt").read_text(encoding="utf-8")
    os.environ.setdefault("SEAM_NVCC", re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.*)", cache, re.M)[1])


def compile_cuda(source, output, *flags):
    require_toolkit()
    seam("nvcc", "-std=c++17", source, "-o", output, *flags)
    return output


def lines_named(report, file_name):
    return {int(line) for line in re.findall(rf"{re.escape(file_name)}:(\d+):", report)}


def lines_marked(source, name):
    """The lines whose comment says "named: NAME". There must be one."""
    lines = enumerate(source.read_text(encoding="utf-8").splitlines(), 1)
    marked = {number for number, line in lines if name in line.partition("// named:")[2].split()}
    assert marked
    return marked
