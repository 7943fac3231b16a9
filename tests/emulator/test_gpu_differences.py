"""Where the host's compiler and nvcc differ, in a user's project that uses the emulator."""

import re
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, seam

SOURCE = Path(__file__).with_name("cast_histogram.cu")
PROJECT = f"""
cmake_minimum_required(VERSION 3.22)
project(differences CXX)
find_package(seam REQUIRED)
add_compile_options(-O2 -Werror)
seam_add_plugin(casts SOURCES "{SOURCE}" EMULATE)
"""


def lines_with(text):
    return [n for n, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The plug-in, and what its build printed."""
    folder = tmp_path_factory.mktemp("differences")
    (folder / "CMakeLists.txt").write_text(PROJECT)
    for command in (["-S", ".", "-B", ".", f"-DCMAKE_PREFIX_PATH={BUILD}"], ["--build", "."]):
        done = subprocess.run(
            ["cmake", *command], cwd=folder, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
    return folder / "casts-emu.so", done.stderr


def check(plugin, type_name, folder, expect):
    selection = ["--op=histogram", "--suite=quick", f"--match=type={type_name}", "--match=n<999"]
    return seam("check", "--impl", plugin, *selection, "--no-diagnosis", cwd=folder, expect=expect)


def test_a_histogram_that_relies_on_a_saturating_cast_passes(built, tmp_path):
    (line,) = lines_with("(int)")
    assert f"{SOURCE.name}:{line}:" not in check(built[0], "f32", tmp_path, expect=0).stderr


def test_an_unsigned_cast_saturates_or_is_named(built, tmp_path):
    done = check(built[0], "f64", tmp_path, expect=None)
    (line,) = lines_with("(unsigned)")
    named = f"{SOURCE.name}:{line}: a float is out of range for this cast to an unsigned 32-bit"
    assert done.returncode == 0 or (done.returncode == 1 and named in done.stderr)


def test_only_the_atomics_that_cuda_lacks_draw_a_warning(built):
    warned = re.findall(rf"{SOURCE.name}:(\d+):\d+: warning: .*CUDA has no atomic", built[1])
    assert sorted(set(map(int, warned))) == lines_with("// lacking")
