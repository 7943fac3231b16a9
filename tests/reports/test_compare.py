"""seam compare."""

import json

import pytest

from harness import seam
from reports.samples import (
    MARKUP,
    case,
    end,
    header,
    left_out,
    sweep,
    timing,
    untimed,
    write_bench,
    write_records,
    write_run,
)


@pytest.fixture
def runs(tmp_path):
    def compare(old, new, expect, **options):
        files = write_run(tmp_path / "old", old), write_run(tmp_path / "new", new, **options)
        return seam("compare", *files, expect=expect)

    return compare


@pytest.fixture
def benches(tmp_path):
    def compare(old, new, *args, expect, **context):
        files = write_bench(tmp_path / "old", old), write_bench(tmp_path / "new", new, **context)
        return seam("compare", *files, *args, expect=expect)

    return compare


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ("pass", "pass", 0, "No regression in 2 cases"),
        ("pass", "fail", 1, "Newly fails: 1 case"),
        ("pass", "timeout", 1, "Newly fails"),
        ("unsupported", "crash", 1, "Newly fails"),
        (None, "fail", 1, "Newly fails"),
        ("pass", "unsupported", 1, "now unsupported or skipped"),
        ("pass", "skipped", 1, "now unsupported or skipped"),
        ("pass", None, 1, "went missing"),
        ("fail", "pass", 0, "Newly passes"),
        ("fail", "crash", 0, "Still fails"),
        ("fail", None, 0, "Failed, and now is missing"),
        (None, "pass", 0, "Did not run before, and passes"),
        ("unsupported", None, 0, "No regression"),
    ],
)
def test_each_change_of_status(runs, old, new, status, words):
    before, after = ([case(1)] + ([case(2, each)] if each else []) for each in (old, new))
    done = runs(before, after, status)
    assert words in done.stdout
    assert not done.stderr


def test_expecting_a_failure_does_not_hide_that_it_passed(runs):
    runs([case(1), case(2)], [case(1), case(2, "fail", expected="known")], 1)
    runs([case(1)], [case(1), case(2, "fail", expected="known")], 0)


def test_thousands_print_as_a_few_lines(runs):
    old = sweep(range(3000)) + sweep(range(2000), op="sort")
    new = sweep(reversed(range(3000)), lambda n: n > 128, message="red \x1b[31m\nline")
    assert runs(old, new, 1).stdout.splitlines() == [
        "Newly fails: 2,871 cases",
        "  scan on mine: 2,871 cases (i32), the smallest scan/i32/129/combine=sum,axis=0",
        "    fail: red \ufffd[31m line",
        "    seam check --impl ./mine.so --case scan/i32/129/combine=sum,axis=0",
        "Passed, but went missing: 2,000 cases",
        "  sort on mine: 2,000 cases (i32), the smallest sort/i32/0/combine=sum,axis=0",
        "Regression in 4,871 cases.",
    ]


@pytest.mark.parametrize(
    ("ending", "words"),
    [([], "unfinished"), ([end(stopped=True)], "stopped"), ([end(problems=["no f16"])], "no f16")],
)
def test_a_new_run_that_is_not_whole_is_not_all_well(tmp_path, ending, words):
    whole = write_run(tmp_path / "whole", [case(1)])
    other = write_records(tmp_path / "other", [header(), case(1), *ending])
    assert words in seam("compare", whole, other, expect=1).stdout
    seam("compare", other, whole)


def test_two_runs_of_nothing_are_not_all_well(runs):
    assert "No case ran" in runs([case(1, "skipped")], [case(1, "skipped")], 1).stdout


def test_other_machines_get_a_warning(runs, benches):
    assert "device of mine was 'Test CPU'" in runs([case(1)], [case(1)], 0, device="GPU").stderr
    same = [timing("w", "a", 8, 1)]
    assert "machines differ: cpu" in benches(same, same, expect=0, seam_cpu="Other").stderr


@pytest.mark.parametrize(
    ("slowdown", "options", "args", "status", "words"),
    [
        (1.3, {}, [], 1, "Slower: 1"),
        (1.3, {}, ["--threshold", "50"], 0, "Same: 1"),
        (1.07, {}, [], 0, "Same: 1"),
        (1.07, {}, ["--threshold", "2%"], 1, "Slower: 1"),
        (0.7, {}, [], 0, "Faster: 1"),
        (1.0, {"noise": 0.5}, [], 0, "Too noisy to say: 1"),
        (1.0, {"repetitions": 1}, [], 0, "Too noisy to say: 1"),
        (1.3, {"repetitions": 1}, [], 2, "Looks slower, but cannot be settled: 1"),
        (10, {"repetitions": 2}, [], 2, "Looks slower, but cannot be settled: 1"),
        (10, {"noisy": 1}, [], 2, "Looks slower, but cannot be settled: 1"),
        (0.1, {"noisy": 1}, [], 0, "Too noisy to say: 1"),
    ],
)
def test_each_change_of_speed(benches, slowdown, options, args, status, words):
    old, new = (
        timing("w", "a", 8, 1, **options),
        timing("w", "a", 8, 1 / slowdown, seed=1, **options),
    )
    assert benches([old], [new], *args, expect=status).stdout.startswith(words)


