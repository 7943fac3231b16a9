"""What a new user does with the package, outside the checkout: each template passes, and fails
clearly once a bug is put in."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, ROOT, SEAM, require_impl

NO_NVCC = "-DCMAKE_CUDA_COMPILER=NOTFOUND"


def run(*command, expect=0, **options):
    options = {"stdout": subprocess.PIPE, "text": True, **options}
    done = subprocess.run(command, stderr=subprocess.STDOUT, check=False, **options)
    assert done.returncode == expect, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The package, unpacked under a name that it was not built for."""
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    (archive,) = folder.glob("seam-*.tar.gz")
    moved = folder / "my séam"
    moved.mkdir()
    run("tar", "xzf", archive, "--strip-components=1", "-C", moved)
    return moved


def new_project(command, folder, language, *options):
    # `test` is a target's name that CMake reserves, and the first that anyone tries.
    run(command, "new", "test", "--lang", language, cwd=folder)
    if language != "python":
        run("cmake", "-S", ".", "-B", "build", *options, cwd=folder / "test")
    return folder / "test"


def build_and_test(project):
    run("cmake", "--build", "build", cwd=project)
    return run("ctest", "--test-dir", "build", "-V", cwd=project)


def build_and_fail(project):
    """Runs the project's own test up to its first failure."""
    run("cmake", "--build", "build", cwd=project)
    listing = json.loads(run("ctest", "--test-dir", "build", "--show-only=json-v1", cwd=project))
    return run(*listing["tests"][0]["command"], "--fail-fast", cwd=project, expect=1)


def plant(file, right, wrong):
    text = file.read_text()
    assert text.count(right) == 1
    file.write_text(text.replace(right, wrong))


def assert_replays(output, project):
    """The failure names a case that fails again when its line is pasted."""
    line = re.search(r"replay: +(.*--case .*)", output)
    assert line, output
    run("bash", "-c", line[1], cwd=project, expect=1)


def test_the_moved_command_checks_its_own_plug_ins(prefix, tmp_path):
    arguments = ["--impl", "openmp", "--op", "gradient", "--suite", "quick"]
    run(prefix / "bin/seam", "check", *arguments, cwd=tmp_path)


def test_nothing_points_back_at_the_checkout(prefix):
    for file in [*prefix.glob("lib/cmake/seam/*"), *prefix.glob("lib/pkgconfig/*")]:
        assert str(ROOT) not in file.read_text()
    for file in [prefix / "bin/seam", *prefix.glob("lib/**/*.so"), *prefix.glob("lib/seam/seam-*")]:
        assert str(BUILD) not in run("readelf", "--dynamic", file)


def test_the_man_page_has_every_command(prefix):
    page = (prefix / "share/man/man1/seam.1").read_text()
    commands = re.findall(r"^  (\w+)  +\w", run(prefix / "bin/seam", "--help"), re.MULTILINE)
    assert "new" in commands
    assert [command for command in commands if f'"seam {command}"' not in page] == []


def test_seam_as_a_subproject_is_refused_with_the_remedy(tmp_path):
    lines = [
        "cmake_minimum_required(VERSION 3.22)",
        "project(mine NONE)",
        f'add_subdirectory("{ROOT}" seam)',
    ]
    (tmp_path / "CMakeLists.txt").write_text("\n".join(lines))
    assert "find_package(seam)" in run("cmake", "-S", ".", "-B", "build", cwd=tmp_path, expect=1)


def test_the_reference_links_through_pkg_config(prefix, tmp_path):
    assert (prefix / "include/dlpack/dlpack.h").exists()
    shutil.copy(Path(__file__).with_name("use_reference.c"), tmp_path)
    (tmp_path / "prefix").symlink_to(prefix)
    script = """export PKG_CONFIG_PATH=prefix/lib/pkgconfig LD_LIBRARY_PATH=prefix/lib
                cc use_reference.c $(pkg-config --cflags --libs seam-reference) && ./a.out"""
    assert run("bash", "-c", script, cwd=tmp_path) == "3 4 5\n"


@pytest.mark.parametrize(
    ("language", "file", "right", "wrong"),
    [
        ("c", "plugin.c", "in[i * input->strides[axis]]", "in[i]"),
        ("cuda", "plugin.cu", "    __syncthreads();\n", ""),
        ("opencl", "kernel.cl", "distance > 0", "distance > 1"),
    ],
)
def test_a_template_passes_until_it_has_a_bug(prefix, tmp_path, language, file, right, wrong):
    if language == "opencl":
        require_impl("opencl")
    project = new_project(prefix / "bin/seam", tmp_path, language, NO_NVCC)
    assert "100% tests passed, 0 tests failed out of 1" in build_and_test(project)
    plant(project / file, right, wrong)
    output = build_and_fail(project)
    assert re.search(r"^FAIL test.{0,120}$", output, re.MULTILINE), "a headline fits on a line"
    assert_replays(output, project)


