"""The arithmetic of scripts/ratios, on benchmark files whose times are made up."""

import json
import subprocess

from harness import ROOT

BIG = 2**24
MAIN_WORKLOADS = ["reduce.sum.f32", "scan.sum.i32", "softmax.f32"]


def table(tmp_path, section, *results):
    """Each result is a workload, an implementation, a time and a size."""
    results = [("copy", "memcpy", 10, BIG), *results]
    entries = [
        {
            "name": f"{workload}/{impl}/{n}/iterations:1/manual_time_median",
            "aggregate_name": "median",
            "real_time": time,
            "bytes_per_second": 8 * n / time * 1e9,
        }
        for workload, impl, time, n in results
    ]
    context = {f"seam_roof:{impl}": "host" for _, impl, _, _ in results}
    file = tmp_path / "bench.json"
    file.write_text(json.dumps({"context": context, "benchmarks": entries}))
    program = ["jq", "-nr", "-f", ROOT / "scripts" / "ratios.jq", "--slurpfile", section, file]
    return subprocess.check_output([*program, "--args", *MAIN_WORKLOADS], text=True)


def test_general_paths_are_set_against_their_own_main_workload(tmp_path):
    times = {"reduce.sum.f32": 10, "reduce.min.i16": 20, "reduce.max.f32": 16, "reduce.sum.u8": 40}
    text = table(
        tmp_path,
        "general",
        *((name, "openmp", time, BIG) for name, time in times.items()),
        ("reduce.sum.f32", "opencl", 40, BIG),
        ("reduce.min.i16", "opencl", 50, BIG),
    )
    assert "| `reduce.sum.u8` |  | 0.25 | no target |" in text
    assert (
        "`openmp` over its main workload, in bytes a second | 1 of 2 | 0.50 | `reduce.min" in text
    )
    assert (
        "`opencl` over its main workload, in bytes a second | 1 of 1 | 0.80 | `reduce.min" in text
    )


def test_the_fastest_like_for_like_peer_must_be_beaten_unless_at_the_roof(tmp_path):
    times = {
        "reduce.sum.f32": {"openmp": 11, "torch": 11, "numpy": 99},
        "scan.sum.i32": {"openmp": 20, "pstl": 22, "numpy": 99},
        "sort.u32": {"openmp": 20, "numpy": 22},
        "hash.f32": {"openmp": 20, "numpy": 999},
    }
    results = [(name, impl, time, BIG) for name in times for impl, time in times[name].items()]
    text = table(tmp_path, "peers", *results)
    assert "`reduce.sum.f32` | ≥ 1.20 | 1.00 (`torch`) | met: 0.91 of the copy |" in text
    assert "`scan.sum.i32` | ≥ 1.20 | 1.10 (`pstl`) | **missed** |" in text
    assert "`sort.u32` | ≥ 1.00 | 1.10 (`numpy`) | met |" in text
    assert "`hash.f32` |  |  | not measured |" in text


def test_softmax_is_set_against_the_copy_too(tmp_path):
    text = table(tmp_path, "newer", ("softmax.f32", "openmp", 25, BIG))
    assert "`softmax.f32` | ≥ 0.50 | 0.40 | **missed** |" in text


def test_a_cliff_is_found_on_either_side_of_a_size(tmp_path):
    results = [("scan.sum.i32", "openmp", time, n) for time, n in [(5, 100), (4, 200), (8, 400)]]
    results += [("reduce.sum.f32", "openmp", time, n) for time, n in [(1, 100), (6, 200)]]
    text = table(tmp_path, "sizes", *results)
    assert "`scan.sum.i32` | ≤ 2.00 | 2.50 (100 over 200) | **missed** |" in text
    assert "| 0 of 2 | 3.00 (200 over 100) | `reduce.sum.f32` |" in text
