"""What the build makes of the machine's nvcc and GPUs."""

import json
import os
import re
import subprocess

import pytest

from harness import BUILD, ROOT, require_impl


def stand_in(folder, name, output):
    program = folder / "bin" / name
    program.parent.mkdir(exist_ok=True)
    program.write_text(f"#!/bin/sh\ncat <<END\n{output}\nEND\n")
    program.chmod(0o755)
    return program


def configure(folder, *options, **variables):
    """Runs cmake/Cuda.cmake alone, with the stand-ins first on PATH."""
    lines = [
        "cmake_minimum_required(VERSION 3.22)",
        "project(toolkit CXX)",
        "set(SEAM_WITH_CUDA ON)",
        f'include("{ROOT}/cmake/Cuda.cmake")',
        'message(STATUS "have ${SEAM_HAVE_CUDA}")',
        'message(STATUS "cuda ${CMAKE_CUDA_ARCHITECTURES}, cub ${SEAM_CUB_ARCHITECTURES}.")',
    ]
    (folder / "CMakeLists.txt").write_text("\n".join(lines))
    env = {name: value for name, value in os.environ.items() if not name.startswith("CUDA")}
    env |= {"PATH": f"{folder / 'bin'}:{env['PATH']}", **variables}
    command = ["cmake", "-S", folder, "-B", folder / "build", *options]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("found_by", ["PATH", "CUDACXX", "CMAKE_CUDA_COMPILER"])
def test_an_nvcc_that_is_too_old_is_left_out_with_a_message(found_by, tmp_path):
    name = "nvcc" if found_by == "PATH" else "old-nvcc"
    nvcc = stand_in(tmp_path, name, "Cuda compilation tools, release 11.5, V11.5.119")
    options = [f"-D{found_by}={nvcc}"] if found_by == "CMAKE_CUDA_COMPILER" else []
    variables = {"CUDACXX": str(nvcc)} if found_by == "CUDACXX" else {}
    output = configure(tmp_path, *options, **variables)
    assert f"{nvcc} is version 11.5, and seam needs 12.0 or later: leaving out cuda" in output
    assert "have OFF" in output


def test_an_nvcc_that_cannot_compile_is_left_out_with_a_message(tmp_path):
    stand_in(tmp_path, "nvcc", "Cuda compilation tools, release 12.4, V12.4.131")
    output = configure(tmp_path)
    assert "cannot compile a test program" in output
    assert "have OFF" in output


def test_the_machines_own_gpus_get_machine_code(tmp_path):
    require_impl("cuda")
    cache = (BUILD / "CMakeCache.txt").read_text()
    nvcc = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.*)", cache, re.MULTILINE)[1]
    stand_in(tmp_path, "nvidia-smi", "8.9\n8.9\n6.1\n99.0")
    output = configure(tmp_path, f"-DCMAKE_CUDA_COMPILER={nvcc}")
    assert "cuda 75-virtual;80-virtual;90-real;89-real, cub 75-virtual;89-real." in output


def test_built_in_kernels_keep_their_source_lines():
    require_impl("cuda")
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    kernels = [each for each in commands if re.search(r"/impl-(cuda|cub)\.dir/", each["command"])]
    assert kernels
    assert [each["file"] for each in kernels if "-lineinfo" not in each["command"]] == []
