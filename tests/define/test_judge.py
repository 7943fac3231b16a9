"""With no tolerance given, other formulas pass and small mistakes fail."""

import pytest

from defining import check, write
from harness import records, seam

NORM = """
@seamtest.op("x: T[M,N] -> y: T[M,N]", types={"T": "f32 f16"}, params={"eps": [1e-5, 1e-3]})
def norm(x, *, eps):
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + eps)
"""

KERNEL = """
def norm(x, *, eps):
    z, n = x.astype(np.float32), x.shape[-1]
    d = z - z.sum(-1, keepdims=True) / np.float32(n)
    return (d / np.sqrt({})).astype(x.dtype)
"""


@pytest.mark.parametrize(
    ("variance", "status"),
    [
        ("(d * d).mean(-1, keepdims=True) + eps", 0),
        ("np.cumsum(d * d, -1)[:, -1:] / n + eps", 0),
        ("(d * d).sum(-1, keepdims=True) / max(n - 1, 1) + eps", 1),
        ("(d * d).mean(-1, keepdims=True) + 1e-4", 1),
        ("(d * d)[:, :-1].sum(-1, keepdims=True) / n + eps", 1),
        ("(d * d).astype(np.float16).cumsum(-1)[:, -1:] / n + np.float32(eps)", 1),
    ],
    ids=["pairwise", "in order", "n-1", "wrong epsilon", "last dropped", "sum in f16"],
)
def test_a_norm(tmp_path, variance, status):
    write(tmp_path, NORM, KERNEL.format(variance))
    check(tmp_path, "--rule", "fills", "--no-diagnosis", expect=status)


def test_lost_precision_names_the_slack_that_accepts_it(tmp_path):
    definition = '@seamtest.op("x: f32[N] -> y: f32[N]", slack={})\ndef square(x): return x * x'
    kernel = "def square(x): return x * x * np.float32(1.0001)"
    write(tmp_path, definition.format(1), kernel)
    check(tmp_path, "--case", "square/f32/N=99", "--no-diagnosis", expect=1)
    (case,) = records(tmp_path / "out.jsonl", "case")
    assert "lost precision" in case["message"]
    slack = case["message"].split("slack=")[1].split()[0]
    write(tmp_path, definition.format(slack), kernel)
    check(tmp_path, "--case", "square/f32/N=99")


def test_rounding_may_cross_a_step(tmp_path):
    definition = '@seamtest.op("x: f32[N] -> y: i32[N]")\ndef tenth(x): return np.floor(x * 10)'
    kernel = "def tenth(x): return np.floor(x * np.float32(10) + {}).astype(np.int32)"
    write(tmp_path, definition + ".astype(np.int32)", kernel.format(0))
    check(tmp_path, "--rule", "fills")
    write(tmp_path, definition + ".astype(np.int32)", kernel.format(0.01))
    check(tmp_path, "--rule", "fills", "--no-diagnosis", expect=1)


def test_garbage_fails_beside_a_mask(tmp_path):
    definition = """
    @seamtest.op("x: f32[N] -> y: f32[N]", values={"x": "range(-9,9) or -1e9"})
    def weight(x): return np.exp(x)
    """
    write(tmp_path, definition, "def weight(x): return np.exp(x) + (x.min() < -99).astype('f4')")
    check(tmp_path, "--rule", "plain-call", "--no-diagnosis", expect=1)


def test_a_pass_that_zeros_would_get_is_thin(tmp_path):
    zeros = "def nothing(x): return x * 0"
    write(tmp_path, f'@seamtest.op("x: f32[N] -> y: f32[N]")\n{zeros}', zeros)
    assert "THINLY" in check(tmp_path).stdout


def test_accept_takes_any_tie(tmp_path):
    definition = """
    def any_tie(inputs, expected, observed):
        return inputs[0][observed] == inputs[0].max() or "not a maximum"

    @seamtest.op("x: f32[N] -> at: i64[]", accept=any_tie)
    def best(x): return x.argmax()
    """
    write(tmp_path, definition, "def best(x): return len(x) - 1 - x[::-1].argmax()")
    check(tmp_path, "--rule", "fills")
    write(tmp_path, definition, "def best(x): return x[:1000].argmax()")
    assert "not a maximum" in check(tmp_path, "--rule", "fills", expect=1).stdout


def test_a_flat_point_is_allowed_for_where_a_bias_cancels_it(tmp_path):
    norm = """def norm(x, b):
    d = x - x.mean(-1, keepdims=True)
    return d / np.sqrt((d * d).mean(-1, keepdims=True) + 1e-5) + b
"""
    write(tmp_path, f'@seamtest.op("x: f32[M,N], b: f32[M,N] -> y: f32[M,N]")\n{norm}', norm)
    check(tmp_path, "--case", "norm/f32/M=9000,N=2/x.fill=negative")


LOG_SOFTMAX = """
@seamtest.op("x: f32[N] -> y: f32[N]", values={{"x": "range(0, 17)"}})
def log_softmax(x):
    {}
    return x - x.max() - np.log(np.exp(x - x.max()).sum())
"""
SUMMED = """
def log_softmax(x):
    d = x - x.max()
    return d - np.log(np.cumsum(np.exp(d))[-1] + np.float32({}))
"""
SPIKE = ("--case", "log_softmax/f32/N=4000/x.fill=zeros,x.mark=highest,x.at=0")


@pytest.mark.parametrize(("stray", "status"), [(0, 0), (0.002, 1)])
def test_small_terms_may_be_rounded_against_a_constant_one(tmp_path, stray, status):
    write(tmp_path, LOG_SOFTMAX.format(""), SUMMED.format(stray))
    check(tmp_path, *SPIKE, "--no-diagnosis", expect=status)


def test_a_reference_that_refuses_tiny_inputs_leaves_the_failure_standing(tmp_path):
    write(tmp_path, LOG_SOFTMAX.format("assert abs(x).max() > 0.01"), SUMMED.format(0))
    assert "y[0] is 0, " in check(tmp_path, *SPIKE, "--no-diagnosis", expect=1).stdout


def test_the_slack_flag_widens_a_built_in_allowance_and_says_so(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import numpy as np\nOPERATIONS = ['softmax']\n"
        "def softmax(x): return np.exp(x) / np.exp(x).sum() * np.float32(1.001)"
    )
    command = ["check", "--impl", "mine.py", "--case", "softmax/f32/9", "--out", "out.jsonl"]
    assert "--slack 2 " in seam(*command, "--slack", "2", cwd=tmp_path, expect=1).stdout
    slack = records(tmp_path / "out.jsonl", "case")[0]["message"].split("slack=")[1].split()[0]
    assert f"{slack} times as wide" in seam(*command, "--slack", slack, cwd=tmp_path).stdout
    assert "another plan" in seam(*command, "--resume", cwd=tmp_path, expect=2).stderr
    assert "positive" in seam(*command, "--slack", "0", cwd=tmp_path, expect=2).stderr
