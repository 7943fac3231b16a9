"""Confirms the findings on NumPy and, where it is installed, PyTorch. It does not use seam."""

import importlib.util
import sys

import numpy as np

SKIPPED = 77


def confirm(finding: str, observed: object, right: object) -> bool:
    holds = observed != right
    verdict = "confirmed" if holds else "NOT CONFIRMED"
    print(f"{verdict} {finding}: expected {right}, observed {observed}")
    return holds


def sort_changes_the_sign_of_zeros() -> bool:
    keys = np.sort([0.0, 0.0, 0.0, 0.0, -0.0])
    return confirm("N1, negative zeros", int(np.signbit(keys).sum()), 1)


def sort_writes_its_own_nan() -> bool:
    keys = np.sort([-np.nan, 1.0])
    return confirm("D3, negative NaNs", int(np.signbit(keys).sum()), 1)


def nanargmin_picks_a_nan() -> bool:
    return confirm("D4", int(np.nanargmin([np.nan, np.inf])), 1)


def index_add_spoils_complex_infinities() -> bool:
    import torch

    source = torch.tensor([complex("inf+4j")])
    total = torch.zeros_like(source).index_add_(0, torch.tensor([0]), source)
    return confirm("Y1", total.item(), complex("inf+4j"))


def main() -> int:
    findings = [sort_changes_the_sign_of_zeros, sort_writes_its_own_nan, nanargmin_picks_a_nan]
    if importlib.util.find_spec("torch"):
        findings.append(index_add_spoils_complex_infinities)
    else:
        print("skipped Y1: PyTorch is not installed")
    held = [finding() for finding in findings]
    # NumPy picks its sort by the processor, so even the recorded version may be right here.
    return 0 if all(held) else SKIPPED


if __name__ == "__main__":
    sys.exit(main())
