"""The bugs that are planted in the CUDA kernels are caught, replay, and are narrow."""

import shlex

import numpy as np
import pytest

from harness import BUILD, records, seam


def planted(bug):
    return BUILD / "faults" / f"{bug}-cuda-emu.so"


def run(folder, impl, op, inputs, *params):
    """The outputs of one call."""
    paths = [folder / f"in{i}.npy" for i in range(len(inputs))]
    for path, array in zip(paths, inputs, strict=True):
        np.save(path, array)
    seam("run", op, "--impl", impl, *params, *paths, "--out", folder)
    return [np.load(path) for path in sorted(folder.glob("out*.npy"))]


@pytest.mark.parametrize(
    ("bug", "op"), [("count", "reduce_by_key"), ("gradient", "gradient"), ("barrier", "scan")]
)
def test_the_quick_suite_catches_it_and_the_printed_line_replays(tmp_path, bug, op):
    results = tmp_path / "results.jsonl"
    flags = ["--suite", "quick", "--op", op, "--fail-fast", "--out", results]
    done = seam("check", "--impl", planted(bug), *flags, expect=1, cwd=tmp_path)
    cause = records(results, "cause")[0]
    assert cause["replay"] in done.stdout
    seam(*shlex.split(cause["replay"])[1:], expect=1, cwd=tmp_path)
    seam("check", "--impl", "cuda-emu", "--case", cause["case"], cwd=tmp_path)


@pytest.mark.parametrize("dtype", [np.int32, np.float64])
@pytest.mark.parametrize(("nonzeros", "counted"), [(128, 128), (129, 2)])
def test_the_count_goes_wrong_at_129(tmp_path, dtype, nonzeros, counted):
    values = (np.arange(300) >= 300 - nonzeros).astype(dtype)
    inputs = [np.zeros(300, np.int32), values]
    outputs = run(tmp_path, planted("count"), "reduce_by_key", inputs, "combine=count")
    assert outputs[1][0] == counted


@pytest.mark.parametrize(
    ("shape", "wrong_rows", "wrong_columns"),
    [((16, 64), [], []), ((18, 66), [], []), ((17, 64), [15], []), ((16, 65), [], [63])],
)
def test_the_gradient_goes_wrong_beside_a_lone_element(tmp_path, shape, wrong_rows, wrong_columns):
    image = np.random.default_rng(1).random(shape)
    down, across = run(tmp_path, planted("gradient"), "gradient", [image])
    right_down, right_across = np.gradient(image)
    assert list(np.flatnonzero((down != right_down).any(axis=1))) == wrong_rows
    assert list(np.flatnonzero((across != right_across).any(axis=0))) == wrong_columns
