"""The bugs planted in the opencl back end are caught, and are no wider than the real ones."""

import re
import shlex
import shutil

import pytest

from harness import BUILD, ROOT, records, require_impl, seam

# Enough launch numbers to meet every variant.
LAUNCHES = range(8)

# One worker builds each program once, which on a busy machine must not count as a hang.
PATIENTLY = ["--jobs", "1", "--timeout", "300"]


def planted(bug):
    require_impl("opencl")
    return BUILD / "faults" / f"{bug}-opencl.so"


def statuses(bug, cases, tmp_path):
    results = tmp_path / "statuses.jsonl"
    results.unlink(missing_ok=True)
    arguments = ["--impl", planted(bug), *PATIENTLY, "--no-diagnosis", "--out", results]
    ids = [f"--case={case},launch={launch}" for case in cases for launch in LAUNCHES]
    seam("check", *arguments, *ids, expect=None)
    return {case["status"] for case in records(results, "case")}


@pytest.mark.parametrize(("bug", "op"), [("count", "reduce_by_key"), ("gradient", "gradient")])
def test_caught_by_the_quick_suite_and_replayed(bug, op, tmp_path):
    results = tmp_path / "results.jsonl"
    arguments = ["--impl", planted(bug), "--suite", "quick", "--op", op, "--out", results]
    done = seam("check", *arguments, "--fail-fast", *PATIENTLY, expect=1, cwd=tmp_path)
    cause = records(results, "cause")[0]
    assert cause["replay"] in done.stdout
    seam(*shlex.split(cause["replay"])[1:], expect=1, cwd=tmp_path)
    seam("check", "--impl", "opencl", "--case", cause["case"], cwd=tmp_path)


def test_the_count_is_wrong_from_129_under_every_variant(tmp_path):
    def counts(*lengths):
        ids = [f"reduce_by_key/i32+i32/{n}/combine=count/fill=ones,keys=one" for n in lengths]
        return statuses("count", ids, tmp_path)

    assert counts(1, 64, 127, 128) == {"pass"}
    assert counts(129, 130, 1000) == {"fail"}


def test_the_gradient_is_wrong_just_past_a_tile(tmp_path):
    def images(*shapes):
        return statuses("gradient", [f"gradient/f32/{s}/fill=rounded" for s in shapes], tmp_path)

    assert images("8x32", "10x34", "16x64", "7x31", "1x1") == {"pass"}
    assert images("2x33", "2x65", "9x2", "17x2") == {"fail"}


def test_oclgrind_finds_the_missing_barrier_and_its_line(tmp_path):
    if shutil.which("oclgrind") is None:
        pytest.skip("oclgrind is not installed")
    arguments = ["--checker", "oclgrind", "--no-diagnosis", "--case", "scan/i32/300/fill=small"]
    done = seam("check", "--impl", planted("barrier"), *arguments, expect=1, cwd=tmp_path)
    assert "data race" in done.stdout
    places = re.findall(r"line (\d+) .*of (impl_opencl/\S+\.cl)", done.stdout)
    assert places
    for line, file in places:
        assert "*spine(" in (ROOT / file).read_text().splitlines()[int(line) - 1]
    seam("check", "--impl", "opencl", *arguments, cwd=tmp_path)
