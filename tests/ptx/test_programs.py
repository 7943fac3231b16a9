"""Whole programs under `seam emulate`: the right ones pass, and each wrong one is named."""

import functools
import re
import shlex

import pytest

from harness import seam
from ptx.emulating import PROGRAMS, compile_cuda, lines_marked, lines_named

KINDS = {
    "bad_memory": {
        "out of bounds": "past_the_end before_the_start host_pointer long_copy past_shared "
        "past_dynamic_shared past_local",
        "use after free": "freed",
        "misaligned access": "misaligned",
        "unset value": "unset_local unset_shared unset_counter unset_managed unset_branch "
        "unset_address outside_the_mask missing_wait",
        "failed assertion": "assertion",
        "stack overflow": "endless_recursion",
    },
    "bad_order": {
        "race": "read_after_write write_after_read lanes_in_step lost_update read_during_atomics "
        "total_too_early one_byte no_fence narrow_fence early_fence volatile_without_fence "
        "narrow_atomic",
        "divergent barrier": "two_barriers skipped_barrier",
        "deadlock": "absent_lanes too_many_blocks kept_lock",
        "bad mask": "own_mask",
    },
}
FAULTS = [
    (name, part, kind)
    for name, kinds in KINDS.items()
    for kind, parts in kinds.items()
    for part in parts.split()
]


def source_of(name):
    return (PROGRAMS / f"{name}.cu").read_text(encoding="utf-8")


RIGHT = [
    (name, part)
    for name in ("runtime", "idioms", "tensor_cores")
    for part in re.findall(r"PART\((\w+)\)", source_of(name))
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    return functools.cache(lambda name: compile_cuda(PROGRAMS / f"{name}.cu", folder / name))


@pytest.mark.parametrize(("name", "part"), RIGHT)
def test_right_code_passes_under_every_schedule(built, name, part):
    done = seam("emulate", "--schedules", 14, built(name), part)
    assert "passed on the PTX emulator, not a GPU, under 14 schedules" in done.stderr


@pytest.mark.parametrize("name", ["runtime", "idioms", "tensor_cores"])
def test_right_code_passes_with_bounds_checks_alone(built, name):
    seam("emulate", "--no-races", "--no-unset", built(name))


@pytest.mark.parametrize(("name", "part", "kind"), FAULTS)
def test_a_fault_is_reported_with_its_lines_and_replays(built, name, part, kind):
    report = seam("emulate", built(name), part, expect=1).stderr
    assert re.match(rf"\S*{name}\.cu:\d+: {kind}: ", report)
    assert lines_marked(PROGRAMS / f"{name}.cu", part) <= lines_named(report, f"{name}.cu")
    replay = shlex.split(report.partition("To replay it: seam ")[2])
    again = seam(*replay, expect=1).stderr
    assert re.sub("0x[0-9a-f]+", "", again) == re.sub("0x[0-9a-f]+", "", report)


def test_a_missing_wait_for_a_stream_fails_the_programs_own_check(built):
    done = seam("emulate", built("bad_order"), "missing_synchronize", expect=1)
    assert "not so: *value == 1" in done.stdout
    assert "a wait may be missing" in done.stderr and "--schedule 1" in done.stderr


def test_a_refused_launch_is_explained_when_the_program_fails(built):
    report = seam("emulate", built("bad_memory"), "refused", expect=1).stderr
    assert "a block has from 1 to 1024 threads" in report
    assert lines_named(report, "bad_memory.cu") == lines_marked(
        PROGRAMS / "bad_memory.cu", "refused"
    )


def test_a_refused_launch_fails_a_program_that_never_asks(built):
    report = seam("emulate", built("bad_memory"), "refused_unawares", expect=1).stderr
    assert "1024 threads" in report and "never asked cudaGetLastError" in report
    seam("emulate", built("bad_memory"), "refused_and_told")
    seam("emulate", built("bad_memory"), "empty_grid")


def test_checks_can_be_turned_off(built):
    seam("emulate", "--no-races", built("bad_order"), "no_fence")
    seam("emulate", "--no-unset", built("bad_memory"), "unset_shared")


def test_blocks_can_start_in_another_order(built):
    done = seam(
        "emulate",
        "--blocks",
        "reverse",
        "--multiprocessors=1",
        built("idioms"),
        "chain_of_blocks",
        expect=1,
    )
    assert "deadlock" in done.stderr
    assert "--schedule 0 --blocks reverse --multiprocessors 1" in done.stderr


def test_a_kernel_prints_once(built):
    done = seam("emulate", built("runtime"), "printing")
    assert done.stdout == "[ -7|ab  |z|2.50|10000000000|%|  9]\n"


def test_a_report_counts_even_if_the_caller_ignores_the_status(built):
    command = f"{shlex.quote(str(built('bad_order')))} lost_update; true"
    assert "race" in seam("emulate", "sh", "-c", command, expect=1).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give a program"),
        (["true"], "never loaded the emulator"),
        (["./absent"], "No such file"),
        (["--schedules", "0", "true"], "--schedules"),
        (["--blocks", "sideways", "true"], "forward"),
    ],
)
def test_what_cannot_be_run_gets_one_line(arguments, cause):
    message = seam("emulate", *arguments, expect=2).stderr
    assert cause in message and message.count("\n") == 1
