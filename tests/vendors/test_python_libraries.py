"""The adapters of optional Python libraries. Each is skipped where its library is absent."""

import pytest

from harness import ROOT, records, seam

# A case that shows each finding, and its nearest neighbour that must pass.
FINDINGS = {
    "jax": {
        "J1": (
            "top_k/f32/8/k=8,nan=none/values.mark=zeros,values.where=all",
            "top_k/f32/8/k=8,nan=none",
        ),
        "J2": (
            "arg_reduce/f32/64x2/combine=min,axis=1,nan=skip/mark=mixed,where=all",
            "arg_reduce/f32/64x2/combine=min,axis=1,nan=skip",
        ),
    },
    "onnxruntime": {
        "X1": ("matmul/i8+i32/M=1,K=0,N=3", "matmul/i8+i32/M=1,K=1,N=3"),
        "Z3": ("reduce/i64/1/fill=wide", "reduce/i32/1/fill=wide"),
    },
    "pyopencl": {
        "Q2": (
            "reduce/u8/3/has_init=1,init=-7,out=i64",
            "reduce/u8/3/has_init=1,init=7,out=i64",
        ),
    },
    "flaggems": {
        "G2": ("reduce/i32/241/out=i64/fill=wide", "reduce/i32/241/out=i64"),
        "G3": ("scan/i32/241x2/out=i64/fill=wide", "scan/i32/2x241/axis=1,out=i64/fill=wide"),
        "G5": (
            "top_k/f32/4/k=2,ties=any,nan=none/values.mark=inf",
            "top_k/f32/4/k=2,ties=any,nan=none",
        ),
        "G6": (
            "top_k/f32/3/k=2,ties=any,nan=none/values.mark=lowest,values.where=all",
            "top_k/f32/3/k=1,ties=any,nan=none/values.mark=lowest,values.where=all",
        ),
        "G11": (
            "scatter/i32+i64/5x3,J=5/combine=sum,form=along",
            "scatter/i32+i64/5x3,J=4/combine=sum,form=along",
        ),
        "G13": (
            "attention/f32/B=1,G=2,R=1,L=2,D=16,S=2,E=16/v.layout=padded",
            "attention/f32/B=1,G=2,R=1,L=2,D=16,S=2,E=16",
        ),
    },
}
# These fail unless the interpreter's gaps are closed, and the configuration is one that compiles.
INTERPRETED = {
    "liger": ["normalize/f32/3,N=5/eps=1e-05"],
    "flaggems": [
        "softmax/f32/3x5/axis=1,log=1",
        "reduce/i32/3x5/combine=max,axis=1",
        "attention/f32/B=1,G=1,R=1,L=4,D=16,S=4,E=16",
    ],
}


def check(folder, impl, ids):
    """The verdicts by id, and the library's version."""
    state = seam("list", "impls", "--impl", impl).stdout
    if "cannot run here" in state:
        pytest.skip(state.strip())
    out, rules = folder / "results.jsonl", ROOT / "impl_vendor" / "expectations" / f"{impl}.txt"
    options = ["--no-diagnosis", "--timeout=300", "--jobs=1", "--expect", rules, "--out", out]
    seam("check", "--impl", impl, *(f"--case={case}" for case in ids), *options)
    return records(out, "case"), records(out, "header")[0]["impls"][0]["version"]


@pytest.mark.parametrize(
    ("impl", "version"),
    [("jax", "0.10.2"), ("onnxruntime", "1.32.0"), ("pyopencl", "2026.1.5"), ("flaggems", "5.0.2")],
)
def test_a_known_bug_is_not_repaired(tmp_path, impl, version):
    cases, found = check(
        tmp_path, impl, [case for pair in FINDINGS[impl].values() for case in pair]
    )
    if found != version:
        pytest.skip(f"this is not version {version}")
    known = [case["expected"].split(":")[0] for case in cases if case["status"] != "pass"]
    assert sorted(known) == sorted(FINDINGS[impl])
    assert sum(case["status"] == "pass" for case in cases) == len(known)


@pytest.mark.parametrize("impl", INTERPRETED)
def test_the_interpreter_runs_what_the_compiler_would(tmp_path, impl):
    cases, _ = check(tmp_path, impl, INTERPRETED[impl])
    assert [case["status"] for case in cases] == ["pass"] * len(INTERPRETED[impl])
