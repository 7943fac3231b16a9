"""A file of each released format opens whole, and one of a newer format is refused by name."""

import json
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

from checking import assert_one_line, check
from harness import BUILD, records, seam

SAMPLES = Path(__file__).parent / "samples"
PLANTED = BUILD / "faults" / "planted.so"


def test_results_1(tmp_path):
    sample = SAMPLES / "results-1.jsonl"
    seam("report", sample, "--out", tmp_path / "report.md")
    seam("report", sample, "--out", tmp_path / "report.xml")
    (cause,) = records(sample, "cause")
    assert cause["case"] in (tmp_path / "report.md").read_text()
    assert ET.parse(tmp_path / "report.xml").findall(".//failure")
    seam("compare", sample, sample)


def test_the_ids_of_results_1_replay_to_the_same_verdicts(tmp_path):
    stored = records(SAMPLES / "results-1.jsonl", "case")
    plan = [word for case in stored for word in ("--case", case["case"])]
    impl = f"{PLANTED}:fault=reduce_by_key.count_mapped_twice,tile=128"
    seam("check", "--impl", impl, *plan, "--out", tmp_path / "out.jsonl", expect=1)
    replayed = records(tmp_path / "out.jsonl", "case")
    for now, then in zip(replayed, stored, strict=True):
        assert all(now[key] == then[key] for key in ("case", "status", "shape", "types", "params"))


def test_benchmarks_1(tmp_path):
    seam("report", SAMPLES / "bench-1.json", "--out", tmp_path / "report.md")
    assert "scan.sum.i32" in (tmp_path / "report.md").read_text()
    seam("compare", SAMPLES / "bench-1.json", SAMPLES / "bench-1.json")


def test_vector_1():
    impl = f"{PLANTED}:fault=reduce_by_key.key_read_past_end"
    seam("check", "--impl", "reference", "--vectors", SAMPLES / "vector-1")
    seam("check", "--impl", impl, "--vectors", SAMPLES / "vector-1", expect=1)


def test_expectations_1(tmp_path):
    known = ["--expect", SAMPLES / "expectations-1.txt"]
    check(tmp_path, *known, expect=0, slot="run", does="wrong", at=17)
    check(tmp_path, *known, declines="f16")


@pytest.mark.parametrize("name", ["results-1.jsonl", "bench-1.json"])
def test_a_newer_format_is_refused(name, tmp_path):
    text = (SAMPLES / name).read_text().replace('"version":1', '"version":2', 1)
    if name.endswith(".json"):
        document = json.loads(text)
        document["context"]["seam_format"] = "2"
        text = json.dumps(document)
    (tmp_path / name).write_text(text)
    done = seam("report", tmp_path / name, "--out", tmp_path / "report.md", expect=2)
    assert_one_line(done, name, "newer")
