"""What a pass rests on and says, alike in the terminal, TAP, the reports and `compare`."""

import json
import resource
from xml.etree import ElementTree

import pytest

from checking import SUBJECT, VECTOR, build_scan, cases, check, check_file, end_record, statuses
from harness import records, seam

LARGE = ["--case", "scan/i32/1000000"]
WIDENING = """
import os, numpy as np
def supports(c):
    p = c.params
    is_plain = p["combine"] == "sum" and not (p["exclusive"] or p["has_init"])
    return is_plain and c.inputs[0].type == c.outputs[0].type in {}
def scan(values, *, axis, out): np.cumsum(values, axis, dtype=out.dtype, out=out)
"""


def report(folder, *files, expect, ending="md"):
    out = folder / f"report.{ending}"
    seam(
        "report",
        *(files or ["out.jsonl"]),
        "--out",
        out,
        "--exit-status",
        expect=expect,
        cwd=folder,
    )
    return out.read_text()


def test_a_pass_says_what_it_covered(tmp_path):
    plan = [f"--case=scan/i32/{n}" for n in (3, 70)]
    impl, words = build_scan(tmp_path), "i32; rank 1; elements 3 to 70"
    done = check_file(tmp_path, impl, plan=plan)
    assert words in done.stdout and "THINLY" not in done.stdout
    assert words in check_file(tmp_path, impl, "--tap", plan=plan).stdout
    for ending in ("md", "xml", "html"):
        assert words in report(tmp_path, expect=0, ending=ending)
    (covered,) = end_record(tmp_path)["coverage"]
    assert (covered["types"], covered["extents"]) == (["i32"], {"elements": [3, 70]})


@pytest.mark.parametrize("mistake", ["takes_empty", "takes_tiny"])
def test_a_thin_pass_warns_everywhere(mistake, tmp_path):
    impl = build_scan(tmp_path, mistake)
    assert "# WARNING: the pass of mine scan" in check_file(tmp_path, impl, "--tap").stdout
    *_, warning, verdict = check_file(tmp_path, impl).stdout.splitlines()
    assert warning.startswith("WARNING: the pass of mine scan proves little")
    assert verdict.startswith("PASSED: ") and "THINLY" in verdict
    assert end_record(tmp_path)["thin"]
    assert "Passed, but thinly" in report(tmp_path, expect=0)
    assert "proves little" in report(tmp_path, expect=0, ending="xml")


@pytest.mark.parametrize("match", [[], ["--match", "n=129"], ["--match", "n<5"]])
def test_a_full_pass_or_the_users_own_match_does_not_warn(match, tmp_path):
    assert "warning" not in check_file(tmp_path, build_scan(tmp_path), *match).stdout.lower()


def test_empty_or_skipped_cases_meet_no_requirement(tmp_path):
    rules = ["--expect", "known.txt"]
    (tmp_path / "known.txt").write_text("require scan i32 n!=3\n")
    done = check_file(tmp_path, build_scan(tmp_path, "takes_empty"), *rules, expect=1)
    assert "only empty cases ran" in done.stdout
    plan = ["--case", "scan/i32/3", *LARGE]
    done = check_file(tmp_path, build_scan(tmp_path, "lacks_memory"), *rules, plan=plan, expect=1)
    assert "were skipped" in done.stdout
    assert "Failed: 1 problem" in report(tmp_path, expect=1)


def test_shards_meet_a_requirement_together(tmp_path):
    (tmp_path / "known.txt").write_text("require scan i32\n")
    plan = ["--expect", "known.txt", "--case", "scan/i32/3", "--case", "scan/i32/3x3"]
    for shard, status in ((1, 0), (2, 2)):
        options = {"plan": plan, "out": f"{shard}.jsonl", "expect": status}
        check_file(tmp_path, build_scan(tmp_path), "--shard", f"{shard}/2", **options)
    assert "Passed: 1 case" in report(tmp_path, "1.jsonl", "2.jsonl", expect=0)
    assert "Incomplete" in report(tmp_path, "1.jsonl", expect=2)


def test_an_accepted_operation_with_no_case_run_is_not_checked(tmp_path):
    plan = ["--case", "select/i32+u8/1000000", "--case", "scan/i32/3"]
    told = {"slot": "run", "does": "lack_memory", "at": 1000000}
    assert (
        "Bail out! no case ran of select"
        in check(tmp_path, "--tap", plan=plan, expect=2, **told).stdout
    )
    assert "no case ran of select" in check(tmp_path, plan=plan, expect=2, **told).stderr
    assert ElementTree.fromstring(report(tmp_path, expect=2, ending="xml")).get("errors") == "1"
    seam("compare", "out.jsonl", "out.jsonl", expect=1, cwd=tmp_path)

    # The same cases, under the end record that the first release wrote for them.
    older = [*records(tmp_path / "out.jsonl")[:-1], {"record": "end", "exit": 0, "problems": []}]
    (tmp_path / "out.jsonl").write_text("".join(json.dumps(each) + "\n" for each in older))
    assert "Incomplete" in report(tmp_path, expect=2)


