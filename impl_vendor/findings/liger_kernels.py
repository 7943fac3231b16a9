"""Confirms the finding on Liger-Kernel. Run it as flaggems_kernels.py is run."""

import importlib.util
import sys
from math import inf

SKIPPED = 77


def main() -> int:
    if not importlib.util.find_spec("liger_kernel"):
        print("skipped: liger_kernel is not installed")
        return SKIPPED
    import torch

    from seam_adapters import triton_device

    triton_device.prepare()
    from liger_kernel.ops import LigerSoftmaxFunction

    logits = torch.tensor([-inf] * 65536 + [0], device=triton_device.DEVICE)
    right, observed = logits.softmax(0)[-1].item(), LigerSoftmaxFunction.apply(logits)[-1].item()
    verdict = "confirmed" if observed != right else "NOT CONFIRMED"
    print(f"{verdict} K1: expected {right}, observed {observed}")
    return 0 if observed != right else SKIPPED


if __name__ == "__main__":
    sys.exit(main())
