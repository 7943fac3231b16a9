"""A verdict comes only from the build that is there now: all that the worker loaded."""

import os
import subprocess

import pytest

from checking import SCAN_PLAN, assert_one_line, build_scan, check_file, end_record
from harness import BUILD, ROOT, SEAM, compile_plugin, seam

PLAN = [f"--case=scan/i32/{n}" for n in (3, 4, 5, 6)]
RIGHT, WRONG = "def cumsum(v): return v.cumsum()\n", "def cumsum(v): return v.cumsum() + 1\n"
WRAPPERS = {
    "imported": "import kern\ndef scan(values, *, out): out[...] = kern.cumsum(values)\n",
    "lazily": "def scan(values, *, out):\n    import kern\n    out[...] = kern.cumsum(values)\n",
    "by path": "import runpy\nf = runpy.run_path('kern.py')['cumsum']\n"
    "def scan(values, *, out): out[...] = f(values)\n",
}
SBATCH = """#!/bin/bash
[[ -z $REFUSE ]] || exit 1
while [[ $1 == --* ]]; do shift; done
for task in ${TASKS:-1 2}; do SLURM_ARRAY_TASK_ID=$task bash "$@" >/dev/null; done
"""


@pytest.mark.parametrize("how", WRAPPERS)
def test_an_edited_import_is_another_build(how, tmp_path):
    (tmp_path / "mine.py").write_text(WRAPPERS[how])
    (tmp_path / "kern.py").write_text(RIGHT)
    check_file(tmp_path, "mine.py", plan=PLAN)
    check_file(tmp_path, "mine.py", "--shard=1/2", plan=PLAN, out="1.jsonl")
    (tmp_path / "kern.py").write_text(RIGHT)
    assert "kept 4 verdicts" in check_file(tmp_path, "mine.py", "--resume", plan=PLAN).stdout

    (tmp_path / "kern.py").write_text(RIGHT + "# edited\n")
    check_file(tmp_path, "mine.py", "--shard=2/2", plan=PLAN, out="2.jsonl")
    joined = seam(
        "report", "1.jsonl", "2.jsonl", "--out=r.md", "--exit-status", cwd=tmp_path, expect=2
    )
    assert "different builds" in joined.stdout and "kern.py" in joined.stdout

    (tmp_path / "kern.py").write_text(WRONG)
    assert_one_line(check_file(tmp_path, "mine.py", "--resume", plan=PLAN, expect=2), "kern.py")
    check_file(tmp_path, "mine.py", "--resume=if-same", plan=PLAN, expect=1)
    assert end_record(tmp_path)["kept"] == 0


@pytest.mark.parametrize("name", ["libkern.so", "kernel.cl"])
def test_a_library_or_a_kernel_file_is_part_of_the_build(name, tmp_path):
    (tmp_path / "kern.c").write_text("int kern;\n")
    (tmp_path / "kernel.cl").write_text("kernel void scan() {}\n")
    library = compile_plugin(tmp_path / "kern.c", tmp_path / "libkern.so")
    compile_plugin(
        ROOT / "tests/check/host_scan.c", tmp_path / "mine.so", "-Wl,--no-as-needed", library
    )
    check_file(tmp_path, "./mine.so", plan=PLAN)
    with (tmp_path / name).open("ab") as file:
        file.write(b"rebuilt")
    assert_one_line(check_file(tmp_path, "./mine.so", "--resume", plan=PLAN, expect=2), name)


def test_a_build_that_changes_during_the_run_gets_no_verdict(tmp_path):
    (tmp_path / "kern.py").write_text(RIGHT)
    (tmp_path / "mine.py").write_text("""
import kern, os
def scan(values, *, out):
    if len(values) == 4 and not hasattr(kern, "IS_NEW"):
        open("kern.py", "a").write("IS_NEW = True")
        os.abort()
    out[...] = kern.cumsum(values)
""")
    done = check_file(tmp_path, "mine.py", plan=PLAN, expect=2)
    assert_one_line(done, "kern.py changed during the run")


def test_a_nightly_job_is_green_only_for_tonights_build(tmp_path):
    (tmp_path / "sbatch").write_text(SBATCH)
    (tmp_path / "sbatch").chmod(0o755)

    def night(expect, **more):
        command = [ROOT / "scripts/slurm", "--shards", "2", "--out", "nightly", "--"]
        command += ["--impl", "./mine.so", *SCAN_PLAN, "--jobs", "1", "--no-diagnosis"]
        env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "SEAM": str(SEAM)} | more
        done = subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False
        )
        assert done.returncode == expect, done.stdout + done.stderr
        assert ("Passed" in done.stdout) == (expect == 0)
        return done.stdout

    build_scan(tmp_path)
    assert "kept" not in night(0)
    assert "Resuming kept" in night(0)
    night(2, TASKS="1")
    night(2, REFUSE="yes")
    assert not (tmp_path / "nightly/report.html").exists()
    (tmp_path / "mine.so").write_text("no longer a plug-in")
    night(2)
    build_scan(tmp_path, "from_129")
    assert "kept" not in night(1)
    build_scan(tmp_path)
    night(0)


def test_what_a_driver_compiles_on_demand_is_no_part_of_the_build(tmp_path):
    (tmp_path / "kcache").mkdir()
    (tmp_path / "kern.c").write_text("int kern;\n")
    compiled = compile_plugin(tmp_path / "kern.c", tmp_path / "kcache" / "kernel.so")
    source = "import ctypes\ndef scan(values, *, out):\n    ctypes.CDLL('./kcache/kernel.so')\n"
    (tmp_path / "mine.py").write_text(source + "    values.cumsum(out=out)\n")
    check_file(tmp_path, "mine.py", plan=PLAN)
    compiled.write_bytes(compiled.read_bytes() + b"compiled again")
    check_file(tmp_path, "mine.py", "--resume", plan=PLAN)


def test_a_sanitized_worker_gets_fixed_addresses(tmp_path):
    if subprocess.run(["setarch", "-R", "true"], check=False).returncode:
        pytest.skip("this container does not let a process fix its addresses")
    if not (BUILD / "lib/seam/seam-worker-tsan").exists():
        pytest.skip("this build has no worker for ThreadSanitizer")
    (tmp_path / "probe.c").write_text("""
#include <stdlib.h>
#include <sys/personality.h>
__attribute__((constructor)) static void probe(void) {
    if (!(personality(~0U) & ADDR_NO_RANDOMIZE)) abort();
}
""")
    scan = ROOT / "tests/check/host_scan.c"
    compile_plugin(scan, tmp_path / "mine.so", "-fsanitize=thread", tmp_path / "probe.c")
    check_file(tmp_path, "./mine.so", "--checker=tsan", plan=PLAN)
