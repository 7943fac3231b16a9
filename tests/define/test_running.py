"""What works for a built-in operation works for a defined one."""

import shlex

import pytest

from checking import verdicts
from defining import RIGHT_SUM, ROW_SUM, SHORT_SUM, check, passes, run, write
from harness import ROOT, compile_plugin, records, seam

LENGTHS = ["--rule", "lengths"]
EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("failed")
    write(folder, ROW_SUM, SHORT_SUM)
    check(folder, *LENGTHS, "--write-expect", "known.txt", expect=1)
    (cause,) = records(folder / "out.jsonl", "cause")
    return folder, cause


def test_the_boundary_names_its_extent(failed):
    assert failed[1]["pattern"] == "passes up to N=128, fails from N=129"


def test_a_failure_replays_and_is_saved(failed):
    folder, cause = failed
    seam(*shlex.split(cause["replay"])[1:], expect=1, cwd=folder)
    check(folder, "--vectors", cause["vector"], expect=1, out="vector.jsonl")
    run(folder, "check", "--impl", "reference", "--vectors", cause["vector"])


def test_a_failure_can_be_expected_by_its_extent(failed):
    folder, _ = failed
    check(folder, *LENGTHS, "--expect", "known.txt", "--no-diagnosis", out="known.jsonl")
    for rule, status in (("N>128", 0), ("N>129", 1)):
        (folder / "rule.txt").write_text(f"fail row_sum {rule} # a short loop\n")
        options = ["--expect", "rule.txt", "--match", "N<140", "--no-diagnosis"]
        check(folder, *LENGTHS, *options, expect=status, out="rule.jsonl")


def test_a_report_needs_no_definition(failed):
    folder, cause = failed
    seam("report", "out.jsonl", "--out", "report.html", cwd=folder)
    assert cause["pattern"] in (folder / "report.html").read_text()


def test_shards_and_resume_add_up_to_the_run(tmp_path):
    write(tmp_path, ROW_SUM, RIGHT_SUM)
    check(tmp_path, *LENGTHS)
    whole = verdicts(tmp_path / "out.jsonl")
    for shard in (1, 2):
        check(tmp_path, *LENGTHS, "--shard", f"{shard}/2", out=f"{shard}.jsonl")
    assert verdicts(tmp_path / "1.jsonl", tmp_path / "2.jsonl") == whole

    lines = (tmp_path / "out.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "out.jsonl").write_text("".join(lines[:100]))
    check(tmp_path, *LENGTHS, "--resume")
    assert verdicts(tmp_path / "out.jsonl") == whole
    assert records(tmp_path / "out.jsonl", "end")[0]["kept"] > 0

    write(tmp_path, ROW_SUM.replace("x.sum(-1)", "-x.sum(-1)"), RIGHT_SUM)
    check(tmp_path, *LENGTHS, "--resume", expect=2)


def test_a_budget_meets_a_long_row_first_and_stops(tmp_path):
    slow = "import time\ndef row_sum(x): return time.sleep(0.2) or x.sum(-1)"
    write(tmp_path, ROW_SUM, slow)
    check(tmp_path, "--suite", "standard", "--budget", "3")
    assert records(tmp_path / "out.jsonl", "end")[0]["out_of_time"]
    assert max(case["extents"]["N"] for case in passes(tmp_path)) > 4096


def test_run_writes_the_outputs(tmp_path):
    np = pytest.importorskip("numpy")
    write(tmp_path, ROW_SUM, RIGHT_SUM)
    np.save(tmp_path / "x.npy", np.arange(6, dtype=np.float32).reshape(2, 3))
    run(tmp_path, "run", "row_sum", "x.npy", "--impl", "mine.py", "--out", "result")
    assert np.load(tmp_path / "result" / "out0.npy").tolist() == [3, 12]


def test_the_python_example(tmp_path):
    folder = EXAMPLES / "conv2d"
    command = ["check", "--define", folder / "ops.py", "--impl", folder / "kernel.py"]
    seam(*command, "--suite", "quick", "--rule", "extents", cwd=tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("", "", 0),
        ("low < high", "low + 1 < high", 1),
        ('SEAM_OPERATIONS("sorted_search");', "", 2),
    ],
    ids=["as it is", "off by one", "with no claim"],
)
def test_the_c_example(tmp_path, old, new, status):
    folder = EXAMPLES / "sorted_search"
    compile_plugin(folder / "op.c", tmp_path / "op.so")
    (tmp_path / "kernel.c").write_text((folder / "kernel.c").read_text().replace(old, new))
    compile_plugin(tmp_path / "kernel.c", tmp_path / "kernel.so")
    command = ["check", "--define", "op.so", "--impl", "./kernel.so", "--suite", "quick"]
    done = seam(*command, expect=status, cwd=tmp_path)
    assert ("SEAM_OPERATIONS" in done.stdout + done.stderr) == (status == 2)
