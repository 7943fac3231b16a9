"""Choosing what to check, and being told in one line what was wrong with the choice."""

import contextlib
import os
import pty
import re
import subprocess

import pytest

from checking import SMALL_PLAN, SUBJECT, VECTOR, assert_one_line, cases, check, verdicts
from harness import BUILD, SEAM, records, seam


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--impl", "./absent.so"], ["absent.so", "No such file"]),
        (["--impl", __file__ + ".c"], ["cannot read"]),
        (["--impl", BUILD / "CMakeCache.txt"], ["not a plug-in"]),
        (["--impl", BUILD / "lib" / "libseam-reference.so"], ["seam_plugin_entry"]),
        (["--impl", "openmq"], ["unknown implementation 'openmq'"]),
        (["--impl", "reference:threads=2"], ["takes no options"]),
        (["--impl", "reference:threads"], ["name=value"]),
        (["--op", "scna"], ["unknown operation 'scna'", "scan"]),
        (["--suite", "fast"], ["unknown suite"]),
        (["--match", "f33"], ["'f33'"]),
        (["--match", "colour=red"], ["'colour'"]),
        (["--case", "scan/i32/9/combine=count"], ["unknown combine 'count'"]),
        (["--case", "scan/i32/9/axis=1"], ["axis"]),
        (["--case", "scan/i32/9/mark=nan"], ["mark is for floats"]),
        (["--case", "scan/i32/99999999999"], ["limit of 16 GiB"]),
        (["--case", "scan/i32/9", "--suite", "standard"], ["--case", "leave out --suite"]),
        (["--seed", "random", "--case", "scan/i32/9"], ["--case", "leave out --seed"]),
        (["--vectors", VECTOR, "--duration", "1"], ["--vectors", "leave out --duration"]),
        (["--shard", "0/4"], ["from 1 to 4"]),
        (["--shard", "1/4", "--seed", "random"], ["same --seed"]),
        (["--timeout", "0"], ["positive"]),
        (["--resume"], ["--out"]),
        (["--match", "type!=f23"], ["'f23'"]),
        (["--out", "/absent/z", "--write-expect", "/absent/./z"], ["one file"]),
        (["--write-expect", "/absent/known.txt"], ["--write-expect", "cannot write"]),
        (["--tap", "--out", "/dev/stdout"], ["share standard output"]),
        (["--vectors", BUILD / "bin"], ["no vectors"]),
        (["--checker", "valgrind"], ["unknown checker"]),
        (["--impl", SUBJECT, "--checker", "tsan"], ["tsan"]),
        (["--impl", "reference", "--out", "/absent/out.jsonl"], ["cannot write"]),
        (["--frobnicate"], ["--frobnicate"]),
        (["stray"], ["unexpected argument"]),
    ],
)
def test_a_mistake_gets_one_line_and_exit_2(args, words):
    assert_one_line(seam("check", *args, expect=2), *words)


@pytest.mark.parametrize(
    "args",
    [
        ["--match", "f32"],
        ["ops", "--suite", "quick"],
        ["devices", "--op", "scan"],
        ["cases", "--impl", "reference"],
    ],
)
def test_list_refuses_an_option_that_would_do_nothing(args):
    assert_one_line(seam("list", *args, expect=2), args[-2], "for `seam list")


def test_a_newer_abi_is_refused_and_earlier_results_survive(tmp_path):
    (tmp_path / "out.jsonl").write_text("precious")
    assert_one_line(check(tmp_path, expect=2, abi=2), "ABI 2", "upgrade")
    assert (tmp_path / "out.jsonl").read_text() == "precious"


def test_nothing_checked_is_never_a_pass(tmp_path):
    assert_one_line(check(tmp_path, expect=2, declines="all"), "no case ran")
    check(tmp_path, "--impl", "reference", expect=2, declines="all")
    check(tmp_path, "--match", "n>99", expect=2)
    check(tmp_path, expect=1, slot="run", does="lack_memory")
    assert_one_line(check(tmp_path, expect=2, slot="open", does="lack_device"), "as")


def test_out_never_lands_on_an_input(tmp_path):
    known = tmp_path / "out.jsonl"
    known.write_text("require select i32\n")
    assert_one_line(check(tmp_path, "--expect", known, expect=2), "destroy")
    assert known.read_text() == "require select i32\n"


def test_results_on_standard_output_are_all_that_is_there(tmp_path):
    command = [SEAM, "check", "--impl", "reference", *SMALL_PLAN, "--out", "/dev/stdout"]
    with (tmp_path / "out.jsonl").open("w") as file:
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True, check=True)
    assert records(tmp_path / "out.jsonl")[0]["record"] == "header"
    assert "PASSED" in done.stderr


