"""The shipped adapters: their quick suites, their options, and the bugs that they must show."""

import pytest

from harness import ROOT, records, require_impl, seam

EXPECTATIONS = ROOT / "impl_vendor" / "expectations"
HOST_OPS = {"reduce", "arg_reduce", "scan", "select", "sort", "equal"}
BY_KEY = {"reduce_by_key", "scan_by_key"}
INDEXED = {"transpose", "gather", "scatter", "top_k", "segmented_reduce"}
LAYERS = {"softmax", "normalize", "matmul", "attention"}

TO_127 = "max=127,bins=1,outside=drop,upper=open"
UNSTABLE_SORT = "sort/f32/2/stable=0,nan=none"
ANY_MINIMUM = "arg_reduce/f32/1/combine=min,nan=none,ties=any"


def check(folder, impl, *arguments, expect=0):
    name = impl.split(":")[0]
    require_impl(name)
    out = folder / "results.jsonl"
    patient = ["--no-diagnosis", "--timeout=300"]  # a first call may compile several programs
    seam("check", "--impl", impl, *arguments, *patient, "--out", out, expect=expect)
    return records(out, "case")


@pytest.mark.parametrize(
    ("impl", "ops", "findings"),
    [
        ("thrust-omp", HOST_OPS | BY_KEY, {"T1", "D1"}),
        ("thrust-tbb", HOST_OPS | BY_KEY, {"T1", "D1"}),
        ("pstl", HOST_OPS, {"P1", "P2"}),
        ("onedpl", HOST_OPS | BY_KEY | {"histogram", "top_k"}, {"O1", "O2"}),
        (
            "numpy",
            HOST_OPS | BY_KEY | INDEXED | LAYERS | {"gradient", "histogram", "hash"},
            {"N1", "D3"},
        ),
    ],
)
def test_the_quick_suite_shows_only_known_findings(tmp_path, impl, ops, findings):
    cases = check(tmp_path, impl, "--suite=quick", "--expect", EXPECTATIONS / f"{impl}.txt")
    assert {case["op"] for case in cases if case["status"] == "pass"} == ops
    assert {case["expected"][:2] for case in cases if "expected" in case} <= findings | {"T2"}


# Only the recorded version of a library is known to have the bug.
@pytest.mark.parametrize(
    ("impl", "version", "wrong", "right"),
    [
        ("thrust-omp:threads=1", "3.0.1", "sort/i32/9/fill=wide", "sort/i64/9/fill=wide"),
        ("pstl", "libstdc++ 12", "scan/f32/2/combine=product", "scan/i32/2/combine=product"),
        (
            "onedpl",
            "2022.14.0",
            f"histogram/i8/1/min=-128,{TO_127}",
            f"histogram/i8/1/min=0,{TO_127}",
        ),
        ("vqsort", "1.0.3", f"{UNSTABLE_SORT}/mark=inf", f"{UNSTABLE_SORT}/mark=highest"),
        ("clblast", "1.5.3", f"{ANY_MINIMUM}/offset=1", ANY_MINIMUM),
        (
            "boost-compute:device_type=cpu,compute_units=1",
            "1.74",
            "scan/i32/65536",
            "scan/i32/65535",
        ),
        (
            "boost-compute:device_type=gpu",
            "1.74",
            "scan/i32/257/combine=product,exclusive=1",
            "scan/i32/256/combine=product,exclusive=1",
        ),
    ],
)
def test_a_known_bug_is_not_repaired(tmp_path, impl, version, wrong, right):
    cases = check(tmp_path, impl, "--case", right, "--case", wrong, expect=None)
    if records(tmp_path / "results.jsonl", "header")[0]["impls"][0]["version"] != version:
        pytest.skip(f"this is not version {version}")
    assert sorted(case["status"] for case in cases) == ["fail", "pass"]
    check(tmp_path, impl, "--case", right)
    check(tmp_path, impl, "--case", wrong, "--expect", EXPECTATIONS / f"{impl.split(':')[0]}.txt")


def test_vqsort_shows_only_known_findings_for_keys_and_pairs(tmp_path):
    known = ["--expect", EXPECTATIONS / "vqsort.txt"]
    cases = check(tmp_path, "vqsort", "--suite=quick", "--op=sort", *known)
    passed = [case for case in cases if case["status"] == "pass"]
    assert {len(case["types"]) for case in passed} == {1, 2}


def test_clblast_runs_each_operation(tmp_path):
    """Each of its kernels takes seconds to compile, so scripts/checks/vendors runs its suites."""
    ids = [
        "reduce/f32/300/fill=small,layout=stepped,offset=1,out_offset=2",
        "arg_reduce/f32/300/combine=min,nan=none,ties=any/fill=small,other_out_offset=3",
        "transpose/f32/33x70/first=1/values.fill=wide,values.layout=padded",
        "matmul/f32/M=5,K=33,N=7/a.offset=1,b.layout=transposed",
    ]
    cases = check(tmp_path, "clblast", *(f"--case={case}" for case in ids))
    assert [case["status"] for case in cases] == ["pass"] * len(ids)


def test_boost_compute_runs_each_operation(tmp_path):
    """Its quick suite compiles hundreds of programs, so scripts/checks/vendors runs that."""
    ids = [
        "reduce/f32/300/fill=small,offset=1",
        "arg_reduce/i32/300/fill=wide,offset=3",
        "reduce_by_key/i32+i32/300/combine=count/fill=sparse,keys=random",
        "scan/i32/300/in_place=values/fill=small,offset=64",
        "select/i16+u8/300/fill=wide,out_offset=1",
        "sort/u32/30/fill=wide",
        "equal/f32+f32/300/fill=small,mark=nan",
    ]
    cases = check(tmp_path, "boost-compute:device_type=cpu", *(f"--case={case}" for case in ids))
    assert [case["status"] for case in cases] == ["pass"] * len(ids)


@pytest.mark.parametrize(
    ("impl", "cause"),
    [
        ("pstl:threads=0", "threads=0: expected a whole number"),
        ("thrust-omp:thread=2", "unknown option 'thread'"),
        ("boost-compute:device_type=fpga", "expected cpu or gpu"),
        ("boost-compute:compute_units=many", "expected a whole number"),
        ("clblast:gemm=direct", "expected tuned or indirect"),
        ("clblast:threads=2", "unknown option 'threads'"),
        ("vqsort:threads=2", "unknown option 'threads'"),
        ("numpy:threads=2", "unknown option 'threads'"),
    ],
)
def test_a_bad_option_is_named(impl, cause):
    require_impl(impl.split(":")[0])
    assert cause in seam("check", "--impl", impl, "--suite=quick", expect=2).stderr


@pytest.mark.parametrize(
    "impl", ["cub", "torch", "jax", "onnxruntime", "pyopencl", "liger", "flaggems"]
)
def test_a_missing_device_or_package_is_an_absence_and_not_a_fault(impl):
    require_impl(impl)
    state = seam("list", "impls", "--impl", impl).stdout
    assert "ready on" in state or "has no module named" in state or "NVIDIA driver" in state


def test_every_expectation_names_an_entry_of_the_findings():
    page = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/*findings.md"))
    for file in EXPECTATIONS.glob("*.txt"):
        for rule in file.read_text(encoding="utf-8").splitlines():
            if rule.startswith("fail "):
                assert f"| {rule.split('# ')[1].split(':')[0]} |" in page, rule
