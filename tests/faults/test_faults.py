"""A fixed sample of the fault score. scripts/score runs all of it."""

import os
import re
import subprocess

import pytest

from fault_collection import FOLDER, catalogue, check, planted
from harness import BUILD, ROOT

FAULTS = catalogue("faults", "128")

SAMPLE = [
    ("reduce_by_key.count_mapped_twice", 129),
    ("reduce_by_key.key_read_past_end", 128),
    ("reduce_by_key.carry_lands_in_new_run", 1441),
    ("gradient.lone_column_ignored", 1537),
    ("gradient.lone_row_ignored", 25),
    ("histogram.f16_subtraction", 128),
    ("histogram.shared_bins_one_short", 999),
    ("equal.nan_unequal_to_itself", 128),
    ("equal.last_lane_lost", 333),
    ("hash.nan_payload_hashed", 128),
    ("hash.position_is_local", 777),
    ("reduce.finite_seed", 128),
    ("reduce.idle_thread_partial", 128),
    ("arg_reduce.flat_position_on_unit_axis", 128),
    ("arg_reduce.later_tile_wins_ties", 2047),
    ("scan.init_in_every_tile", 513),
    ("scan.one_subgroup_assumed", 128),
    ("scan_by_key.key_overwritten_by_earlier_tile", 27),
    ("select.count_published_before_load", 1439),
    ("sort.negative_nan_first", 1001),
    ("reduce.tile_of_nans_wins", 4090),
    ("reduce.product_staged_in_zeros", 4096),
    ("scan.long_sum_keeps_nan", 128),
    ("hash.second_sweep_skips_a_tile", 3054),
    ("sort.sorted_check_skips_edges", 998),
    ("sort.swapped_batch_axes_collapsed", 24),
    ("transpose.corner_square_unwritten", 128),
    ("gather.repeat_across_tiles_reads_first", 3322),
    ("scatter.run_across_tiles_loses_carry", 302),
    ("top_k.later_tile_wins_last_place", 640),
    ("segmented_reduce.empty_segment_between_tiles", 1948),
    ("softmax.tail_does_not_rescale", 1979),
    ("normalize.long_rows_divide_by_one_fewer", 1828),
    ("matmul.bf16_sum_kept_in_output", 2324),
]


def operation(fault):
    return fault.split(".")[0]


def score(*args, build=BUILD):
    environment = {**os.environ, "SEAM_BUILD": str(build)}
    command = [ROOT / "scripts" / "score", *args]
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


@pytest.mark.parametrize(("fault", "tile"), SAMPLE)
def test_the_standard_suite_catches(fault, tile):
    (trigger,) = [row[4] for row in catalogue("faults", str(tile)) if row[0] == fault]
    narrowed = ["--op", operation(fault), "--match", f"n>={trigger}"]
    check(planted(fault, tile), *narrowed, "--fail-fast", expect=1)


@pytest.mark.parametrize(
    ("fault", "cases"),
    [
        ("scan_by_key.nan_spills_into_next_column", ("--match", "type=f64 combine=product rank=2")),
        ("histogram.f32_samples_counted_in_f32", ("--rule", "counts")),
        ("arg_reduce.middle_element_unseen", ("--rule", "fractions")),
        (
            "arg_reduce.second_half_counts_from_zero",
            ("--suite", "huge", "--match", "type=f32 rank=2"),
        ),
    ],
)
def test_bugs_that_the_first_release_missed_are_caught(fault, cases):
    narrowed = ["--op", operation(fault), *cases, "--no-diagnosis"]
    check(planted(fault), *narrowed, "--fail-fast", expect=1)


@pytest.mark.parametrize(
    ("fault", "cases"),
    [
        ("normalize.channels_last_read_as_dense", ("--rule", "orders")),
        ("matmul.tf32_unasked", ("--rule", "aligned")),
        ("attention.only_last_tile_masked", ("--rule", "tiles", "--match", "causal=bottom_right")),
        ("transpose.batches_past_grid_limit", ("--rule", "swaps")),
        ("segmented_reduce.segment_of_one_tile_unassigned", ("--rule", "segments")),
    ],
)
def test_a_kind_of_case_catches_the_fault_that_needs_it(fault, cases):
    check(planted(fault, 518), "--op", operation(fault), *cases, "--fail-fast", expect=1)


