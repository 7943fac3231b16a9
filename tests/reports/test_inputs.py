"""Shards, unfinished runs, and files as people have them."""

import json
import resource
from xml.etree import ElementTree

import pytest

from harness import seam
from reports import samples
from reports.samples import case, cause, end, header, sweep, write_records, write_run


def markdown(*files):
    out = files[0].with_name("report.md")
    seam("report", *files, "--out", out)
    return out.read_text(encoding="utf-8")


def shard(folder, index, count=4, **options):
    cases = sweep(range(index - 1, 200, count), lambda n: n > 128)
    first = min(n for n in range(index - 1, 200, count) if n > 128)
    path = folder / f"{options.get('device', '')}{options.get('fingerprint', '')}{index}.jsonl"
    records = [*cases, cause(cases, ["combine=sum"], f"fails from {first}")]
    return write_run(path, records, shard=index, shards=count, host=f"node{index}", **options)


def test_shards_merge(tmp_path):
    text = markdown(*(shard(tmp_path, index) for index in (3, 1, 4, 2)))
    assert "Failed: 71 cases on mine, from 1 cause" in text
    assert "71 failed, 129 passed" in text
    assert "fails from 129" in text
    assert "missing" not in text


def test_missing_shards_are_named(tmp_path):
    text = markdown(*(shard(tmp_path, index, 8) for index in (1, 3, 7)))
    assert "Shards 2, 4 to 6, 8 of 8 are missing." in text


def test_other_plans_and_other_devices_stay_apart(tmp_path):
    text = markdown(shard(tmp_path, 1, 2), shard(tmp_path, 2, 2, fingerprint="other"))
    assert "Shard 1 of 2 is missing" in text
    assert "Shard 2 of 2 is missing" in text
    order = [(1, "A"), (2, "B"), (2, "A"), (1, "B")]
    text = markdown(*(shard(tmp_path, index, 2, device=device) for index, device in order))
    assert text.count("### Conformance: ") == 2


def test_a_file_given_twice_counts_once(tmp_path):
    run, bench = samples.eventful_run(tmp_path / "r"), samples.eventful_bench(tmp_path / "b")
    (tmp_path / "copy").write_bytes(run.read_bytes())
    assert markdown(run, bench, run, tmp_path / "copy", bench) == markdown(run, bench)


NOT_PASSES = {
    "no end": [header(), case(1)],
    "cases after the end": [header(), case(1), end(), case(2)],
    "header only": [header()],
    "no cases": [header(), end()],
    "none ran": [header(), case(1, "unsupported"), case(2, "skipped"), end()],
    "stopped": [header(), case(1), end(stopped=True)],
    "missing shard": [header(shards=2), case(1), end()],
    "problem": [header(), case(1), end(problems=["f16 is required"])],
    "exit 1": [header(), case(1), end(exit=1)],
    "exit 2": [header(), case(1), end(exit=2)],
}


@pytest.mark.parametrize("name", [*NOT_PASSES, "pass"])
def test_only_a_whole_run_reads_as_a_pass(tmp_path, name):
    path = write_records(tmp_path / "r", NOT_PASSES.get(name, [header(), case(1), end()]))
    good = write_run(tmp_path / "good", [case(5)])
    for extension in ("md", "html", "xml"):
        seam("report", good, path, "--out", tmp_path / f"out.{extension}")
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    passes = [
        (tmp_path / "out.md").read_text().startswith("## seam: Passed"),
        "<title>seam: Passed" in (tmp_path / "out.html").read_text(),
        root.get("failures") == root.get("errors") == "0",
    ]
    assert passes == [name == "pass"] * 3


@pytest.mark.parametrize(("count", "finished"), [(0, "yes"), (1, "no")])
def test_benchmarks_that_are_not_whole_are_incomplete(tmp_path, count, finished):
    timings = [samples.timing("w", "a", 8, 1)] * count
    bench = samples.write_bench(tmp_path / "b", timings, seam_finished=finished)
    assert markdown(write_run(tmp_path / "r", [case(1)]), bench).startswith("## seam: Incomplete")
    seam("report", bench, "--out", tmp_path / "out.xml")
    assert ElementTree.parse(tmp_path / "out.xml").getroot().get("errors") == "1"


