"""ArrayFire's test data, and a vendor's plug-in, both from ../shared."""

import pytest

from harness import compile_plugin, records, require_impl, require_shared, seam


@pytest.mark.parametrize("impl", ["reference", "openmp", "opencl", "cuda-emu"])
def test_every_public_vector_passes(impl, tmp_path):
    require_impl(impl)
    vectors = require_shared("vectors")
    seam("check", "--impl", impl, "--vectors", vectors, "--out", tmp_path / "out.jsonl")
    statuses = [case["status"] for case in records(tmp_path / "out.jsonl", "case")]
    assert statuses == ["pass"] * len(list(vectors.rglob("case.json")))


def test_a_plugin_for_one_type_still_gets_every_width(tmp_path):
    plugin = compile_plugin(require_shared("examples/gradient_plugin.c"), tmp_path / "mine.so")
    seam("check", "--impl", plugin, "--suite", "quick", "--out", tmp_path / "out.jsonl")
    passed = [c for c in records(tmp_path / "out.jsonl", "case") if c["status"] == "pass"]
    assert {(case["impl"], case["op"], *case["types"]) for case in passed} == {
        ("mine", "gradient", "f32")
    }
    assert {case["shape"][1] for case in passed} >= set(range(271))
