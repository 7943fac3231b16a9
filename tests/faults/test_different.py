"""No right implementation fails. scripts/checks/right-implementations tries more seeds."""

import pytest

from fault_collection import FOLDER, catalogue, check


@pytest.mark.parametrize(("kind", "ops"), catalogue("kinds"))
def test_passes_the_quick_suite(kind, ops):
    chosen = [word for op in ops.split() for word in ("--op", op)]
    check(f"{FOLDER / 'different.so'}:kind={kind}", "--suite", "quick", *chosen, expect=0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("", "needs the option"), (":kind=wrong", "no kind 'wrong'"), (":tile=9", "not 'tile'")],
)
def test_bad_options_are_refused(options, cause):
    assert cause in check(f"{FOLDER / 'different.so'}{options}", expect=2).stderr
