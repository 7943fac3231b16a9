"""What `seam bench` times, and what it writes."""

import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from harness import ROOT, SEAM, compile_plugin, require_impl, require_shared, seam
from perf.benching import SCAN, SUBJECT, bench

COMPARE_PY = Path("/usr/share/benchmark/compare.py")
FIXED_NAMES = [
    "copy",
    "reduce_by_key.sum.f32",
    "reduce_by_key.count.i32",
    "gradient.f32",
    "histogram.f16",
    "histogram.u8",
    "equal.f32",
    "hash.f32",
    "reduce.sum.f32",
    "scan.sum.i32",
    "select.i32",
    "sort.u32",
]


ONLY_JUDGED = ("matmul", "attention")


def listed_workloads():
    return re.findall(r"^[* ] (copy|\w+\.\S+) ", seam("bench", "--help").stdout, re.MULTILINE)


def test_help_and_docs_list_every_workload():
    names = listed_workloads()
    assert set(FIXED_NAMES) <= set(names)
    docs = (ROOT / "docs" / "benchmarks.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(copy|\w+\.\S+)`", docs, re.MULTILINE) == names


def test_every_workload_is_timed(tmp_path):
    run = bench(tmp_path, "--impl=openmp", "--impl=reference", "--full", "--size=2^12+1")
    for name in listed_workloads():
        assert (name, "openmp", 4097) in run.timed or name.split(".")[0] in ONLY_JUDGED
        assert name == "copy" or (name, "reference", 4097) in run.timed


def test_opencl_has_transfers_and_a_driver_copy(tmp_path):
    require_impl("opencl")
    run = bench(tmp_path, "--impl", "opencl", *SCAN, "--size", 4096)
    assert run.entries["scan.sum.i32", "opencl", 4096][0]["upload_seconds"] > 0
    assert {("copy", "opencl", 4096), ("copy", "opencl-driver", 4096)} <= run.timed


def test_python_module_is_timed(tmp_path):
    require_impl("numpy")
    run = bench(tmp_path, "--impl", "numpy", *SCAN, "--workload", "sort.u32", "--size", 1000)
    assert {("scan.sum.i32", "numpy", 1000), ("sort.u32", "numpy", 1000)} <= run.timed


def test_device_clock_gives_every_figure(tmp_path, subject):
    impl = f"{subject}:device=1,tick=100"
    run = bench(tmp_path, "--impl", impl, *SCAN, "--size=1000", "--repetitions=3")
    entries = run.entries["scan.sum.i32", "subject", 1000]
    assert len(entries) == 3
    for entry in entries:
        assert entry["name"] == "scan.sum.i32/subject/1000/iterations:1/manual_time"
        assert (entry["real_time"], entry["time_unit"]) == (pytest.approx(1e5), "ns")
        assert entry["items_per_second"] == pytest.approx(1000 / 1e-4)
        assert entry["bytes_per_second"] == pytest.approx(8000 / 1e-4)
        assert (entry["input_bytes"], entry["scratch_bytes"]) == (4000, 4096)
        assert min(entry["upload_seconds"], entry["download_seconds"]) > 0
    # The roof is the driver's copy of 1000 elements, which takes 50 us, and not the host's.
    row = r"^scan.sum.i32 +1000 +subject +100 us +10.0 M +0.08 +0.50 +(0.0%|noisy) "
    assert re.search(row, run.done.stdout, re.MULTILINE)
    assert {label for _, label, _ in run.timed} == {"subject", "subject-driver"}
    about = [run.context[f"seam_{fact}:subject"] for fact in ("roof", "driver", "version")]
    assert about == ["a pretend device", "pretend 1.0", "2.5"]
    assert run.context["seam_roof:subject-driver"] == "a pretend device"


def test_file_records_the_machine(tmp_path, subject):
    context = bench(tmp_path, "--impl", subject, *SCAN, "--size", 64).context
    assert all(context[f"seam_{fact}"] for fact in ("version", "cpu", "system", "compiler"))
    assert context["seam_commit"] in seam("--version").stdout
    assert [context[f"seam_{x}"] for x in ("format", "cache", "finished")] == ["1", "warm", "yes"]


def test_roof_is_timed_at_the_bytes_moved(tmp_path, subject):
    run = bench(tmp_path, "--impl", subject, "--workload", "histogram.u8", "--size", "2^16")
    copiers = ("subject", "memcpy", "memcpy-threads")
    copies = {("copy", label, n) for label in copiers for n in (2**13, 2**16)}
    assert run.timed == copies | {("histogram.u8", "subject", 2**16)}
    assert {run.context[f"seam_roof:{label}"] for label in copiers} == {"host"}


def test_plugin_is_offered_its_own_convention(tmp_path, subject):
    run = bench(tmp_path, "--impl", subject, "--workload", "histogram.u8", "--size", 5000)
    assert run.entries["histogram.u8", "subject", 5000][0]["label"].endswith(" with upper=open")


def test_partial_plugin_is_timed_on_its_part(tmp_path):
    plugin = compile_plugin(require_shared("examples/gradient_plugin.c"), tmp_path / "mine.so")
    run = bench(tmp_path, "--impl", plugin, "--size", 4096)
    assert {workload for workload, _, _ in run.entries} == {"gradient.f32", "copy"}
    assert re.search(r": 1 timed, \d+ unsupported", run.done.stdout)


