"""Python modules as plug-ins, used as docs/python.md describes."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

from harness import ROOT, records, seam

HERE = Path(__file__).parent
ENVIRONMENT = os.environ | {"PYTHONPATH": str(HERE / "stand_ins")}


def check(folder, source, *cases, options="", expect=0, name="mine.py"):
    """Runs the cases, or a few of the quick suite's, and returns the run and its case records."""
    (folder / name).write_text(source, encoding="utf-8")
    chosen = [f"--case={case}" for case in cases] or ["--suite=quick", "--match=n<100"]
    out = folder / "results.jsonl"
    command = ["check", f"--impl=./{name}{options}", *chosen, "--no-diagnosis", "--jobs=1"]
    done = seam(*command, "--out", out, expect=expect, cwd=folder, env=ENVIRONMENT)
    return done, records(out, "case") if expect != 2 else []


def messages(cases):
    return {case["shape"][0]: (case["status"], case.get("message", "")) for case in cases}


def test_the_examples_in_the_guide_pass(tmp_path):
    guide = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    scan, select = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[:2]
    _, cases = check(tmp_path, scan + select)
    assert {case["op"] for case in cases if case["status"] == "pass"} == {"scan", "select"}


def test_a_script_that_parses_arguments_and_changes_folder_still_gets_its_files(tmp_path):
    (tmp_path / "mine.py").write_text("""
import argparse, os
argparse.ArgumentParser().parse_args()
os.chdir("/")
def scan(values, *, out):
    values.cumsum(out=out)
""")
    np.save(tmp_path / "in0.npy", np.ones(3, np.float32))
    (tmp_path / "case.json").write_text('{"op": "scan"}')
    here = {"cwd": tmp_path, "env": ENVIRONMENT}
    seam("run", "scan", "--impl", "mine.py", "in0.npy", "--out", ".", **here)
    assert np.load(tmp_path / "out0.npy").tolist() == [1, 2, 3]
    seam("check", "--impl", "mine.py", "--vectors", ".", **here)


def test_a_module_that_declines_everything_is_given_the_reason(tmp_path):
    done, _ = check(tmp_path, "def cumsum(values): pass", "scan/i32/3", expect=2)
    assert "the module has no function scan" in done.stderr


def test_functions_see_the_real_layout_and_typed_parameters(tmp_path):
    source = """
def scan(values, *, out, **params):
    raise ValueError(values.strides, values.flags.writeable, values is out, params)
"""
    ids = ["scan/i32/3/layout=reversed", "scan/i32/4/has_init=1,init=2,in_place=values"]
    seen = messages(check(tmp_path, source, *ids, expect=1)[1])
    assert "((-4,), False, False, {'combine': 'sum', 'axis': 0," in seen[3][1]
    assert "((4,), True, True," in seen[4][1]
    assert "'has_init': 1, 'init': 2.0," in seen[4][1]


def test_a_wrong_result_is_never_cast_or_broadcast(tmp_path):
    source = """
import numpy as np
def scan(values):
    right = np.cumsum(values, dtype=np.int32)
    wrong = {2: right.astype(np.int64), 3: right[:1], 4: None, 5: (right, right), 6: 6}
    return wrong.get(len(values), right)
"""
    seen = messages(check(tmp_path, source, *(f"scan/i32/{n}" for n in range(2, 8)), expect=1)[1])
    assert "has dtype int64, expected int32" in seen[2][1]
    assert "has shape (1,), expected (3,)" in seen[3][1]
    assert "returned None" in seen[4][1]
    assert "returned 2 result(s), expected 1" in seen[5][1]
    assert "expected an array of int32" in seen[6][1]
    assert seen[7][0] == "pass"


def test_results_may_be_cut_to_the_count_and_to_nothing_else(tmp_path):
    source = """
import numpy as np
def select(values, flags):
    kept = values[flags != 0]
    counts = {5: len(kept), 6: np.int64(len(kept)), 7: np.int32(len(kept)), 8: 1 << 63}
    return (kept, counts[len(values)]) if len(values) < 9 else (values[:2], 3)
"""
    ids = [f"select/f32+u8/{n}/fill=ramp" for n in range(5, 10)]
    seen = messages(check(tmp_path, source, *ids, expect=1)[1])
    assert [seen[n][0] for n in (5, 6, 7)] == ["pass"] * 3
    assert "does not fit int64" in seen[8][1]
    assert "cut to the count of 3" in seen[9][1]