def test_many_noisy_benchmarks_raise_no_alarm_and_hide_no_slowdown(benches):
    old, new = ([timing("w", "a", n, 1, 0.3, seed=seed) for n in range(1, 400)] for seed in (1, 2))
    assert "the median is past it in" in benches(old, new, "--threshold", "0", expect=0).stdout
    old.append(timing("x", "a", 8, 1.3, 0.03))
    new.append(timing("x", "a", 8, 1, 0.03, seed=1))
    assert benches(old, new, expect=1).stdout.startswith("Slower: 1 benchmark\n  x/a/8 ")


def test_wrong_and_missing_benchmarks(benches):
    kept, other = timing("w", "a", 8, 1), timing("x", "a", 8, 1)
    wrong = untimed("x", "a", 8, "wrong: 3 of 8")
    assert "x/a/8  wrong: 3 of 8" in benches([kept, other], [kept, wrong], expect=1).stdout
    assert "No longer wrong" in benches([kept, wrong], [kept, other], expect=0).stdout
    assert "Went missing: 1" in benches([kept, other], [kept], expect=1).stdout
    assert "at this size only" in benches([kept, timing("w", "a", 9, 1)], [kept], expect=0).stdout
    assert "in common" in benches([kept], [other], expect=2).stderr


def test_what_is_now_declined_is_a_regression(benches):
    small, large = timing("w", "a", 8, 1), timing("w", "a", 9, 1)
    declined = left_out({"w/a/9": "unsupported: too long", "w/a/10": "unsupported: never ran"})
    assert benches([small, large], [small], expect=1, **declined).stdout.startswith(
        "Now declined: 1 benchmark\n  w/a/9  unsupported: too long\n"
    )
    assert "Now declined" in benches([large], [small], expect=1, **declined).stdout
    skipped = left_out({"w/a/9": "skipped: no memory"})
    assert (
        "w/a/9  skipped: no memory" in benches([small, large], [small], expect=0, **skipped).stdout
    )


@pytest.mark.parametrize(("digest", "warns"), [("a" * 40, False), ("b" * 40, True)])
def test_another_definition_gets_a_warning(tmp_path, digest, warns):
    signature = {"name": "twice", "signature": "x: f32[N] -> y: f32[N]", "file": "ops.py"}
    results, times = [], []
    for i, sha1 in enumerate(("a" * 40, digest)):
        defined = [signature | {"sha1": sha1}]
        lines = [header() | {"definitions": defined}, case(1), end()]
        results.append(write_records(tmp_path / f"r{i}", lines))
        context = {"seam_definitions": json.dumps(defined)}
        times.append(write_bench(tmp_path / f"b{i}", [timing("w", "a", 8, 1)], **context))
    for files in (results, times):
        assert ("the definitions of twice differ" in seam("compare", *files).stderr) == warns


def test_markdown(tmp_path, benches):
    out = tmp_path / "changes.md"
    old = [timing("w", "a", 8, 2, 0), timing("x", "a", 8, 1)]
    new = [timing("w", "a", 8, 1, 0), untimed("x", "a", 8, f"wrong: {MARKUP}")]
    benches(old, new, "--out", out, expect=1, seam_cpu="Other")
    text = out.read_text()
    assert text.startswith("## seam: Regression in 2 benchmarks, at a threshold of 10%.\n")
    assert "**Warning:** the machines differ: cpu" in text
    assert "| w | a | 8 | 32.0 ns | 64.0 ns | +100% | 0%, 0% |" in text
    assert "| x | a | 8 | wrong: &lt;/script&gt;" in text

    passing = write_run(tmp_path / "passing", [case(1)])
    failing = write_run(tmp_path / "failing", [case(1, "fail", message=MARKUP)])
    seam("compare", passing, failing, "--out", out, expect=1)
    assert "**Newly fails: 1 case**\n\n- scan on mine: 1 case" in out.read_text()
    assert "<" not in out.read_text()

    out.write_text("# My notes")
    assert "overwrite" in seam("compare", passing, passing, "--out", out, expect=2).stderr
    assert out.read_text() == "# My notes"


def test_interrupted_and_cold_benchmarks(benches):
    same = [timing("w", "a", 8, 1)]
    assert "unfinished" in benches(same, same, expect=1, seam_finished="no").stdout
    assert "cache" in benches(same, same, expect=0, seam_cache="cold").stderr


def test_a_slower_memcpy_is_the_machine(benches):
    old, new = ([timing("w", "a", 8, 1), timing("copy", "memcpy", 8, rate)] for rate in (2, 1))
    assert "machine's own speed changed" in benches(old, new, expect=0).stderr


def test_bad_commands(tmp_path):
    run, bench = write_run(tmp_path / "r", [case(1)]), write_bench(tmp_path / "b", [])
    for args, words in [
        ([run], "name two files"),
        ([run, run, "--out", tmp_path / "x.html"], "must end in .md"),
        ([run, run, run], "takes two files"),
        ([bench, run], f"{run} is a results file and {bench} is a benchmark file"),
        *(([run, run, "--threshold", bad], "percentage") for bad in ("-1", "nan", "", "ten")),
    ]:
        (line,) = seam("compare", *args, expect=2).stderr.splitlines()
        assert words in line