def test_failures_that_no_cause_covers_still_show(tmp_path):
    sums = sweep(range(5), lambda n: n > 2)
    others = [case(n, "timeout", params={"combine": "min"}, settings="a b") for n in (9, 4, 6)]
    path = write_records(tmp_path / "r", [header(), *sums, *others, cause(sums, ["combine=sum"])])
    path.write_text(path.read_text() + json.dumps(end())[:20])
    text = markdown(path)
    assert "is unfinished" in text
    assert "scan on mine: 3 failures\n\n- Not diagnosed\n- Pattern: times out" in text
    assert "seam check --impl ./mine.so --case 'scan/i32/4/combine=min/a b'" in text


def test_crlf_blank_lines_and_byte_order_marks(tmp_path):
    files = samples.eventful_run(tmp_path / "résultat 1"), samples.eventful_bench(tmp_path / "b")
    expected = markdown(*files)
    for path in files:
        path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b"\r\n \r\n"))
    assert markdown(*files) == expected


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"\x93NUMPY\x01\x00", "neither a results file nor a benchmark file"),
        (b'{"context": 3}', "neither a results file nor a benchmark file"),
        (lines(header()).decode().encode("utf-16"), "UTF-16"),
        (lines(header() | {"version": 2}), "results format 2, newer"),
        (lines({"context": {"seam_format": "2"}}), "benchmark format 2, newer"),
        (lines(header()) + b"{oops\n" + lines(end()), "line 2"),
        (lines(header(), case(1, "fine"), end()), "line 2"),
        (b'{"context": {}, "benchmarks": [{"name": "a', "cut short"),
        (lines({"context": {}, "benchmarks": [{"name": "BM_x"}]}), "BM_x"),
    ],
    ids=range(10),
)
def test_a_bad_file_gets_one_line_and_loses_nothing(tmp_path, content, words):
    bad, out = tmp_path / "bad.json", tmp_path / "report.html"
    bad.write_bytes(content)
    out.write_text("the last report")
    for args in (["report", bad, "--out", out], ["compare", bad, bad]):
        (line,) = seam(*args, expect=2).stderr.splitlines()
        assert words in line
        assert "bad.json" in line
    assert out.read_text() == "the last report"


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--out", "x.md"], "name a results file"),
        (["run.md"], "--out"),
        (["run.md", "--out", "x.pdf"], ".html, .md or .xml"),
        (["gone", "--out", "x.md"], "cannot read gone"),
        ([".", "--out", "x.md"], "is a folder"),
        (["run.md", "--out", "no/x.md"], "cannot write no/x.md"),
        (["run.md", "--out", "./run.md"], "would overwrite an input"),
        (["run.md", "--out", "link.html"], "would overwrite an input"),
        (["b", "--baseline", "nobody", "--out", "x.md"], "choose from fast, slow, cheat"),
    ],
)
def test_a_bad_command_gets_one_line(tmp_path, args, words):
    before = write_run(tmp_path / "run.md", [case(1)]).read_bytes()
    samples.eventful_bench(tmp_path / "b")
    (tmp_path / "link.html").symlink_to("run.md")
    (line,) = seam("report", *args, cwd=tmp_path, expect=2).stderr.splitlines()
    assert words in line
    assert (tmp_path / "run.md").read_bytes() == before


def test_a_report_is_never_half_written(tmp_path):
    run, out = write_run(tmp_path / "r", [case(1)]), tmp_path / "report.html"
    out.write_text("the last report")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

    seam("report", run, "--out", out, expect=2, preexec_fn=limit_file_size)
    assert out.read_text() == "the last report"
    assert sorted(tmp_path.iterdir()) == [run, out]
