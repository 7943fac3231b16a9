"""seamtest.check, called as a user's test calls it."""

import ctypes
import linecache
import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import seamtest
from harness import ROOT, seam

pytestmark = pytest.mark.filterwarnings("ignore::seamtest.CoverageWarning")

SMALL = "row_sum/f32/M=2,N=3"
SCALE = 1


@seamtest.op("x: T[M,N] -> y: T[M]", types={"T": "f32 f64"}, params={"scale": [1, 2]})
def row_sum(x, *, scale):
    return x.sum(-1) * scale


def right(x, *, scale):
    return x.sum(-1) * scale * SCALE


def drops_the_tail(x):
    return x[:, :32].sum(-1)


def check(kernel, against=row_sum, **options):
    limit = {} if "case" in options else {"budget": 0.5}
    return seamtest.check(kernel, against=against, **(limit | options))


def failure_of(kernel, **options):
    with pytest.raises(AssertionError) as raised:
        check(kernel, **options)
    return str(raised.value)


def test_a_pass_says_what_it_covered():
    passed = check(right)
    assert passed.cases > 0 and passed.extents["N"][1] > 1000


@pytest.mark.parametrize("in_process", [False, True])
def test_a_failure_has_its_boundary_its_inputs_and_a_replay(in_process):
    text = failure_of(drops_the_tail, in_process=in_process)
    assert "passes up to N=32, fails from N=33" in text
    assert re.search(r"x: f\d\d\[1,33\] = \[\[", text)
    line = re.search(r"replay: +(.*)", text)[1]
    replayed = subprocess.run(
        [sys.executable, "-c", line],
        input="p x.shape\n" + "continue\n" * 9,
        env={**os.environ, "PYTHONPATH": str(ROOT / "python")},
        capture_output=True,
        text=True,
    )
    assert "-> return x[:, :32].sum(-1)" in replayed.stdout and "(1, 33)" in replayed.stdout
    assert "AssertionError" in replayed.stderr and "y[0] is" in replayed.stderr
    assert seamtest.replay(re.search("'(.*)'", line)[1], right).cases == 1


def test_closures_and_patched_globals_reach_the_worker(monkeypatch):
    factor = np.float32(1)
    assert check(lambda x: x.sum(-1) * factor, case=SMALL).cases == 1
    monkeypatch.setitem(globals(), "SCALE", 3)
    assert "y[0] is" in failure_of(right, case=SMALL)


def test_a_function_with_no_file_has_its_source_in_the_traceback():
    lines = ["def cell(x):\n", "    return 1 / 0\n"]
    linecache.cache["<cell 1>"] = (0, None, lines, "<cell 1>")
    namespace = {"__name__": "__main__"}
    exec(compile("".join(lines), "<cell 1>", "exec"), namespace)
    assert "return 1 / 0" in failure_of(namespace["cell"], case=SMALL)


