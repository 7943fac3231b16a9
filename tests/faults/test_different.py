"""No right implementation fails. scripts/checks/right-implementations tries more seeds."""

import pytest

from fault_collection import FOLDER, catalogue, check


@pytest.mark.parametrize(("kind", "ops"), catalogue("kinds"))
def test_passes_the_quick_suite(kind, ops):
    chosen = [word for op in ops.split() for word in ("--op", op)]
    check(f"{FOLDER / 'different.so'}:kind={kind}", "--suite", "quick", *chosen, expect=0)


@pytest.mark.parametrize(
    "case",
    [
        "attention/f16/B=2,G=2,R=2,L=64,D=64,S=64,E=64/k.fill=negative,guard=ones,seed=8032128",
        "attention/bf16/B=1,G=2,R=2,L=32,D=32,S=32,E=16/causal=bottom_right,scale=1/"
        "k.fill=low_mean,k.layout=sliced,k.offset=1,seed=8223461",
    ],
)
def test_a_dot_product_may_be_stored_in_a_half_type(case):
    check(f"{FOLDER / 'different.so'}:kind=unfused_attention", "--case", case, expect=0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("", "needs the option"), (":kind=wrong", "no kind 'wrong'"), (":tile=9", "not 'tile'")],
)
def test_bad_options_are_refused(options, cause):
    assert cause in check(f"{FOLDER / 'different.so'}{options}", expect=2).stderr
