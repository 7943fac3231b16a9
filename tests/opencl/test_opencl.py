"""The opencl back end's options, its specialised programs, and inputs that no suite generates."""

import math
import os
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from harness import compile_plugin, records, require_impl, seam

# One worker builds each program once, which on a busy machine must not count as a hang.
PATIENTLY = ["--jobs", "1", "--timeout", "300"]


@pytest.fixture(autouse=True)
def opencl():
    require_impl("opencl")


@pytest.fixture(scope="module")
def odd_driver(tmp_path_factory):
    """Gives the environment in which the driver has one of the oddities of odd_driver.c."""
    library = tmp_path_factory.mktemp("driver") / "odd_driver.so"
    compile_plugin(Path(__file__).with_name("odd_driver.c"), library, "-D_GNU_SOURCE")
    # A build under ASan otherwise insists that its own runtime be loaded first.
    preloaded = {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    return lambda oddity: {**os.environ, **preloaded, "ODDITY": oddity}


def passes(tmp_path, impl, *selection, **options):
    results = tmp_path / "results.jsonl"
    arguments = ["--impl", impl, "--suite", "quick", *PATIENTLY, "--out", results]
    seam("check", *arguments, *selection, cwd=tmp_path, **options)
    return sum(case["status"] == "pass" for case in records(results, "case"))


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("device=99", "device=99: expected a whole number from 0 to"),
        ("device_type=fpga", "expected cpu or gpu"),
        ("compute_units=0", "from 1 to 4096"),
        ("work_group=64x", "work_group=64x: expected a whole number"),
        ("workgroup=64", "unknown option 'workgroup'"),
    ],
)
def test_a_bad_option_is_named(option, reason):
    done = seam("check", "--impl", f"opencl:{option}", "--suite", "quick", expect=2)
    assert reason in done.stderr


def test_with_no_driver_it_says_so(tmp_path):
    no_drivers = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path)}
    done = seam("check", "--impl", "opencl", "--suite", "quick", env=no_drivers, expect=2)
    assert "no OpenCL device" in done.stderr


@pytest.mark.parametrize(
    "options",
    ["device_type=gpu,work_group=1", "device_type=gpu,work_group=48,compute_units=7"],
)
def test_any_limit_on_work_groups_gives_right_results(options, tmp_path):
    selection = ["--op", "scan", "--op", "sort", "--match", "i32", "--match", "n<5000"]
    assert passes(tmp_path, f"opencl:{options}", *selection) > 100


def test_the_devices_own_limit_is_respected(tmp_path):
    small = {**os.environ, "POCL_MAX_WORK_GROUP_SIZE": "16"}
    selection = ["--op", "select", "--match", "i32", "--match", "n<5000"]
    assert passes(tmp_path, "opencl:device_type=gpu", *selection, env=small) > 50


@pytest.mark.parametrize("op", ["scan_by_key", "select", "sort", "histogram"])
def test_a_kernels_own_limit_is_respected(op, odd_driver, tmp_path):
    selection = ["--op", op, "--match", "f32", "--match", "n<5000"]
    env = odd_driver("narrow_kernels")
    assert passes(tmp_path, "opencl:device_type=gpu", *selection, env=env) > 10


def test_a_driver_whose_markers_have_no_time_is_timed(odd_driver, tmp_path):
    arguments = ["--workload", "scan.sum.i32", "--size", "4096", "--repetitions", "3"]
    env = odd_driver("no_clock")
    seam("bench", "--impl", "opencl", *arguments, cwd=tmp_path, env=env)


@pytest.mark.parametrize(
    ("oddity", "reason"),
    [("no_compiler", "builds no kernel at all"), ("no_context", "the driver cannot open")],
)
def test_a_driver_that_can_load_no_kernel_cannot_run_here(oddity, reason, odd_driver):
    state = seam("list", "impls", "--impl", "opencl", env=odd_driver(oddity)).stdout
    assert "cannot run here" in state
    assert reason in state


