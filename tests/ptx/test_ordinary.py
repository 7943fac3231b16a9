"""Twenty ordinary programs, which a model wrote without sight of the emulator.

Each has a patch that plants one defect. manifest.tsv has the lines, in the patched file, of which a
report must name one. Three run here, and all under scripts/checks/ptx-programs.
"""

import csv
import os
import subprocess

import pytest

from harness import seam
from ptx.emulating import HERE, compile_cuda, lines_named

FOLDER = HERE / "ordinary"
with (FOLDER / "manifest.tsv").open(encoding="utf-8") as manifest:
    LINES = {row["name"]: row["lines"] for row in csv.DictReader(manifest, delimiter="\t")}
FEW = ["03-vector-map", "11-ptx-async-copy", "20-chained-scan"]
NAMES = list(LINES) if os.environ.get("SEAM_ALL_PROGRAMS") else FEW


@pytest.mark.parametrize("name", NAMES)
def test_it_passes(tmp_path, name):
    seam("emulate", compile_cuda(FOLDER / f"{name}.cu", tmp_path / name, "--extended-lambda"))


@pytest.mark.parametrize("name", NAMES)
def test_its_defect_is_named(tmp_path, name):
    source = tmp_path / f"{name}.cu"
    subprocess.run(
        ["patch", "-o", source, FOLDER / source.name, FOLDER / f"{name}.patch"], check=True
    )
    program = compile_cuda(source, tmp_path / name, "--extended-lambda")
    report = seam("emulate", program, expect=1).stderr
    assert lines_named(report, source.name) & set(map(int, LINES[name].split(",")))
    assert "cudafe" not in report  # nvcc's own files