def test_exceptions_become_verdicts(tmp_path):
    source = """
def supports(call):
    n = call.inputs[0].size
    return "no fives" if n == 5 else 1 / (n - 4) != 0
def scan(values):
    print("not ok 1 - printed")
    raise {1: KeyError("lost"), 2: MemoryError(), 3: SystemExit(0)}[len(values)]
"""
    seen = messages(check(tmp_path, source, *(f"scan/i32/{n}" for n in range(1, 6)), expect=1)[1])
    assert [seen[n][0] for n in range(1, 6)] == ["fail", "fail", "fail", "fail", "unsupported"]
    assert "KeyError: 'lost'" in seen[1][1]
    assert 'mine.py", line 7, in scan' in seen[1][1]
    assert "seam_bridge" not in seen[1][1]
    assert "SystemExit" in seen[3][1]
    assert "ZeroDivisionError" in seen[4][1]
    assert seen[5][1] == "no fives"


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("def scan(:\n", "", "SyntaxError"),
        ("import absent_package\n", "", "no module named 'absent_package'"),
        ("\nraise OSError('two\\nlines')\n", "", "OSError: two (mine.py, line 2)"),
        ("import sys\nsys.exit(0)\n", "", "SystemExit"),
        ("ARRAYS = 'jax'\n", "", "expected one of numpy, torch, cupy"),
        ("def configure(block=1): pass\n", ":blok=2", "the options are: device, block"),
        ("", ":device=cuda", "finds no CUDA device"),
    ],
)
def test_a_module_that_cannot_open_gets_one_line(tmp_path, source, options, cause):
    done, _ = check(tmp_path, source, "scan/i32/3", options=options, expect=2)
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_options_neighbours_and_file_names(tmp_path):
    """The module may be called numpy.py, be saved on Windows, and import from its own folder."""
    (tmp_path / "neighbour.py").write_text("STEP = 2\n")
    source = """\ufeff
from functools import reduce
import numpy as np
from neighbour import STEP
__version__ = "7.1"
def configure(step):
    assert int(step) == STEP
def scan(values):
    return np.cumsum(values, dtype=values.dtype)
""".replace("\n", "\r\n")
    ids = ["scan/i32/3", "reduce/i32/4"]
    seen = messages(check(tmp_path, source, *ids, options=":step=2", name="numpy.py")[1])
    assert seen == {3: ("pass", ""), 4: ("unsupported", "the module has no function reduce")}
    assert records(tmp_path / "results.jsonl", "header")[0]["impls"][0]["version"] == "7.1"


ON_A_DEVICE = """
import cupy
ARRAYS = "cupy"
def select(values, flags):
    assert isinstance(values, cupy.ndarray)
    kept = values[flags != 0]
    return kept, len(kept)
"""


def test_device_arrays_go_through_the_memory_slots(tmp_path):
    _, cases = check(tmp_path, ON_A_DEVICE)
    assert sum(case["status"] == "pass" for case in cases) > 100
    header = records(tmp_path / "results.jsonl", "header")[0]
    assert header["impls"][0]["device"] == "Stand-in GPU"


def test_device_arrays_are_timed_by_the_device(tmp_path):
    """The stand-in's clock reads more than the call can have taken, which bench refuses."""
    (tmp_path / "mine.py").write_text(ON_A_DEVICE)
    command = ["bench", "--impl=./mine.py", "--workload=select.i32", "--size=1024"]
    done = seam(*command, expect=1, cwd=tmp_path, env=ENVIRONMENT)
    assert "timer_stop gave 250 s" in done.stdout


SCAN = "def scan(values, *, out): out[...] = kern.cumsum(values)\n"