@pytest.mark.parametrize(("closed", "status"), [("<&-", 0), ("<&- 2>&-", 0), ("<&- >&- 2>&-", 2)])
def test_closed_standard_streams_harm_no_verdict(closed, status, tmp_path):
    command = [SEAM, "check", "--impl", "reference", *SMALL_PLAN, "--out", tmp_path / "out.jsonl"]
    assert subprocess.call(["sh", "-c", f'exec "$@" {closed}', "sh", *command]) == status
    assert records(tmp_path / "out.jsonl", "end")[0]["exit"] == 0


@pytest.mark.parametrize("command", ["list", "check", "run", "bench", "report", "compare", "new"])
def test_help_has_an_example(command):
    text = seam(command, "--help").stdout
    examples = text.split("Example")[1].splitlines()[1:]
    assert examples and all(line.startswith(f"  seam {command} ") for line in examples)
    assert seam(command, "-h").stdout == seam("help", command).stdout == text
    assert command in seam("--help").stdout


def test_match_takes_whole_words_and_all_must_hold():
    plan = ["list", "cases", "--suite", "quick", "--op", "reduce"]
    ids = seam(*plan, "--match", "F16", "--match", "combine=min|max,n>=129").stdout.split()
    assert ids and all(each.startswith("reduce/f16/") and "combine=m" in each for each in ids)
    assert all("129" in each.split("/")[2] for each in seam(*plan, "--match", "129").stdout.split())


def test_the_listed_cases_are_those_that_run(tmp_path):
    check(tmp_path, expect=0)
    listed = seam("list", "cases", *SMALL_PLAN).stdout.split()
    assert sorted(listed) == sorted(case["case"] for case in cases(tmp_path))


@pytest.mark.parametrize("way", [["--jobs", "3"], ["--in-process"]])
def test_no_verdict_depends_on_how_it_is_run(way, tmp_path):
    fault = {"slot": "run", "does": "wrong", "at": 17}
    check(tmp_path, "--jobs", "1", "--no-diagnosis", **fault)
    alone = verdicts(tmp_path / "out.jsonl")
    check(tmp_path, *way, "--no-diagnosis", **fault)
    assert verdicts(tmp_path / "out.jsonl") == alone


def test_device_all_checks_each_device(tmp_path):
    out = tmp_path / "out.jsonl"
    seam("check", "--impl", f"{SUBJECT}:device=all", *SMALL_PLAN, "--out", out)
    labels = {case["impl"] for case in records(out, "case")}
    assert labels == {"subject:device=0", "subject:device=1"}


def test_deep_draws_a_fresh_seed_that_replays(tmp_path):
    def deep(*args):
        check(
            tmp_path, *args, plan=["--suite", "deep", "--duration", "0.3", "--jobs", "1"], expect=0
        )
        return records(tmp_path / "out.jsonl", "header")[0]["plan"]["seed"], cases(tmp_path)[0]

    seed, first = deep()
    assert deep()[0] != seed
    assert deep("--seed", seed) == (seed, first)


def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not():
    ours, theirs = pty.openpty()
    command = [SEAM, "check", "--impl", "reference", *SMALL_PLAN]
    subprocess.run(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True)
    assert b"cases, 0 failed" in os.read(ours, 4096)
    assert seam(*command[1:]).stderr == ""


SLOW_TO_PLAN = """
import time

asked = set()

def supports(call):
    if call.op not in asked:
        asked.add(call.op)
        time.sleep(0.5)
    return call.op in ("reduce", "sort") and "nothing"

def reduce(values): ...
def sort(keys): ...
"""


def test_progress_never_falls(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_TO_PLAN)
    ours, theirs = pty.openpty()
    plan = ["--suite", "quick", "--op", "reduce", "--op", "sort", "--jobs", "1"]
    command = [SEAM, "check", "--impl", tmp_path / "slow.py", *plan]
    drawn = b""
    with subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        with contextlib.suppress(OSError):  # which is how a terminal ends
            while more := os.read(ours, 4096):
                drawn += more
    shares = [int(share) for share in re.findall(rb"(\d+)%", drawn)]
    assert len(shares) > 2
    assert shares == sorted(shares)


def test_listed_cases_can_be_narrowed():
    listed = ["--case", "scan/i32/4", "--case", "sort/i32/4", "--op", "scan"]
    assert "PASSED: 1 passed" in seam("check", "--impl", "reference", *listed).stdout


def test_a_plugin_with_a_least_size_still_gets_every_length(tmp_path):
    check(tmp_path, plan=["--suite", "quick", "--op", "select"], expect=0, declines="short")
    assert {case["shape"][0] for case in cases(tmp_path, "pass")} >= set(range(16, 271))


def test_a_hash_of_one_tensor_at_a_time_is_held_to_the_law(tmp_path):
    plan = ["--suite", "quick", "--op", "hash", "--no-diagnosis"]
    check(tmp_path, plan=plan, expect=0, declines="pairs")
    done = check(tmp_path, plan=plan, declines="pairs", slot="run", does="constant")
    assert "stays the same" in done.stdout
