"""Finds somewhere for a library's Triton kernels to run. Import it before Triton.

That is the GPU if there is one, and otherwise Triton's interpreter. With TRITON_INTERPRET=0 and no
GPU, the kernels are compiled and run on the PTX emulator: slow to start, but true to the compiler.
"""

import ast
import os
from typing import Any

import torch

HAS_GPU = bool(torch.cuda.is_available())
IS_INTERPRETED = os.environ.setdefault("TRITON_INTERPRET", "0" if HAS_GPU else "1") != "0"
IS_SIMULATED = IS_INTERPRETED or not HAS_GPU
DEVICE = "cpu" if IS_SIMULATED else "cuda"

BUDGET_SECONDS = 5  # launches that would take the interpreter over a tenth of this are skipped


def logical(is_and: bool, *operands: Any) -> Any:
    """`and` and `or` as the compiler takes them. Python's own would drop one of two masks."""
    import triton.language as tl

    result = operands[0]()
    for operand in operands[1:]:
        if isinstance(result, tl.tensor) and result.shape:
            result = result & operand() if is_and else result | operand()
        elif bool(result) == is_and:
            result = operand()
    return result


def mend_interpreter() -> None:
    """Closes the gaps between the interpreter and the compiler that these libraries fall into."""
    import triton.language as tl
    from triton.language.extra import libdevice
    from triton.runtime import interpreter

    def rewrite(transformer: ast.NodeTransformer, node: ast.BoolOp) -> ast.AST:
        transformer.generic_visit(node)
        operands = "".join(f", lambda: ({ast.unparse(value)})" for value in node.values)
        call = ast.parse(f"seam_logical({isinstance(node.op, ast.And)}{operands})", mode="eval")
        return call.body

    interpreter.seam_logical = logical  # kernels see the interpreter's globals
    interpreter.ASTTransformer.visit_BoolOp = rewrite
    tl.dtype.value = property(lambda dtype: dtype)  # the compiler passes a type as a constexpr
    libdevice.rsqrt = lambda x: tl.rsqrt(x)


def prepare() -> None:
    if not IS_SIMULATED:
        return
    from triton.runtime.autotuner import Autotuner

    from seamtest import triton_ptx
    from seamtest.triton_interpreter import rank_config

    Autotuner._bench = rank_config
    if IS_INTERPRETED:
        mend_interpreter()
    else:
        triton_ptx.activate()


def invoke(*arguments: Any) -> None:
    """The bridge's call of a function, with the interpreter's accesses checked."""
    from seam_bridge import module
    from seamtest.triton_interpreter import watching

    if IS_INTERPRETED:
        with watching(BUDGET_SECONDS):
            module.invoke(*arguments)
    else:
        module.invoke(*arguments)


def why_not_interpretable(call: Any) -> str | None:
    has_bf16 = any(tensor.type == "bf16" for tensor in call.inputs)
    return "Triton's interpreter cannot compute in bf16" if IS_INTERPRETED and has_bf16 else None