def test_a_mask_fills_even_a_block_as_long_as_a_vocabulary():
    impl = planted("softmax.masked_first_tile_gives_nan", 1 << 17)
    check(impl, "--op", "softmax", "--rule", "masks", "--fail-fast", "--no-diagnosis", expect=1)


def test_without_a_fault_the_plugin_passes():
    assert " 0 unsupported" in check(FOLDER / "planted.so", "--suite", "quick", expect=0).stdout


@pytest.mark.parametrize("fault", [row[0] for row in FAULTS if "T" in row[3]])
def test_a_fault_is_no_wider_than_its_trigger(fault):
    impl = planted(fault, 37, calls="harmless")
    check(impl, "--suite", "quick", "--op", operation(fault), "--match", "n<600", expect=0)


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ("sort.odd_tile_unmerged", 1),
        ("gradient.lone_column_ignored", 0),
        ("matmul.smaller_than_one_tile", 1),
        ("attention.groups_interleaved", 0),
    ],
)
def test_the_typical_test_sees_a_gross_fault_and_not_a_narrow_one(fault, status):
    command = [FOLDER / "typical", FOLDER / "planted.so", operation(fault), fault, "1440"]
    assert subprocess.run(command, check=False).returncode == status


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("fault=scan.nothing", "no fault 'scan.nothing'"),
        ("fault=scan", "no fault 'scan'"),
        ("tile=0", "tile must be"),
        ("tile=12x", "not '12x'"),
        ("tiles=12", "not 'tiles'"),
    ],
)
def test_bad_options_are_refused(options, cause):
    assert cause in check(f"{FOLDER / 'planted.so'}:{options}", expect=2).stderr


def test_the_score_counts_a_catch():
    done = score("--match", "select.flag_low_bit_only")
    assert done.returncode == 0, done.stderr
    assert "seam catches 1 of 1 faults (100%); a typical test catches 0 (0%)" in done.stdout


def test_the_score_takes_several_matches():
    done = score("--match", "select.flag_low_bit_only", "--match", "select.flag_as_signed")
    assert done.returncode == 0, done.stderr
    assert "seam catches 2 of 2 faults" in done.stdout


def test_the_score_counts_a_known_miss_as_missed():
    done = score("--match", "attention.maximum_before_negative_scale")
    assert done.returncode == 0, done.stderr
    assert "missed: fault=attention.maximum_before_negative_scale" in done.stdout
    assert "seam catches 0 of 1 faults" in done.stdout


def test_the_score_exits_1_on_a_miss(tmp_path):
    """A stand-in for the command passes everything, as a blind suite would."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "seam").symlink_to("/bin/true")
    (tmp_path / "faults").mkdir()
    for name in ("planted.so", "catalogue", "typical"):
        (tmp_path / "faults" / name).symlink_to(FOLDER / name)
    done = score("--match", "sort.odd_tile_unmerged", "--tiles", "2", build=tmp_path)
    assert done.returncode == 1
    assert done.stdout.count("missed: fault=sort.odd_tile_unmerged,tile=") == 2


@pytest.mark.parametrize("args", [("--tiles", "0"), ("--match", "nothing"), ("--seed",), ("-x",)])
def test_the_score_refuses_bad_arguments(args):
    done = score(*args)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_the_docs_list_every_reported_fault_and_every_kind():
    page = (ROOT / "docs" / "faults.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `(\w+\.\w+)` \|", page, re.MULTILINE)
    assert sorted(listed) == sorted(row[0] for row in FAULTS if row[5] != "-")
    assert [kind for kind, _ in catalogue("kinds") if f"`{kind}`" not in page] == []
