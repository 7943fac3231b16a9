"""Shows from PTX files that every dense type and operator has loops of its own, which move 16 bytes
at a time and decide nothing but what depends on the data. scripts/checks/cuda-codegen runs it."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ptx_loops import WIDE_LOAD, WIDE_STORE, Loop, kernels_of

INTEGERS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"]
FLOATS = {"f16": "F16", "bf16": "BF16", "f32": "float", "f64": "double"}
COMPLEX = {"c64": "float2", "c128": "double2"}
REALS = [*INTEGERS, *FLOATS]
OPERATORS = {
    **dict.fromkeys(["sum", "count"], "Plus"),
    **dict.fromkeys(["min", "max", "all", "any"], "Highest"),
    "product": "Times",
    "last_nonzero": "LastNonzero",
}


@dataclass(frozen=True)
class Need:
    """A kernel, by the start of its name, must have loops that come from all of `frames`, have an
    instruction like `access`, and do not dispatch. With no frames, it needs only the instruction.
    """

    kernel: str
    frames: tuple[str, ...] = ()
    access: re.Pattern[str] | None = WIDE_LOAD


def size_of(dtype: str) -> int:
    return int(dtype.lstrip("iubfc")) // 8


def bits_of(dtype: str) -> str:
    return "uint4" if dtype == "c128" else f"u{8 * size_of(dtype)}"


@dataclass
class Fold:
    """What the kernels make of a type and an operator."""

    name: str
    element: str
    operator: str
    result: str
    items: int  # elements in 16 bytes


def fold_of(dtype: str, combine: str) -> Fold:
    arithmetic, wide, items = (
        combine in ("sum", "product"),
        size_of(dtype) == 8,
        16 // size_of(dtype),
    )
    if dtype in COMPLEX:
        return Fold("ComplexFold", COMPLEX[dtype], "Plus<Complex>", COMPLEX[dtype], items)
    real = arithmetic and dtype in FLOATS
    value = ("double" if wide else "float") if real else ("u64" if wide else "u32")
    return Fold(
        f"{'Real' if real else 'Word'}Fold<{value}>",
        FLOATS[dtype] if real else bits_of(dtype),
        f"{OPERATORS[combine]}<{value}>",
        value if arithmetic else bits_of(dtype),
        items,
    )


def folds(*left_out: str) -> Iterator[tuple[str, str]]:
    for combine in OPERATORS:
        dtypes = {"sum": [*REALS, *COMPLEX], "last_nonzero": INTEGERS}.get(combine, REALS)
        yield from ((dtype, combine) for dtype in dtypes if combine not in left_out)


def line_needs(reducer: str, element: str, operator: str) -> list[Need]:
    kernel, line = f"reduce_kernel<{reducer}", f"fold_line<{element}, {operator}"
    across = [] if element == "double2" else [Need(kernel, (line, "fold_across<"))]
    return [Need(kernel, (line, "sweep_dense<")), *across]


def choice_needs(dtype: str) -> list[Need]:
    return line_needs(f"ArgReducer<{bits_of(dtype)}>", bits_of(dtype), "Best<")


def segment_needs(kernel: str, fold: Fold, *, keyed: bool) -> list[Need]:
    kernel = f"{kernel}<{fold.name}"
    return [
        Need(kernel, (f"load_slots<{fold.element}, {fold.items},", "dense_index")),
        Need(kernel, (f"fold_stretch<{fold.operator}",), None),
        Need(kernel, (f"scan_stretch<false, {fold.operator}",), None),
        *(Need(kernel, (f"compare_key_vectors<{key}>",)) for key in ("u32", "u64") if keyed),
    ]


def fold_paths() -> Iterator[tuple[str, str, list[Need]]]:
    for dtype, combine in folds():
        fold, case = fold_of(dtype, combine), f"{dtype} {combine}"
        lines = line_needs(f"FoldReducer<{fold.name}", fold.element, fold.operator)
        yield "reduce", case, choice_needs(dtype) if combine == "last_nonzero" else lines
        yield "reduce_by_key", case, segment_needs("reduce_segments_kernel", fold, keyed=True)
        yield "segmented_reduce", case, segment_needs("reduce_offsets_kernel", fold, keyed=False)
    for dtype, combine in folds("count", "all", "any"):
        fold = fold_of(dtype, combine)
        kernel = f"scan_segments_kernel<{fold.name}"
        needs = [
            *segment_needs("scan_segments_kernel", fold, keyed=True),
            Need(kernel, (f"scan_stretch<true, {fold.operator}",), None),
            Need(kernel, (f"store_slots<{fold.result},",), WIDE_STORE),
        ]
        yield "scan and scan_by_key", f"{dtype} {combine}", needs
    for dtype in REALS:
        yield "arg_reduce", dtype, choice_needs(dtype)
    for plain in ("PlainSum<u32>", "PlainSum<float>", "PlainCount"):
        yield "reduce_by_key", plain, [Need(f"reduce_runs_kernel<{plain}")]
    for value in ("u32", "float"):
        yield "scan and scan_by_key", f"PlainSum<{value}>", [Need(f"scan_kernel<{value}>")]


def samplers_of(dtype: str) -> list[str]:
    if size_of(dtype) == 1:
        return ["ByteSampler"]
    if dtype in FLOATS:
        return [f"FloatSampler<{FLOATS[dtype]},"]
    signed = {"i16": "short", "i32": "int", "i64": "long"}
    return [f"FloatSampler<{signed.get(dtype, dtype)},", f"ExactSampler<{bits_of(dtype)}>"]


def both_ways(kernel: str) -> list[Need]:
    return [Need(kernel), Need(kernel, access=WIDE_STORE)]


def other_paths() -> Iterator[tuple[str, str, list[Need]]]:
    dense = ("sweep_dense<",)
    for dtype in REALS:
        bits = bits_of(dtype)
        yield "histogram", dtype, [Need(f"histogram_kernel<{s}", dense) for s in samplers_of(dtype)]
        yield "select", dtype, [Need(f"select_kernel<{bits}>")]
        counts = Need(f"count_digits_kernel<{bits},", dense)
        yield "sort", dtype, [counts, Need(f"onesweep_kernel<{bits},")]
        cuts = Need(f"find_cut_kernel<{bits},", dense)
        yield "top_k", dtype, [cuts, Need(f"collect_winners_kernel<{bits},")]
    for dtype in [*REALS, *COMPLEX]:
        part = {"c64": "u32", "c128": "u64"}.get(dtype, bits_of(dtype))
        yield "hash", dtype, [Need(f"reduce_kernel<Hasher<{part}>", dense)]
        yield "transpose", dtype, both_ways(f"transpose_kernel<{bits_of(dtype)}>")
    for dtype, element in FLOATS.items():
        yield "softmax", dtype, both_ways(f"rescale_kernel<{element}, Softmax")
        yield "normalize", dtype, both_ways(f"rescale_kernel<{element}, Normalize")
    for cell in ("float, 1, 4", "double, 1, 2", "float, 2, 2", "double, 2, 1"):
        yield "gradient", cell, both_ways(f"gradient_kernel<{cell}>")
    yield "equal", "any type", [Need("reduce_kernel<Differences<true>")]
    yield "copy", "any type", both_ways("copy_kernel")
    yield "transpose", "slices", both_ways("copy_strided_kernel<uint4>")
    yield "gather", "slices", both_ways("gather_kernel<uint4>")
    yield "scatter", "slices", both_ways("set_kernel<uint4>")


def faults(need: Need, kernels: dict[str, list[Loop]]) -> Iterator[str]:
    matching = {name: loops for name, loops in kernels.items() if name.startswith(need.kernel)}
    if not matching:
        yield f"no kernel is named {need.kernel}"
    for name, (whole, *loops) in matching.items():
        own = [
            loop
            for loop in (loops if need.frames else [whole])
            if all(any(piece in frame for frame in loop.frames) for piece in need.frames)
        ]
        moving = [loop for loop in own if need.access is None or loop.has(need.access)]
        where = " in ".join([*reversed(need.frames), name])
        if not own:
            yield f"no loop comes from {where}"
        elif not moving:
            yield f"no 16-byte {'load' if need.access is WIDE_LOAD else 'store'}: {where}"
        elif any(loop.dispatches for loop in moving):
            yield f"a loop decides the same thing on every trip: {where}"


def main(paths: list[str]) -> int:
    kernels = {
        k: loops for path in paths for k, loops in kernels_of(Path(path).read_text()).items()
    }
    passes: dict[str, list[bool]] = {}
    for operation, case, needs in [*fold_paths(), *other_paths()]:
        found = [fault for need in needs for fault in faults(need, kernels)]
        passes.setdefault(operation, []).append(not found)
        for fault in found:
            print(f"FAIL: {operation}, {case}: {fault}")
    for operation, results in sorted(passes.items()):
        print(f"{operation:22}{sum(results):4} of {len(results)} dense paths")
    return 0 if all(map(all, passes.values())) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
