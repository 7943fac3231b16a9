"""Plug-ins that would fool `seam bench`, and right ones that only look as if they did."""

import os
from pathlib import Path

import pytest

from harness import BUILD, compile_plugin, require_shared, seam
from perf.benching import SCAN, bench

CHANGED = "wrong: after its inputs changed in place, to those of "
REMEMBERS = "wrong: it remembers answers"
SCAN_KEY = ("scan.sum.i32", "subject", 1000)
DEFINITION = """
import seamtest

@seamtest.op("x: T[M,N], w: T[N] -> y: T[M]", types={"T": "f32"})
def weigh(x, w):
    return (x * w).sum(-1)
"""
KERNEL = """
kept = {{}}

def weigh(x, w):
    key = {key}
    if key not in kept:
        kept[key] = (x * w).sum(-1)
    return kept[key]
"""


@pytest.fixture(scope="module")
def memo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("memo")
    plugin = compile_plugin(Path(__file__).with_name("memo.c"), folder / "memo.so")
    env = os.environ | {"REFERENCE": str(BUILD / "lib" / "seam" / "reference.so")}

    def time(options, *args, expect):
        return bench(folder, f"--impl={plugin}:{options}", *args, expect=expect, env=env)

    return time


def errors(run):
    assert not [key for key in run.timed if key[0] != "copy"]
    return list(run.errors.values())


@pytest.mark.parametrize("size", ["2^14", "2^20+1"])
@pytest.mark.parametrize("key", ["address", "output", "sample"])
def test_a_remembered_answer_is_wrong(memo, key, size):
    (message,) = errors(memo(f"key={key}", *SCAN, "--size", size, expect=1))
    assert message.startswith(CHANGED + "scan/i32/")


@pytest.mark.parametrize(
    "workload",
    [
        "reduce.sum.f32",
        "histogram.u8",
        "sort.u32",
        "reduce/f64/20000/combine=min",
        "reduce/u8/20000/combine=max/fill=wide",
        "scan/i32/20000/fill=ones",
    ],
)
def test_the_answer_changes_whatever_the_operation(memo, workload):
    size = [] if "/" in workload else ["--size=20000"]
    (message,) = errors(memo("key=address", "--workload", workload, *size, expect=1))
    assert message.startswith(CHANGED)


def test_a_key_on_one_input_of_two(memo):
    run = memo("key=first", "--workload=scan_by_key.sum.i32", "--size=5000", expect=1)
    assert errors(run)[0].startswith(CHANGED)


def test_a_memory_that_starts_late(memo):
    (message,) = errors(memo("key=address,after=4", *SCAN, "--size=2^14", expect=1))
    assert message.startswith(CHANGED)


def test_a_memory_of_whole_inputs_shows_in_the_time_of_new_ones(memo):
    (message,) = errors(memo("key=contents,sleep=20000", *SCAN, "--size=1000", expect=1))
    assert message.startswith(REMEMBERS)


@pytest.mark.parametrize(
    "key", ["x.ctypes.data", "x[::7, ::7].tobytes()", "x.tobytes()[:64], w.tobytes()[:64]"]
)
def test_a_defined_operation_cannot_be_remembered(tmp_path, key):
    (tmp_path / "ops.py").write_text(DEFINITION)
    (tmp_path / "mine.py").write_text(KERNEL.format(key=key))
    args = ("--define", tmp_path / "ops.py", "--impl", tmp_path / "mine.py")
    run = bench(tmp_path, *args, "--workload=weigh/f32/M=30,N=200", expect=1)
    assert errors(run)[0].startswith(CHANGED + "weigh/f32/M=30,N=200/x.mark=high")


def test_the_memories_that_fooled_the_release(tmp_path):
    lazy = compile_plugin(require_shared("repro/lazy.c"), tmp_path / "lazy.so", "-pthread", "-w")
    impls = [f"--impl={lazy}:mode={mode}" for mode in ("stale", "timer", "once")]
    assert len(errors(bench(tmp_path, *impls, *SCAN, "--size=2^17", expect=1))) == 3
    args = ("--impl", require_shared("repro/cached.py"), "--workload=reduce.sum.f32")
    assert errors(bench(tmp_path, *args, "--size=2^21", expect=1))[0].startswith(CHANGED)


def test_calls_that_skip_their_work_pass_the_roof(tmp_path, subject):
    impl = f"--impl={subject}:fault=works-once-a-lap"
    run = bench(tmp_path, impl, *SCAN, "--size=2^18", expect=1)
    assert "far past the roof" in errors(run)[0]


def test_an_early_exit_may_pass_the_roof(tmp_path):
    case = "equal/f32+f32/1000000/fill=wide,pair=differ,at=0"
    assert not bench(tmp_path, "--impl=reference", "--workload", case).errors


@pytest.mark.parametrize("cache", [(), ("--cold",)])
@pytest.mark.parametrize("percent", [0, 3, 300])
def test_a_clock_that_disagrees_with_the_hosts(tmp_path, subject, percent, cache):
    impl = f"--impl={subject}:device=1,tick=200,clock={percent}"
    run = bench(tmp_path, impl, *SCAN, "--size=1000", *cache, expect=1)
    assert run.errors[SCAN_KEY].startswith("wrong: timer_stop gave ")


def test_a_device_that_is_slow_to_answer_keeps_its_clock(tmp_path, subject):
    impl = f"--impl={subject}:device=1,tick=50,latency=2000"
    run = bench(tmp_path, impl, *SCAN, "--size=1000")
    assert [entry["real_time"] for entry in run.entries[SCAN_KEY]] == pytest.approx([50e3] * 2)


def test_the_last_checks_do_not_time_a_slow_call_out(tmp_path, subject):
    impl = f"--impl={subject}:latency=700000,fault=has-no-copy"
    assert not bench(tmp_path, impl, *SCAN, "--size=64", "--repetitions=1", "--timeout=2.5").errors


def test_stalled_repetitions_are_made_again(tmp_path, subject):
    impl = f"--impl={subject}:device=1,tick=50,stalls=101"
    entries = bench(tmp_path, impl, *SCAN, "--size=1000", "--repetitions=3").entries[SCAN_KEY]
    assert [entry["real_time"] for entry in entries] == pytest.approx([50e3] * 3)
    assert entries[0]["redone"] >= 2


def test_a_run_that_stays_noisy_says_so_everywhere(tmp_path, subject):
    impl = f"--impl={subject}:device=1,tick=50,fault=slows-down"
    run = bench(tmp_path, impl, *SCAN, "--size=1000", "--repetitions=5")
    assert {entry["noisy"] for entry in run.entries[SCAN_KEY]} == {1}
    assert run.context["seam_noisy"] == "yes"
    assert " noisy " in run.done.stdout
    assert "This run is noisy" in run.done.stdout
    for name in ("report.md", "report.html", "report.xml"):
        assert "is noisy" in seam("report", run.path, "--out", tmp_path / name).stdout
        assert "is noisy" in (tmp_path / name).read_text(encoding="utf-8")
    assert "is noisy" in seam("compare", run.path, run.path).stderr