def test_a_large_case_may_lack_memory_with_a_warning(tmp_path):
    done = check_file(
        tmp_path, build_scan(tmp_path, "lacks_memory"), plan=[*LARGE, "--case=scan/i32/3"]
    )
    assert "warning: mine scan: 1 case was skipped (out of memory in run)" in done.stdout


def test_it_runs_under_an_address_space_limit_and_names_it(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    impl = build_scan(tmp_path, "two_sizes")
    done = check_file(tmp_path, impl, "--no-diagnosis", expect=1, preexec_fn=limit)
    assert "address-space limit (ulimit -v) of 1024 MiB" in done.stdout
    assert statuses(tmp_path)["skipped"] == 0


@pytest.mark.parametrize(
    ("mistake", "words"),
    [("misspelt_name", "the parameter 'exclusiv'"), ("misspelt_word", "combine is 'add'")],
)
def test_a_misspelt_lookup_draws_one_warning(mistake, words, tmp_path):
    done = check_file(tmp_path, build_scan(tmp_path, mistake))
    assert done.stdout.count("warning:") == 1 and words in done.stdout
    assert "asks" in report(tmp_path, expect=0)


@pytest.mark.parametrize(
    ("mistake", "worse"), [("two_sizes", "from_129"), ("odd_data", "any_data")]
)
def test_a_written_rule_takes_in_no_case_that_passed(mistake, worse, tmp_path):
    check_file(tmp_path, build_scan(tmp_path, mistake), "--write-expect", "known.txt", expect=1)
    failed = {case["case"] for case in cases(tmp_path, "fail")}
    check_file(tmp_path, "./mine.so", "--expect", "known.txt")
    check_file(tmp_path, build_scan(tmp_path, worse), "--expect", "known.txt", expect=1)
    assert {case["case"] for case in cases(tmp_path) if "expected" in case} == failed


def test_a_written_rule_for_a_vector_holds(tmp_path):
    told = {"slot": "run", "does": "refuse", "plan": ["--vectors", VECTOR]}
    check(tmp_path, "--write-expect", "known.txt", **told)
    check(tmp_path, "--expect", "known.txt", expect=0, **told)


def test_more_support_is_no_regression_and_less_is(tmp_path):
    for name, types in (("narrow", ["i32"]), ("wide", ["i32", "i64"])):
        (tmp_path / "mine.py").write_text(WIDENING.format(types))
        check_file(tmp_path, "mine.py", out=name)
    assert "No regression" in seam("compare", "narrow", "wide", cwd=tmp_path).stdout
    assert "(i64)" in seam("compare", "wide", "narrow", cwd=tmp_path, expect=1).stdout


def test_a_device_that_admits_one_process_gets_every_case(tmp_path):
    check_file(tmp_path, build_scan(tmp_path))
    every = statuses(tmp_path)
    done = check_file(tmp_path, build_scan(tmp_path, "is_exclusive"), "--jobs", "3")
    assert statuses(tmp_path) == every
    assert "fewer workers" in done.stdout


def test_controls_and_marks_of_direction_reach_no_output(tmp_path):
    told = {"name": "a\x9b31m\u202eb\u2066c\u2028d", "slot": "run", "does": "refuse", "at": 17}
    texts = [check(tmp_path, *tap, **told).stdout for tap in ([], ["--tap"])]
    texts += [report(tmp_path, expect=1, ending=ending) for ending in ("md", "xml")]
    for text in texts:
        assert "a 31m b c d" in text


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("WARNING: Race reported between Write access at k+0x50 in scan.cu:12", 1),
        ("ERROR: Potential WAW hazard detected at __shared__ 0x0", 1),
        ("Potential invalid __shared__ read of size 4 bytes", 1),
        ("Malloc/Free error encountered : Double free", 1),
        ("Internal Sanitizer Error: The Sanitizer encountered an error", 1),
        ("ERROR SUMMARY: 2 errors", 1),
        ("ERROR SUMMARY: 0 errors", 0),
        ("RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)", 0),
    ],
)
@pytest.mark.parametrize("script", ['say; exec "$@"', '"$@"; say'])
def test_any_report_of_compute_sanitizer_fails(script, line, status, tmp_path, monkeypatch):
    """A stand-in prints the line after much chatter, at the start or once the worker has ended."""
    tool = tmp_path / "compute-sanitizer"
    say = f"yes chatter | head -n 30000; echo '========= {line}'; echo ' at k in scan.cu:7'"
    say = say if status else f"echo '========= {line}'"
    tool.write_text(
        f"#!/bin/sh\nshift 2\necho '========= COMPUTE-SANITIZER'\nsay() {{ {say}; }}\n{script}\n"
    )
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    done = seam("check", "--impl", SUBJECT, "--checker=racecheck", "--case=scan/i32/3", expect=None)
    assert (done.returncode != 0) == bool(status)
    assert ("scan.cu:7" in done.stdout + done.stderr) == bool(status)