def test_an_edit_to_an_imported_module_is_seen(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    Path("edited.py").write_text("def kernel(x): return x.sum(-1)")
    import edited

    assert check(edited.kernel, case=SMALL).cases == 1
    Path("edited.py").write_text("def kernel(x): return x.max(-1)")
    assert "y[0] is" in failure_of(edited.kernel, case=SMALL)


@pytest.mark.parametrize(
    ("kernel", "words"),
    [
        (lambda x: ctypes.string_at(8), "Segmentation fault"),
        (lambda x: os._exit(7), "status 7"),
        (lambda x: time.sleep(600), "0.2 s"),
    ],
)
def test_a_crash_or_a_hang_costs_one_check(kernel, words):
    assert words in failure_of(kernel, case="row_sum/f32/M=1,N=1", timeout=0.2)
    assert check(right, case=SMALL).cases == 1


def test_workers_are_forked_from_one_warm_server(tmp_path):
    def note_parent(x):
        with (tmp_path / "parents").open("a") as file:
            print(os.getppid(), file=file)
        return x.sum(-1)

    for _ in range(2):
        check(note_parent, case=SMALL)
    parents = (tmp_path / "parents").read_text().split()
    assert len(parents) >= 2 and len(set(parents)) == 1


def test_what_cannot_be_pickled_is_offered_in_process():
    lock, seen = threading.Lock(), []

    @seamtest.op("x: f32[N] -> y: f32[N]", exact="bits")
    def flip(x):
        with lock:
            return x[::-1]

    def kernel(x):
        with lock:
            seen.append(x)
            return x[::-1]

    with pytest.raises(TypeError, match="lock.*in_process=True"):
        check(kernel, flip)
    assert check(kernel, flip, in_process=True).cases > 0
    assert all(x.tobytes() is not None for x in seen) and seen  # the arrays outlive their calls
    text = failure_of(lambda x: kernel(x)[::-1], against=flip, in_process=True)
    assert "fails from N=2" in text and "case='flip/f32/N=2" in text


def test_parameters_that_are_not_named_stay_at_their_defaults():
    assert check(lambda x: x.sum(-1), case=SMALL).cases == 1
    assert "y[0] is" in failure_of(lambda x, scale: x.sum(-1), case=SMALL + "/scale=2")
    with pytest.raises(seamtest.NotChecked, match="does not name `scale`"):
        check(lambda x: x.sum(-1), case=SMALL + "/scale=2")
    assert check(lambda x: np.cumsum(x, dtype=x.dtype), "scan", types="i32").cases > 0
    exclusive = {"against": "scan", "case": "scan/i32/1/exclusive=1"}
    assert "expected 0" in failure_of(lambda x, exclusive: x, **exclusive)
    with pytest.raises(seamtest.NotChecked, match="does not name `exclusive`"):
        check(lambda x: x, **exclusive)


def test_an_optional_input_that_the_kernel_lacks_is_left_out():
    assert check(lambda keys: np.sort(keys), "sort", case="sort/i32/9").cases == 1
    with pytest.raises(seamtest.NotChecked, match="does not take 2 inputs"):
        check(lambda keys: np.sort(keys), "sort", case="sort/i32+i32/9")


def test_options_narrow_the_cases():
    def picky(x):
        assert x.flags.c_contiguous and x.dtype == np.float64 and x.shape[1] % 4 == 0
        return x.sum(-1)

    passed = check(picky, types="f64", dense=True, where=lambda N: N % 4 == 0, match="M<9")
    assert passed.types == ("f64",) and passed.extents["M"][1] < 9
    with pytest.raises(seamtest.NotChecked, match="dense=True"):
        check(right, dense=True, case=SMALL + "/x.layout=transposed")


def test_slack_widens_the_allowance():
    def coarse(x):
        return x.sum(-1) * np.float32(1.0001)

    assert "y[" in failure_of(coarse, case=SMALL)
    assert check(coarse, case=SMALL, slack=1e4).cases == 1
    assert "y[" in failure_of(coarse, case=SMALL, slack=2)


def test_jax_arrays():
    jax = pytest.importorskip("jax")
    options = {"arrays": "jax", "types": "f32", "case": SMALL}
    assert check(jax.jit(lambda x: x.sum(-1)), **options).cases == 1
    assert "y[" in failure_of(lambda x: jax.numpy.sum(x[:, 1:], -1), **options)


def test_a_declared_type_that_went_unchecked_is_a_warning():
    with pytest.warns(seamtest.CoverageWarning, match="f64"):
        check(right, where=lambda T: T == "f32")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"against": "scna"}, "scna"),
        ({"where": lambda N: False, "case": SMALL}, "`where` is false"),
        ({"types": "f31"}, "f31"),
        ({"device": "cuda"}, "no CUDA device"),
        ({"against": seamtest.op("x: f32[N] -> y: f32[N]")(lambda x: 1 / 0)}, "ZeroDivision"),
        ({"against": seamtest.op("x: f32[N -> y")(lambda x: x)}, "signature"),
    ],
)
def test_no_verdict_is_never_a_pass(options, words):
    with pytest.raises(seamtest.NotChecked, match=words) as raised:
        check(lambda x: x, **options)
    assert "seam_" not in str(raised.value)


def test_the_template_passes_until_its_carry_is_broken():
    seam("new", "mine", "--lang", "pytest")
    test, kernel = Path("mine/test_kernels.py"), Path("mine/kernels.py")
    test.write_text(test.read_text().replace("against=rms_norm", "against=rms_norm, budget=0.5"))
    command = [sys.executable, "-B", "-m", "pytest", "-q"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "python")}
    options = {"cwd": "mine", "env": environment, "capture_output": True, "text": True}
    assert "1 passed" in subprocess.run(command, **options).stdout
    kernel.write_text(kernel.read_text().replace("squares +=", "squares ="))
    assert "passes up to N=128, fails from N=129" in subprocess.run(command, **options).stdout


def test_bench_returns_the_figures_of_each_kernel():
    def sleepy(x):
        time.sleep(0.01)
        return x.sum(-1)

    options = {"against": row_sum, "workloads": ["f32/M=8,N=64"], "repetitions": 2}
    figures = seamtest.bench({"a b": right, "ab": sleepy}, **options)["f32/M=8,N=64"]
    assert list(figures) == ["a b", "ab"] and len(figures["ab"].repetitions) == 2
    assert figures["ab"].seconds >= 0.01
    assert figures["ab"].bytes_per_second * figures["ab"].seconds == pytest.approx(2080, rel=0.5)
    with pytest.raises(AssertionError, match="short fails row_sum/f32/M=8,N=64: wrong"):
        seamtest.bench({"short": drops_the_tail}, **options)


def test_bench_refuses_a_remembered_answer():
    kept = {}

    def remembers(x):
        return kept.setdefault((x.ctypes.data, x.shape), x.sum(-1))

    with pytest.raises(AssertionError, match="after its inputs changed in place"):
        seamtest.bench({"memo": remembers}, against=row_sum, workloads="f32/M=8,N=64")


def test_an_optional_input_never_lands_in_a_parameter():
    assert check(np.sort, against="sort", types="i32").cases > 0
