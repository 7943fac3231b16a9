"""An existing project builds with one changed compiler name, and runs with no edit."""

import os
import shutil
import subprocess

import pytest

from harness import ROOT, seam
from ptx.emulating import HERE, SEAM_NVCC, compile_cuda, require_toolkit


def run(*command, expect=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == expect, done.stdout + done.stderr
    return done


@pytest.fixture
def project(tmp_path):
    require_toolkit()
    return shutil.copytree(HERE / "project", tmp_path / "project")


def test_make(project):
    before = set(os.listdir(project))
    run("make", f"NVCC={SEAM_NVCC}", cwd=project)
    assert set(os.listdir(project)) - before == {"test", "main.o", "kernel.o", "scale.o"}
    seam("emulate", "./test", cwd=project)
    report = seam("emulate", "./test", "--help", cwd=project, expect=1).stderr
    assert report.startswith("kernel.cu:4: out of bounds: thread (8,0,0)")
    assert "main.cpp:11: it was allocated here" in report
    # Run by itself, as by a project's own scripts, it is checked under one schedule.
    assert "kernel.cu:4: out of bounds" in run("./test", "more", cwd=project, expect=1).stderr


def test_cmake(project):
    plain = {name: value for name, value in os.environ.items() if not name.endswith("_LAUNCHER")}
    run(
        "cmake",
        "-B",
        "build",
        "-G",
        "Ninja",
        f"-DCMAKE_CUDA_COMPILER={SEAM_NVCC}",
        cwd=project,
        env=plain,
    )
    run("cmake", "--build", "build", cwd=project)
    assert "100% tests passed" in seam("emulate", "ctest", cwd=project / "build").stdout
    for program in ["build/with-cudart", "build/with-cudart_static"]:
        report = seam("emulate", program, "more", cwd=project, expect=1).stderr
        assert report.startswith("kernel.cu:4: out of bounds")


def test_what_is_not_emulated_is_named(tmp_path):
    source = tmp_path / "a folder" / "modern.cu"
    source.parent.mkdir()
    source.write_text(
        '__global__ void count() { asm volatile("pmevent 1;"); }\n'
        "int main(int argc, char **) {\n"
        "    cudaGraph_t graph;\n"
        "    if (argc > 1) cudaGraphCreate(&graph, 0);\n"
        "    count<<<1, 1>>>();\n"
        "}\n"
    )
    program = compile_cuda(source, source.with_suffix(""))
    message = seam("emulate", program, expect=2).stderr
    assert "modern.ptx:" in message and "the instruction 'pmevent' is unknown" in message
    assert "modern.cu:1: " in message
    assert (
        "modern.cu:4: cudaGraphCreate is not emulated"
        in seam("emulate", program, "graph", expect=2).stderr
    )


def test_nvccs_own_errors_pass_through(tmp_path):
    require_toolkit()
    (tmp_path / "bad.cu").write_text("__global__ void kernel() { nonsense; }\n")
    done = seam("nvcc", "-c", "bad.cu", cwd=tmp_path, expect=None)
    assert done.returncode != 0 and "nonsense" in done.stderr
    assert os.listdir(tmp_path) == ["bad.cu"]


@pytest.mark.parametrize(
    ("nvcc", "arguments", "cause"),
    [
        ("absent-nvcc", ["a.cu"], "cannot find nvcc"),
        (str(SEAM_NVCC), ["a.cu"], "is seam itself"),
        ("", ["one/a.cu", "two/a.cu"], "two sources are called a"),
        ("", ["--options-file", "absent.rsp"], "absent.rsp"),
    ],
)
def test_what_cannot_be_compiled_gets_one_line(nvcc, arguments, cause):
    require_toolkit()
    message = seam("nvcc", *arguments, env={**os.environ, "SEAM_NVCC": nvcc}, expect=2).stderr
    assert cause in message and message.count("\n") == 1


def test_the_manuals_example_prints_what_it_shows(tmp_path):
    shown = (ROOT / "docs" / "ptx.md").read_text(encoding="utf-8").split("```")[1]
    shutil.copytree(ROOT / "examples" / "ptx", tmp_path / "examples" / "ptx")
    compile_cuda(tmp_path / "examples" / "ptx" / "reverse.cu", tmp_path / "reverse")
    report = seam("emulate", "./reverse", cwd=tmp_path, expect=1).stderr
    assert report == shown.partition("$ seam emulate ./reverse\n")[2]
