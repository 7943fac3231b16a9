"""Checks a kernel against a reference, at the lengths and layouts where kernels break.

@seamtest.op("x: T[M,N] -> y: T[M]", types={"T": "f32"})
def row_sum(x):
    return x.sum(-1)

def test_mine():
    seamtest.check(my_kernel, against=row_sum)
"""

from seamtest.benchmarking import Timing, bench
from seamtest.checking import check, replay
from seamtest.definition import Definition, op
from seamtest.verdict import CoverageWarning, NoiseWarning, NotChecked, Passed

__all__ = [
    "CoverageWarning",
    "Definition",
    "NoiseWarning",
    "NotChecked",
    "Passed",
    "Timing",
    "bench",
    "check",
    "op",
    "replay",
]
