"""Markdown and JUnit XML, and what all formats say of speed."""

import html
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from harness import seam
from reports import samples
from reports.samples import timing


def report(extension, *args):
    out = args[0].with_name(f"report.{extension}")
    seam("report", *args, "--out", out)
    return out.read_text(encoding="utf-8")


def test_markdown(tmp_path):
    run, bench = samples.eventful_run(tmp_path / "r"), samples.eventful_bench(tmp_path / "b")
    text = report("md", bench, run, "--baseline", "slow")
    assert text.startswith("## seam: Failed: 579 cases on mine, from 4 causes\n")
    for line in (
        "| sort | 2 unsupported | 1 failed as expected, 49 passed |",
        "| scan | 30 passed | 30 passed, 1 skipped |",
        "**Note:** cuda was not checked: no CUDA driver",
        "- Pattern: passes up to 128 elements, fails from 129",
        "    seam check --impl ./mine.so --case reduce_by_key/i32+f32/129/combine=count,axis=0",
        "| scan.sum.i32 | 2^20 | fast | 839 us | ±0% | 1.25 | 10.0 | 50.0% |",
        "| scan.sum.i32 | 2^20 | 4 times faster | 3.36 ms | **✕** |",
        "- **2.50×** slower per element at 2^16+1 than at 2^16: scan.sum.i32 on slow",
    ):
        assert line in text.splitlines()


@pytest.mark.skipif(not shutil.which("cmark-gfm"), reason="cmark-gfm is not installed")
def test_markdown_keeps_markup_as_text(tmp_path):
    name = samples.MARKUP + " _e_ ~~f~~ https://example.org"
    cases = samples.sweep(range(3), bool, impl=name, message="one\n# two ```")
    run = samples.write_run(tmp_path / "r", [*cases, samples.cause(cases, [], name)], impls=[name])
    command = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough", "-e", "autolink"]
    page = subprocess.check_output(command, input=report("md", run), encoding="utf-8")
    tags = {node.tag for node in ElementTree.fromstring(f"<p>{page}</p>").iter()}
    assert not tags & {"img", "script", "a", "em", "del", "h1"}
    assert f"<th>{name}</th>" in html.unescape(page).replace("\u2060", "")
    assert "@you" not in page.split("<pre>")[0]


def test_markdown_fits_a_comment(tmp_path):
    cases = [samples.case(1, "fail", op=f"{n}" + "é" * 200, message="x" * 9000) for n in range(400)]
    text = report("md", samples.write_run(tmp_path / "r", cases))
    assert len(text) < 65536
    assert text.startswith("## seam: Failed: 400 cases")
    assert "Cut short" in text


def test_junit(tmp_path):
    run, bench = samples.eventful_run(tmp_path / "r"), samples.eventful_bench(tmp_path / "b")
    root = ElementTree.fromstring(report("xml", run, bench))
    tests = {(test.get("classname"), test.get("name")): test[0] for test in root.iter("testcase")}
    assert tests["good", "scan"].tag == "system-out"
    assert tests["mine", "hash"].tag == tests["cheat", "scan.sum.i32"].tag == "failure"
    assert "replay: seam check --impl ./mine.so" in tests["mine", "reduce_by_key"].text
    for skipped in (("good", "sort"), ("mine", "sort"), ("cuda", "every operation")):
        assert tests[skipped].tag == "skipped"
    assert (root.get("tests"), root.get("failures")) == (str(len(tests)), "5")
    assert root.get("skipped") is None and not any(each.attrib for each in root.iter("skipped"))
    assert all(float(each.get("time")) >= 0 for each in (root, *root, *root.iter("testcase")))
    for suite in root:
        assert int(suite.get("skipped")) == len(suite.findall("*/skipped"))


def test_junit_is_valid_whatever_a_message_holds(tmp_path):
    message = samples.MARKUP + "".join(map(chr, [*range(1, 160), 0xFFFE, 0xFFFF, 0x1F600]))
    case = samples.case(1, "crash", impl=message, message=message)
    run = samples.write_run(tmp_path / "r", [case])
    bench = samples.write_bench(tmp_path / "b", [samples.untimed("w", "a", 1, "crash: RAW NaN")])
    bench.write_bytes(bench.read_bytes().replace(b"RAW", b"\xff\xc0\x1b\x00"))
    first, second = ElementTree.fromstring(report("xml", run, bench)).iter("failure")
    assert samples.MARKUP in first.text
    assert "\U0001f600" in first.text
    assert second.get("message").endswith("NaN")


def test_the_roof_is_of_the_same_memory_and_the_nearest_size(tmp_path):
    timings = [timing("copy", "memcpy", n, rate, 0) for n, rate in [(1 << 10, 80), (1 << 20, 10)]]
    timings += [
        timing("copy", "gpu-driver", 1 << 20, 1000, 0),
        timing("copy", "gpu", 1 << 20, 9, 0),
    ]
    timings += [samples.untimed("copy", "cpu", 1 << 20, "wrong: did nothing")]
    timings += [timing("a", "cpu", 1 << 19, 5, 0), timing("b", "gpu", 1 << 19, 100, 0)]
    text = report("md", samples.write_bench(tmp_path / "b", timings, **{"seam_roof:gpu": "GPU"}))
    assert "| 5.00 | 50.0% |" in text
    assert "| 100 | 10.0% |" in text


def test_noise_and_caches_make_no_cliff_and_no_winner(tmp_path):
    timings = [timing("noisy", label, 4096 + n, 5, 0.5) for n in range(100) for label in "ab"]
    for workload, label in [("copy", "memcpy"), ("cached", "a")]:
        timings += [timing(workload, label, 1 << 10, 50), timing(workload, label, 1 << 24, 5)]
    timings += [timing("real", "a", 1 << 10, 50), timing("real", "a", 1 << 24, 1)]
    text = report("md", samples.write_bench(tmp_path / "b", timings))
    assert [line.split(": ")[1] for line in text.splitlines() if "slower per" in line] == [
        "real on a"
    ]
    row = next(line for line in text.splitlines() if line.startswith("| noisy"))
    assert "level with" in row or "too noisy to say" in row


def test_machines_stay_apart_and_files_of_one_machine_meet(tmp_path):
    first = samples.write_bench(tmp_path / "1", [timing("w", "a", 8, 1, 0)])
    again = samples.write_bench(tmp_path / "2", [timing("w", "a", 8, 3, 0)])
    elsewhere = samples.write_bench(tmp_path / "3", [timing("w", "a", 8, 9, 0)], host_name="far")
    text = report("md", first, elsewhere, again, "--baseline", "a")
    assert text.count("### Speed: ") == 2
    assert "| w | 8 | 64.0 ns | 3 times faster |" in text
