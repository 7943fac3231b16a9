"""The nine operations after the first eleven: who is offered them, and what a failure gives."""

import numpy as np
import pytest

import seamtest
from harness import compile_plugin, records, seam

FEW = ("--suite", "quick", "--rule", "first-look", "--jobs", 1)
RELEASED_PLUGIN = """
#include <seam/plugin.h>
#include <stdlib.h>

static bool supports(void *state, const seam_call *call) {
    if (strcmp(call->op, "softmax") == 0) abort();
    return false;
}

const seam_plugin *seam_plugin_entry(void) {
    static const seam_plugin plugin = {1, "released", supports, (void *)abort};
    return &plugin;
}
"""
RELEASED_MODULE = """
from numpy import transpose

def gather(values, mask):
    return values[mask]

def select(values, flags):
    kept = gather(transpose(values), flags != 0)
    return kept, len(kept)
"""
FAULTY_MODULE = """
import numpy as np

def supports(call):
    if call.op == "top_k":
        plain = call.params["nan"] == "none" and call.params["combine"] == "max"
    else:
        plain = call.inputs[0].ndim == 1 and call.params["nan"] == "propagate"
        plain &= call.params["combine"] == "sum" and not call.params["has_init"]
    return plain and call.inputs[0].type == "f32"

def top_k(values, *, k, axis):
    order = np.argsort(-values, axis, kind="stable").take(np.arange(k) % 16, axis)
    return np.take_along_axis(values, order, axis), order

def segmented_reduce(values, offsets, *, out):
    starts = [0, *offsets[1:-1]]
    out[...] = [values[start:end].sum() for start, end in zip(starts, offsets[1:])]
"""


def check(folder, source, *args, expect):
    (folder / "mine.py").write_text(source)
    return seam(
        "check", "--impl", "mine.py", "--out", "out.jsonl", *args, expect=expect, cwd=folder
    )


def test_a_plugin_that_claims_nothing_never_hears_of_them(tmp_path):
    (tmp_path / "released.c").write_text(RELEASED_PLUGIN)
    plugin = compile_plugin(tmp_path / "released.c", tmp_path / "released.so", "-w")
    done = seam("check", "--impl", plugin, *FEW, expect=2)
    assert "softmax" not in done.stdout + done.stderr
    done = seam("check", "--impl", plugin, "--op", "softmax", *FEW, expect=2)
    assert 'SEAM_OPERATIONS("softmax")' in done.stdout + done.stderr


def test_a_helper_with_such_a_name_is_passed_over(tmp_path):
    done = check(tmp_path, RELEASED_MODULE, *FEW, expect=0)
    assert done.stdout.count("gather") == 2 and 'OPERATIONS = ["gather"]' in done.stdout
    assert "transpose" not in done.stdout
    assert "gather" not in check(tmp_path, RELEASED_MODULE, "--op", "select", *FEW, expect=0).stdout


def test_a_definition_hides_the_built_in_operation(tmp_path):
    definition = 'import seamtest\n@seamtest.op("x: f32[N] -> y: f32[N]")\n'
    function = "def softmax(x):\n    return 2 * x\n"
    (tmp_path / "ops.py").write_text(definition + function)
    check(tmp_path, function, "--define", "ops.py", "--impl", "reference", *FEW, expect=0)
    assert {case["case"][:14] for case in records(tmp_path / "out.jsonl", "case")} == {
        "softmax/f32/N="
    }


def test_a_limit_on_k_is_found_and_saved(tmp_path):
    plan = ("--op", "top_k", "--suite", "quick", "--rule", "tiles", "--match", "f32 n<200")
    done = check(tmp_path, FAULTY_MODULE, *plan, expect=1)
    assert "passes up to k=16, fails from k=17" in done.stdout
    (cause,) = records(tmp_path / "out.jsonl", "cause")
    seam("check", "--impl", "reference", "--vectors", cause["vector"], cwd=tmp_path)
    check(tmp_path, FAULTY_MODULE, "--vectors", cause["vector"], expect=1)


def test_equal_offsets_are_not_blamed_on_their_stride(tmp_path):
    plan = ("--op", "segmented_reduce", "--suite", "quick", "--rule", "plain-call")
    done = check(tmp_path, FAULTY_MODULE, *plan, "--match", "offsets.layout=broadcast", expect=1)
    assert "offsets [1, 1]" in done.stdout and "broadcast" not in done.stdout.split("replay:")[1]


@pytest.mark.parametrize(
    ("words", "second", "message"),
    [
        (["gather"], [0, 3], "indices[1] is 3, and must be from 0 to 2"),
        (["gather"], [-1], "indices[0] is -1, and must be from 0 to 2"),
        (["gather"], [[0]], "takes indices of rank 1 to 1, not 2"),
        (["gather", "form=along"], [[0]], "indices must be i64 1, not i64 1x1"),
        (["gather", "axis=9"], [0], "axis must be less than the rank"),
        (["segmented_reduce"], [0, 2, 1], "offsets[2] is 1, and must be from 2 to 3"),
        (["segmented_reduce"], [0, 4], "offsets[1] is 4, and must be from 0 to 3"),
        (["top_k", "k=4"], None, "k must be from 0 to 3"),
        (["top_k"], None, "top_k needs k="),
        (["transpose"], None, "rank 2 to 4, not 1"),
    ],
)
def test_an_illegal_call_is_refused(words, second, message, tmp_path):
    inputs = [np.ones(3, np.float32)] + ([np.array(second, np.int64)] if second else [])
    for index, array in enumerate(inputs):
        np.save(tmp_path / f"in{index}.npy", array)
    done = seam("run", *words, *sorted(tmp_path.iterdir()), "--out", tmp_path / "out", expect=2)
    assert message in done.stderr


@pytest.mark.filterwarnings("ignore::seamtest.CoverageWarning")
def test_seamtest_checks_against_softmax(tmp_path, monkeypatch):
    def stable(x, *, axis):
        with np.errstate(all="ignore"):
            powers = np.exp(x - x.max(axis, keepdims=True, initial=-np.inf))
            return powers / powers.sum(axis, keepdims=True)

    def naive(x):
        with np.errstate(all="ignore"):
            return np.exp(x) / np.exp(x).sum()

    monkeypatch.chdir(tmp_path)
    seamtest.check(stable, against="softmax", match="f32 n<9")
    with pytest.raises(AssertionError, match="softmax/f32/"):
        seamtest.check(naive, against="softmax", match="f32 n<9")