def test_an_opencl_build_error_names_the_users_file_and_line(prefix, tmp_path):
    require_impl("opencl")
    project = new_project(prefix / "bin/seam", tmp_path, "opencl")
    plant(project / "kernel.cl", "sums[id] = mine;", "sums[id] = undeclared;")
    text = (project / "kernel.cl").read_text()
    line = text[: text.index("undeclared")].count("\n") + 1
    run("cmake", "--build", "build", cwd=project)
    output = run(prefix / "bin/seam", "check", "--impl", "build/test.so", cwd=project, expect=2)
    assert f"{project}/kernel.cl:{line}:" in output


def test_the_python_template_passes_until_it_has_a_bug(prefix, tmp_path):
    project = new_project(prefix / "bin/seam", tmp_path, "python")
    check = [prefix / "bin/seam", "check", "--impl", "./test.py", "--suite", "quick"]
    run(*check, cwd=project)
    plant(project / "test.py", "flags != 0", "flags == 1")
    assert_replays(run(*check, "--fail-fast", cwd=project, expect=1), project)


def test_the_cuda_template_builds_with_nvcc_against_a_build_tree(tmp_path):
    require_impl("cuda")
    project = new_project(SEAM, tmp_path, "cuda", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    output = build_and_test(project)
    assert "-lineinfo" in (project / "build/compile_commands.json").read_text()
    assert re.search(r"test-emu \.+ +Passed", output)
    has_gpu = Path("/dev/nvidiactl").exists()
    assert re.search(r"test \.+" + (" +Passed" if has_gpu else r"\*+Skipped"), output)


def test_a_kernel_in_ordinary_cuda_is_ported_by_its_patch(prefix, tmp_path):
    project = shutil.copytree(prefix / "share/doc/seam/examples/port", tmp_path / "port")
    run("cmake", "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=project)
    assert "use SEAM_SHARED" in run("cmake", "--build", "build", cwd=project, expect=2)
    run("patch", "-p1", "-i", "port.patch", cwd=project)
    assert "100% tests passed" in build_and_test(project)
    plant(project / "scan.cu", "atomicAdd(next_tile, 1)", "blockIdx.x")
    assert re.search(r"scan\.cu:\d+: deadlock", build_and_fail(project))


def test_the_kernel_before_its_port_is_ordinary_cuda(tmp_path):
    require_impl("cuda")
    cache = (BUILD / "CMakeCache.txt").read_text()
    nvcc = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.*)", cache, re.MULTILINE)[1]
    run(nvcc, "-ptx", ROOT / "examples/port/scan.cu", cwd=tmp_path)


STAND_IN_NVCC = """#!/bin/sh
[ "$1" = --version ] && exec echo "release $RELEASE"
echo "$@" >>"$LOG"
[ "$RELEASE" = 11.8 ] && exit 1
while [ "$1" != -o ]; do shift; done
[ -f "$3" ] && cp "$PLUGIN" "$2"
"""


def test_a_cuda_plug_in_is_built_once_for_each_toolkit(prefix, tmp_path):
    if (prefix / "lib/seam/thrust-cuda.so").exists():
        pytest.skip("this build has thrust-cuda already")
    nvcc, log = tmp_path / "nvcc", tmp_path / "log"
    nvcc.write_text(STAND_IN_NVCC)
    nvcc.chmod(0o755)
    settings = {"SEAM_NVCC": nvcc, "LOG": log, "XDG_CACHE_HOME": tmp_path / "cache"}
    settings["PLUGIN"] = prefix / "lib/seam/openmp.so"

    def check(release, expect=0, **more):
        command = [prefix / "bin/seam", "check", "--impl", "thrust-cuda", "--case", "scan/i32/9"]
        env = os.environ | settings | {"RELEASE": release} | more
        return run(*command, env=env, cwd=tmp_path, expect=expect)

    assert "building thrust-cuda" in check("12.4")
    assert "building" not in check("12.4")
    assert "building" in check("13.0")
    assert "cannot build thrust-cuda: nvcc failed" in check("11.8", expect=2)
    assert len(log.read_text().splitlines()) == 3
    assert len(list(tmp_path.glob("cache/seam/*/*"))) == 2
    assert "with the nvcc on PATH" in check("12.4", expect=2, SEAM_NVCC=tmp_path / "absent")