@pytest.mark.parametrize(
    ("op", "types", "settings"),
    [
        ("scan", "i32", "combine=sum,exclusive=1,has_init=1,init=3/fill=small"),
        ("scan_by_key", "i32+f32", "combine=sum,has_init=1,init=3/fill=small,keys=random"),
        ("reduce_by_key", "i32+f32", "combine=sum/fill=small,keys=random"),
        ("arg_reduce", "f32", "combine=max/fill=small"),
    ],
)
def test_a_specialised_program_at_every_remainder(op, types, settings, tmp_path):
    lengths = [*range(1, 140), 511, 512, 513, 32767, 32768, 32769, 100_003]
    cases = [f"--case={op}/{types}/{n}/{settings},seed={n}" for n in lengths]
    impl = "opencl:device_type=cpu,specialize_from=1"
    done = seam("check", "--impl", impl, *PATIENTLY, *cases, cwd=tmp_path)
    assert f"{len(cases)} passed" in done.stdout


@pytest.mark.parametrize(
    "case",
    [
        "reduce/i16/{length}x{lines}/combine=last_nonzero/fill=small",
        "scan/f32/{length}x{lines}/combine=max,exclusive=1/fill=wide",
        "gradient/f32/3x{lines}x{length}/fill=rounded,layout=transposed",
        "transpose/f16/{length}x{lines}/second=1/values.fill=wide",
        "softmax/f32/{length}x{lines}/values.fill=spread",
        "top_k/f32/{lines}x{length}/axis=1,k=1/values.fill=rounded",
    ],
)
def test_vectors_at_every_remainder(case, tmp_path):
    """The suites meet vectors only in large cases, which leave few remainders."""
    ids = [
        f"--case={case.format(length=length, lines=lines)},launch={launch},seed={lines}"
        for length in (2, 65, 531)
        for lines in (*range(8, 25), 47)
        for launch in (0, 1)
    ]
    impl = "opencl:device_type=cpu,vectors_from=1"
    done = seam("check", "--impl", impl, *PATIENTLY, *ids, cwd=tmp_path)
    assert f"{len(ids)} passed" in done.stdout


def test_top_k_builds_for_a_work_group_of_one(tmp_path):
    """In benchmarks PoCL compiles for the group's size, and aborts on some loops of barriers."""
    env = {**os.environ, "POCL_WORK_GROUP_SPECIALIZATION": "1"}
    case = "--case=top_k/f32/1048576/k=8/values.fill=rounded"
    assert (
        "1 passed"
        in seam("check", "--impl", "opencl", *PATIENTLY, case, cwd=tmp_path, env=env).stdout
    )


@pytest.mark.parametrize("bins", [6, 1000])
@pytest.mark.parametrize(
    ("low", "high"),
    [(1e-30, 600), (-1e-30, 600), (-3e38, 3e38), (-1e-45, 9e18), (0.25, 0.75), (1e30, 2e30)],
)
def test_integers_are_binned_exactly_between_any_f32_limits(low, high, bins, tmp_path):
    low, high = (Fraction(float(np.float32(limit))) for limit in (low, high))
    edges = [math.floor(low + (high - low) * k / bins) for k in range(bins + 1)]
    near = {edge + step for edge in edges for step in (-1, 0, 1)} | {-(2**63), 0, 2**63 - 1}
    samples = sorted(x for x in near if -(2**63) <= x < 2**63)
    expected = [0] * bins
    for x in samples:
        expected[min(max(math.floor((x - low) * bins / (high - low)), 0), bins - 1)] += 1

    np.save(tmp_path / "in.npy", np.array(samples, dtype=np.int64))
    limits = [f"bins={bins}", f"min={float(low)!r}", f"max={float(high)!r}", "precision=input"]
    seam("run", "histogram", "--impl", "opencl", *limits, tmp_path / "in.npy", "--out", tmp_path)
    assert np.load(tmp_path / "out0.npy").tolist() == expected
