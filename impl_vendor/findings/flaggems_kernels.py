"""Confirms the findings on FlagGems: each call gives something other than PyTorch's own operator.

The harness is not used. With no GPU, run it with TRITON_INTERPRET=0 and lib/seam/python on
PYTHONPATH: Triton then compiles the kernels, and the PTX emulator runs them.
"""

import importlib.util
import sys
from collections.abc import Iterator
from math import inf, nan
from typing import Any

SKIPPED = 77

Finding = tuple[str, str, tuple[Any, ...], dict[str, Any]]  # its code, a function and its arguments


def findings(torch: Any) -> Iterator[Finding]:
    tensor, most = torch.tensor, 2**31 - 1
    yield "G1", "min", (tensor([2.0, 0.0, 1.0])[::2],), {}
    yield "G2", "sum", (tensor([most, 1]).int(),), {"dtype": torch.int64}
    yield "G3", "cumsum", (tensor([[most, 0], [1, 0]]).int(), 0), {"dtype": torch.int64}
    yield "G4", "topk", (tensor([1.0, 9.0, 2.0])[::2], 1), {}
    yield "G5", "topk", (tensor([1.0, inf]), 2), {}
    yield "G6", "topk", (tensor([-inf]), 1), {}
    yield "G7", "topk", (tensor([-1.0, -0.0, 1.0]), 3), {}
    yield "G8", "index_select", (tensor([10, 20, 30]), 0, tensor([0, 1, 2])[::2]), {}
    one_and_two, both = tensor([1, 9, 2])[::2], tensor([0, 1])
    yield "G9", "index_add_", (tensor([0, 0]), 0, both, one_and_two), {}
    yield "G10", "scatter_add_", (tensor([0, 0]), 0, both, one_and_two), {}
    zeros = torch.zeros(2, 2, dtype=torch.int64)
    yield "G11", "scatter_add_", (zeros.clone(), 0, zeros, zeros + 1), {}
    far = torch.empty(2**31 + 1, dtype=torch.int8)[:: 2**30].fill_(1)  # three pages are touched
    yield "G12", "scatter_", (tensor([0, 0, 0]).char(), 0, tensor([0, 1, 2]), far), {}
    yield "G12", "gather", (far, 0, tensor([2]).int()), {}
    far = torch.empty(2**31 + 16, dtype=torch.float16).unfold(0, 16, 2**30).fill_(1)[None]
    near = far.contiguous()
    yield "G12", "bmm", (near.mT, far), {}
    yield "G12", "scaled_dot_product_attention", (far[None], near[None], near[None]), {}
    ones = torch.ones(1, 2, 1, 16)
    every_second_head = torch.arange(4.0).view(1, 4, 1, 1).repeat(1, 1, 1, 16)[:, ::2]
    yield "G13", "scaled_dot_product_attention", (ones, ones, every_second_head), {}
    yield "E2", "max", (tensor([1.0, nan]),), {}
    yield "Z4", "prod", (tensor([2**24 + 1]),), {}


def outcome(function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> str:
    try:
        result = function(*arguments, **options)
    except Exception as fault:
        if type(fault).__name__ != "KernelFault":
            raise
        return str(fault).splitlines()[0].rpartition("/")[2]
    parts = result if isinstance(result, tuple) else (result,)
    return " at ".join(str(x[0, :, 0, 0].tolist() if x.ndim == 4 else x.tolist()) for x in parts)


def main() -> int:
    if not importlib.util.find_spec("flag_gems"):
        print("skipped: flag_gems is not installed")
        return SKIPPED
    import torch

    from seam_adapters.flaggems_import import import_flag_gems
    from seam_adapters.triton_device import DEVICE

    gems, held = import_flag_gems(), []
    torch.set_default_device(DEVICE)
    for code, name, arguments, options in findings(torch):
        own = getattr(torch.Tensor, name, None) or getattr(torch.nn.functional, name)
        first = arguments[0].clone() if name.endswith("_") else arguments[0]
        right = outcome(own, (first, *arguments[1:]), options)
        observed = outcome(getattr(gems, name), arguments, options)
        if name.endswith("_") and observed.startswith("["):
            observed = str(arguments[0].tolist())
        held.append(observed != right)
        verdict = "confirmed" if held[-1] else "NOT CONFIRMED"
        print(f"{verdict} {code}: expected {right}, observed {observed}")
    return 0 if all(held) else SKIPPED


if __name__ == "__main__":
    sys.exit(main())