def test_the_file_beside_a_module_wins_unless_it_would_hide_a_library(tmp_path, monkeypatch):
    installed = tmp_path / "installed"
    installed.mkdir()
    (installed / "kern.py").write_text("from numpy import cumsum\n")
    monkeypatch.setitem(ENVIRONMENT, "PYTHONPATH", str(installed))
    source = "import kern, select\nassert select.poll\n" + SCAN
    (tmp_path / "select.py").write_text("")
    (tmp_path / "numpy.py").write_text("")
    check(tmp_path, source, "scan/i32/3")
    check(tmp_path, source, "scan/i32/3", name="kern.py")
    for step, status in ((0, 0), (1, 1)):  # the same size, and within the same second
        (tmp_path / "kern.py").write_text(f"def cumsum(v): return v.cumsum() + {step}\n")
        os.utime(tmp_path / "kern.py", (1, 1))
        check(tmp_path, source, "scan/i32/3", expect=status)


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("from numpy import *", "unsupported"),
        ("from helpers import *", "unsupported"),
        ("from numpy import sort\ndef helper(x): return sort(x)", "unsupported"),
        ("from numpy import sort", "pass"),
        ("import numpy\nsort = numpy.sort", "pass"),
        ("from numpy import *\nfrom my_kernels import sort", "pass"),
        ("from numpy import *\nfrom my_kernels import *", "pass"),
    ],
)
def test_a_function_of_numpy_is_an_operation_only_on_purpose(tmp_path, source, status):
    (tmp_path / "helpers.py").write_text("from numpy import *\n")
    (tmp_path / "my_kernels.py").write_text("import numpy\ndef sort(k): return numpy.sort(k)\n")
    source += "\ndef scan(values, *, out): values.cumsum(out=out)\n"
    assert messages(check(tmp_path, source, "scan/i32/3", "sort/i32/4")[1])[4][0] == status


COMPILED = """
import numpy as np
class Compiled:
    __doc__ = {doc!r}
    @property
    def __signature__(self): raise ValueError("no signature found for builtin")
    def __call__(self, values, out=None, *, axis=None):
        result = np.cumsum(values, axis, dtype=values.dtype, out=out)
        return result.reshape(values.shape) if out is None else None
scan = Compiled()
"""
ARRAY = "typing.Annotated[numpy.typing.ArrayLike, numpy.int32]"


@pytest.mark.parametrize(
    ("doc", "case"),
    [
        (f"scan(values: {ARRAY}, *, axis: int = 0, out: {ARRAY}) -> None", "3x4/axis=1"),
        (f"scan(arg0: {ARRAY}, arg1: {ARRAY}, /) -> None\n\nSums.", "4"),
        ("scan(*args, **kwargs)\nOverloaded function.\n\n1. scan(x: T, axis: int) -> T", "3x4"),
    ],
)
def test_a_compiled_function_is_called_as_its_docstring_says(tmp_path, doc, case):
    check(tmp_path, COMPILED.format(doc=doc), f"scan/i32/{case}")


@pytest.mark.parametrize("doc", [None, "scan(arg0: T, arg1: int, arg2: bool) -> T"])
def test_a_compiled_function_of_unknown_arguments_is_refused_with_advice(tmp_path, doc):
    done, _ = check(tmp_path, COMPILED.format(doc=doc), expect=2)
    assert done.stdout.count("call it from a `def scan(...)`") == 1


def test_native_code_that_faults_gets_the_tensor_and_the_traceback(tmp_path):
    source = """
import ctypes, os
print("started")
def peek(address):
    return ctypes.c_int32.from_address(address).value
def scan(values, *, out):
    peek(8 if len(values) == 6 else values.ctypes.data + values.nbytes + 4 * len(values))
    values.cumsum(out=out)
"""
    ids = [f"scan/i32/{n}/guard=page" for n in (3, 5, 6)]
    done, cases = check(tmp_path, source, *ids, expect=1)
    for n in (3, 5):
        assert f"past the end of input values, at end + {n}," in messages(cases)[n][1]
    assert "signal 11" in messages(cases)[6][1]
    for status, message in messages(cases).values():
        assert status == "crash"
        assert re.search(r'mine.py", line 7 in scan\n.*line 5 in peek$', message)
    assert done.stderr.count("started") == 2, "only the wild access needs another worker"
