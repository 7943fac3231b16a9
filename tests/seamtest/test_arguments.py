"""What a kernel is given by `seamtest.check`, and which kernel it is that runs."""

import functools
import importlib.util
import sys
import time
import warnings

import numpy as np
import pytest

import seamtest

pytestmark = pytest.mark.filterwarnings("ignore::seamtest.CoverageWarning")
everywhere = pytest.mark.parametrize("in_process", [False, True])


@seamtest.op("x: T[B,N], bias?: T[N] -> y: T[B,N]", types={"T": "f32"}, params={"gain": [1, 2]})
def affine(x, bias, *, gain):
    return x * gain + (0 if bias is None else bias)


def check(kernel, **options):
    return seamtest.check(kernel, against=affine, suite="quick", match="N<=3 B<=3", **options)


def test_an_extent_replaces_neither_a_default_nor_an_input():
    def with_a_tile(x, N=2):
        return np.where(np.arange(x.shape[1]) < N, x, 0)

    with pytest.raises(AssertionError, match="fails from N=3"):
        check(with_a_tile)
    assert check(lambda X, B=None: X if B is None else X + B).cases > 0
    assert check(lambda X, B, N: X[:, :N] if B is None else X + B).cases > 0


@everywhere
def test_an_optional_input_can_go_by_keyword(in_process):
    assert check(lambda x, *, bias: x if bias is None else x + bias, in_process=in_process).cases
    with pytest.raises(AssertionError, match="bias"):
        check(lambda x, *, bias=None: x if bias is None else x - bias, in_process=in_process)


def test_a_bound_parameter_stays_bound():
    def scaled(x, gain):
        return x * gain

    assert check(functools.partial(scaled, gain=2)).cases > 0
    with pytest.raises(seamtest.NotChecked, match="binds `gain` to 3"):
        check(functools.partial(scaled, gain=3))


@everywhere
@pytest.mark.parametrize(
    ("where", "words"), [(lambda n: True, "`where` names n"), (lambda N: N // 0, "ZeroDivision")]
)
def test_a_mistake_in_where_is_not_the_kernels(where, words, in_process):
    with pytest.raises(seamtest.NotChecked, match=words):
        check(lambda x: x, where=where, in_process=in_process)


def test_where_may_give_a_reason():
    assert check(lambda x: x[:, :2], where=lambda N: (N <= 2, "too wide")).extents["N"] == (1, 2)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_warning_is_no_failure_under_the_tests_filters():
    def talkative(x):
        warnings.warn("overflow", RuntimeWarning, stacklevel=1)
        return x

    with warnings.catch_warnings(record=True):
        assert check(talkative, in_process=True).cases > 0


def test_a_module_that_was_loaded_by_path_is_the_one_that_runs(tmp_path, monkeypatch):
    (tmp_path / "candidate").mkdir()
    (tmp_path / "kern.py").write_text("def same(x): return x")
    (tmp_path / "candidate" / "kern.py").write_text("def same(x): return -x")
    monkeypatch.syspath_prepend(tmp_path)
    spec = importlib.util.spec_from_file_location("kern", tmp_path / "candidate" / "kern.py")
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, "kern", module)
    spec.loader.exec_module(module)
    with pytest.raises(AssertionError):
        check(module.same)


def test_a_slow_first_call_does_not_use_up_the_budget():
    compiled = []

    def jitted(x):
        time.sleep(0 if compiled else 2)
        compiled.append(True)
        return x

    assert seamtest.check(jitted, against=affine, budget=2).cases > 3
