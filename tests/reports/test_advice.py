"""What a report answers to "which should we use?", and when it declines to."""

import pytest

from harness import seam
from reports import samples
from reports.samples import timing


@pytest.fixture
def markdown(tmp_path):
    def make(timings, *more, **context):
        bench = samples.write_bench(tmp_path / "b", timings, **context)
        seam("report", bench, *more, "--out", tmp_path / "report.md")
        return (tmp_path / "report.md").read_text(encoding="utf-8")

    return make


def race(speeds, **options):
    """`speeds` gives each label its GB/s on the workloads w, x, y and z; 0 if it is not timed."""
    return [
        timing(workload, label, 1024, rate, 0, **options)
        for label, rates in speeds.items()
        for workload, rate in zip("wxyz", rates, strict=False)
        if rate
    ]


def answer(text):
    return text.split("**")[1]


@pytest.mark.parametrize(
    ("speeds", "words"),
    [
        ({"a": [1], "b": [11]}, "Use b: a is 11 times slower on w at 2^10."),
        (
            {"a": [4, 9], "b": [2, 2]},
            "Use a: b is 2 to 4.5 times slower in each of the 2 workloads that both ran.",
        ),
        (
            {"a": [4, 2], "b": [2, 2]},
            "Use a: b is 2 times slower in 1 of the 2 workloads that both ran.",
        ),
        (
            {"a": [4, 0], "b": [2, 2]},
            "Use a for what it supports: b is 2 times slower on w at 2^10.",
        ),
        ({"a": [4, 1], "b": [1, 4]}, "Choose by workload: a is fastest in w, and b in x."),
        (
            {"a": [1, 1, 1, 9], "b": [2, 2, 2, 2]},
            "Choose by workload: b is fastest in 3 of the 4, and a in z.",
        ),
        ({"a": [1], "b": [4], "c": [4.1]}, "Use b or c: they are level."),
        ({"a": [1, 0], "b": [0, 1]}, "There is no winner: no two ran the same benchmark."),
    ],
)
def test_the_answer(markdown, speeds, words):
    assert answer(markdown(race(speeds))) == words


def test_one_contestant_needs_no_advice(markdown):
    assert "Use " not in markdown([*race({"a": [1]}), timing("copy", "memcpy", 1024, 9)])


def test_what_is_wrong_is_never_recommended(markdown, tmp_path):
    timings = race({"fast": [9], "slow": [1]})
    wrong = samples.untimed("w", "fast", 7, "wrong: at 7")
    assert answer(markdown([*timings, wrong])) == "Use slow: fast went wrong in a benchmark."
    run = samples.write_run(tmp_path / "r", [samples.case(1, "fail", "fast")], impls=["fast"])
    assert answer(markdown(timings, run)) == "Use slow: fast fails the conformance check."


def test_another_size_may_turn_it_round(markdown):
    small = [timing("w", "a", 8, 1, 0), timing("w", "b", 8, 3, 0)]
    text = markdown(race({"a": [2], "b": [1]}) + small)
    assert "- At other sizes b can be ahead of a: it is 3 times faster on w at 8." in text


def test_one_that_declines_large_sizes_does_not_choose_the_size(markdown):
    small = [timing("w", label, 8, 1, 0) for label in "abc"]
    text = markdown(race({"a": [2], "b": [1]}) + small)
    assert answer(text) == "Use a: b is 2 times slower on w at 2^10."
    assert "Left out: c ran none of the sizes that are compared." in text


def test_one_repetition_proves_nothing(markdown):
    text = markdown(race({"a": [1], "b": [11]}, repetitions=1))
    assert answer(text) == "There is no winner: the repetitions are too few or too noisy."
    assert "| perhaps 11 times slower |" in text


def test_noise_makes_no_winner_and_no_cliff(markdown):
    def timings(**options):
        return [*race({"a": [1, 1], "b": [11, 11]}), timing("w", "b", 1025, 0.1, **options)]

    assert "Cliffs" in markdown(timings())
    in_places = markdown(timings(noisy=1), seam_noisy="no")
    assert "noisy in places: 1 of 5 benchmarks" in in_places
    assert "Use b" in in_places and "Cliffs" not in in_places
    whole = markdown(timings(), seam_noisy="yes")
    assert answer(whole) == "There is no winner: the run is noisy."
    assert "Cliffs" not in whole and "times" not in whole


def test_a_released_file_with_disturbed_repetitions_shows_no_cliff(markdown):
    disturbed = timing("w", "a", 1025, 0.01, repetitions=7) + timing(
        "w", "a", 1025, 8, repetitions=2
    )
    text = markdown([timing("w", "a", 1024, 8, repetitions=99), disturbed])
    assert "is noisy" in text and "Cliffs" not in text


def test_work_that_grows_faster_than_its_extent_is_no_cliff(markdown):
    copies = [timing("copy", "memcpy", n, 9) for n in (64, 512)]
    cubic = [timing("mm:@", "a", n, 1e4 / n**2, 0, flops_per_second=1e9) for n in (64, 512)]
    assert "Cliffs" not in markdown(copies + cubic)


@pytest.mark.parametrize("copy", ["roof", "named"])
def test_the_roof_is_no_contestant(markdown, copy):
    copies = [timing("copy", label, 1024, rate) for label, rate in [("a-driver", 99), ("a", 9)]]
    text = markdown(race({"a": [1]}) + copies, seam_copy=copy)
    assert "a-driver" not in text
    assert ("| copy | 2^10 | a |" in text) == (copy == "named")