@pytest.mark.parametrize("options", ["", ":device=1"])
def test_cold_calls_are_timed_one_by_one(tmp_path, subject, options):
    run = bench(tmp_path, "--impl", f"{subject}{options}", *SCAN, "--size", 64, "--cold")
    assert run.context["seam_cache"] == "cold"
    assert {entry["calls"] for entry in run.entries["scan.sum.i32", "subject", 64]} == {1}


def test_tiny_calls_are_batched(tmp_path, subject):
    run = bench(tmp_path, "--impl", subject, *SCAN, "--size", 1)
    assert run.entries["scan.sum.i32", "subject", 1][-1]["calls"] > 1


def test_repetitions_interleave_and_idle_workers_are_stopped(tmp_path, subject):
    logs = [tmp_path / "a", tmp_path / "b"]
    impls = [f"--impl={subject}:log={log}" for log in logs]
    run = bench(tmp_path, *impls, *SCAN, "--size", "2^17", "--repetitions", 15)
    made = 15 + max(entries[0]["redone"] for entries in run.entries.values())
    events = sorted(
        (float(time), what, log.name)
        for log in logs
        for what, time in map(str.split, log.read_text().splitlines())
    )
    runs = [(time, who) for time, what, who in events if what == "run"]
    turns = re.findall("a+|b+", "".join(who for _, who in runs))
    assert len(turns) > 3
    # Each worker has a thread that ticks whenever it may: never both between two calls of a batch.
    order = "".join(who.upper() if what == "run" else who for _, what, who in events)
    disturbed = len(re.findall("(?<=A)a*b[ab]*A|(?<=B)b*a[ab]*B", order))
    assert disturbed <= 2 * made


def test_spellings_of_a_size_are_one_benchmark(tmp_path, subject):
    sizes = [f"--size={text}" for text in ("3072", "3x2^10", "3 * 2^10", "2^11+1024", "2^12-1024")]
    run = bench(tmp_path, "--impl", subject, "--workload", "SCAN.SUM.I32", *sizes)
    scans = {key: len(entries) for key, entries in run.entries.items() if key[0] != "copy"}
    assert scans == {("scan.sum.i32", "subject", 3072): 2}


def test_names_stay_text_and_cannot_take_the_platforms(tmp_path):
    names = {"markup.so": r'"<b>\"a/b\\%s\033\xff"', "memcpy.so": '"memcpy"'}
    impls = [
        f"--impl={compile_plugin(SUBJECT, tmp_path / file, '-pthread', f'-DNAME={name}')}"
        for file, name in names.items()
    ]
    run = bench(tmp_path, *impls, *SCAN, "--size", 64)
    labels = {label for workload, label, _ in run.timed if workload != "copy"}
    assert labels == {'<b>"a_b\\%s \ufffd', "memcpy-2"}


def test_google_benchmark_variables_change_nothing(tmp_path, subject):
    variables = {"BENCHMARK_FILTER": "none", "BENCHMARK_LIST_TESTS": "1", "BENCHMARK_OUT": "stray"}
    run = bench(
        tmp_path, "--impl", subject, *SCAN, "--size=64", env=os.environ | variables, cwd=tmp_path
    )
    assert ("scan.sum.i32", "subject", 64) in run.timed
    assert list(tmp_path.iterdir()) == [run.path]


def test_progress_is_for_terminals(tmp_path, subject):
    arguments = ["--impl", subject, *SCAN, "--size", "64"]
    piped = bench(tmp_path, *arguments).done.stderr
    assert all(line.startswith("# ") for line in piped.splitlines())  # a slow run logs, with no bar
    ours, theirs = pty.openpty()
    subprocess.run([SEAM, "bench", "--repetitions=1", *arguments], stderr=theirs, check=True)
    os.close(theirs)
    assert re.search(r"\d+%  scan.sum.i32/subject/64", os.read(ours, 4096).decode())
    os.close(ours)


def test_files_are_read_by_compare_py_and_by_seam(tmp_path, subject):
    arguments = (*SCAN, "--size", 64, "--size", 128, "--repetitions", 9)
    old = bench(tmp_path, "--impl", f"{subject}:device=1,tick=100", *arguments, name="old.json")
    broken = f"{subject}:device=1,tick=100,fault=is-wrong,at=128"
    new = bench(tmp_path, "--impl", broken, *arguments, name="new.json", expect=1)
    assert "Newly wrong" in seam("compare", old.path, new.path, expect=1).stdout
    seam("report", new.path, "--out", tmp_path / "report.md", expect=None)
    assert "scan.sum.i32" in (tmp_path / "report.md").read_text(encoding="utf-8")
    if not COMPARE_PY.exists():
        pytest.skip("compare.py is in libbenchmark-tools, which is not installed")
    command = ["/usr/bin/python3", COMPARE_PY, "--no-color", "benchmarks", old.path, new.path]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert re.search(r"scan.sum.i32/subject/64/\S+_median +[+-]0.0000 ", done.stdout)
    assert re.search(r"scan.sum.i32/subject/64/\S+_pvalue .*Repetitions: 9 vs 9", done.stdout)
