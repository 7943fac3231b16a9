"""A case id as a workload, for built-in operations and defined ones."""

import hashlib
import json
import re

import pytest

from harness import ROOT, compile_plugin, require_impl, seam
from perf.benching import bench

SEARCH = ROOT / "examples" / "sorted_search"
NORM = "rms_norm/f32/M=8,N=300"
DEFINITION = """
import os
import numpy as np
import seamtest

@seamtest.op("x: T[M,N], w: T[N] -> y: T[M,N]", types={{"T": "f16 f32"}}, params={{"eps": [1e-5]}},
             where=lambda N: N != 7, work="4*M*N")
def rms_norm(x, w, *, eps):
    {first}
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + eps) * w
"""
KERNEL = """
import numpy as np

def rms_norm(x, w, *, eps):
    v = x.astype(np.float32)
    squares = (v * v)[:, :{terms}].sum(-1, keepdims=True)
    return (v * (squares / v.shape[1] + eps) ** -0.5 * w).astype(x.dtype)
"""


def python_files(folder, first="pass", terms=None):
    (folder / "ops.py").write_text(DEFINITION.format(first=first))
    (folder / "mine.py").write_text(KERNEL.format(terms=terms))
    return "--define", folder / "ops.py", "--impl", folder / "mine.py"


def cases_of(run):
    return {key: entries for key, entries in run.entries.items() if key[0] != "copy"}


def test_a_python_definition_is_timed_recorded_and_reported(tmp_path):
    run = bench(tmp_path, *python_files(tmp_path), "--workload", f"{NORM}/x.layout=transposed")
    (((name, label, n), (first, _)),) = cases_of(run).items()
    assert first["label"] == f"{NORM}/eps=1e-05/x.layout=transposed"
    assert (name, label, n) == (first["label"].replace("/", ":"), "mine", 2400)
    seconds = first["real_time"] * 1e-9
    assert first["bytes_per_second"] * seconds == pytest.approx(4 * (2 * 2400 + 300))
    assert first["flops_per_second"] * seconds == pytest.approx(4 * 2400)
    assert "FLOP/s" in run.done.stdout
    assert ("copy", "memcpy", 2048) in run.timed

    (defined,) = json.loads(run.context["seam_definitions"])
    assert defined["sha1"] == hashlib.sha1((tmp_path / "ops.py").read_bytes()).hexdigest()
    seam("report", run.path, "--out", tmp_path / "page.html")
    assert name in (tmp_path / "page.html").read_text(encoding="utf-8")
    seam("compare", run.path, run.path)


def test_a_wrong_result_gets_the_message_of_check(tmp_path):
    files = python_files(tmp_path, terms=299)
    run = bench(tmp_path, *files, "--workload", NORM, expect=1)
    (message,) = run.errors.values()
    checked = seam("check", *files, "--case", NORM, "--tap", expect=1).stdout
    assert message.startswith("wrong: y[0, 0]")
    assert message.removeprefix("wrong: ") in checked


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        ("raise ValueError('no such luck')", "no such luck"),
        ("os.abort()", "signal 6"),
        # Only the judge's perturbed inputs, in the plug-in's worker, are no f32.
        ("assert (x.astype('f4') == x).all(), 'perturbed'", "perturbed"),
        ("(x.astype('f4') == x).all() or os.abort()", "signal 6"),
    ],
)
def test_a_reference_that_goes_wrong_is_blamed(first, cause, tmp_path):
    done = seam("bench", *python_files(tmp_path, first), "--workload", NORM, expect=2)
    assert "the reference of rms_norm went wrong on rms_norm/f32/M=8,N=300" in done.stderr
    assert cause in done.stderr


def test_where_rules_a_case_out(tmp_path):
    done = seam("bench", *python_files(tmp_path), "--workload", "rms_norm/f32/M=8,N=7", expect=2)
    assert "`where` rules it out" in done.stderr


@pytest.mark.parametrize("args", [(), ("--workload", "rms_norm")])
def test_a_defined_operation_needs_a_case(args, tmp_path):
    done = seam("bench", *python_files(tmp_path), *args, expect=2)
    assert "give --workload a case id, such as rms_norm/" in done.stderr


def test_the_file_never_replaces_the_definitions(tmp_path):
    args = (*python_files(tmp_path), "--workload", NORM, "--out", tmp_path / "ops.py")
    assert "overwrite the definitions" in seam("bench", *args, expect=2).stderr


def test_a_c_plugin_is_offered_only_what_it_claims(tmp_path):
    defined = compile_plugin(SEARCH / "op.c", tmp_path / "op.so")
    args = ("--define", defined, "--workload", "sorted_search/i32/N=500,M=40")
    claiming = compile_plugin(SEARCH / "kernel.c", tmp_path / "kernel.so")
    run = bench(tmp_path, *args, "--impl", claiming)
    assert set(cases_of(run)) == {("sorted_search:i32:N=500,M=40", "bisect", 500)}
    assert not run.errors

    source = (SEARCH / "kernel.c").read_text().replace('SEAM_OPERATIONS("sorted_search");', "")
    (tmp_path / "silent.c").write_text(source)
    silent = compile_plugin(tmp_path / "silent.c", tmp_path / "silent.so")
    assert "does not claim sorted_search" in seam("bench", *args, "--impl", silent, expect=2).stderr


@pytest.mark.parametrize(
    ("case", "timed"),
    [
        ("scan/i32/3x500/combine=sum,axis=1", "/fill=small"),
        ("scan/i32/500/combine=sum/fill=ones", None),
        ("scan/i32/500/combine=max/fill=ramp,layout=reversed", None),
        ("sort/u32+u32/3x500", "/fill=wide"),
        ("reduce_by_key/i32+f32/500/combine=max", "/fill=small,keys=random,at=16"),
        ("histogram/f32/500/bins=8,min=0,max=1", "/samples=uniform"),
        ("select/i32+u8/500", "/fill=wide,flags=half"),
        ("hash/f32/20x25", "/fill=wide"),
    ],
)
def test_a_built_in_case_has_random_data_unless_it_names_a_fill(case, timed, tmp_path):
    run = bench(tmp_path, "--impl", "reference", "--workload", case)
    ((first, _),) = cases_of(run).values()
    assert first["label"] == (case + timed if timed else case.removesuffix("/fill=ones"))
    assert "seam_definitions" not in run.context
    assert "FLOP/s" not in run.done.stdout


@pytest.mark.parametrize(
    ("case", "fills"),
    [
        ("transpose/f32/30x40", ["values.fill=wide"]),
        ("transpose/f32/30x40/fill=ones", []),
        ("top_k/f32/400x3/k=5", ["values.fill=wide"]),
        ("softmax/f32/3x400", []),
    ],
)
def test_a_newer_operation_has_random_data_too(case, fills, tmp_path):
    ((first, _),) = cases_of(bench(tmp_path, "--impl=reference", "--workload", case)).values()
    assert re.findall(r"\w+\.fill=\w+", first["label"]) == fills


def test_cases_and_named_workloads_share_a_run(tmp_path):
    args = ("--workload", "scan.sum.i32", "--size", 64, "--workload", "scan:i32:100:combine=max")
    run = bench(tmp_path, "--impl", "reference", *args)
    assert {(name, n) for name, _, n in cases_of(run)} == {
        ("scan.sum.i32", 64),
        ("scan:i32:100:combine=max:fill=small", 100),
    }


@pytest.mark.parametrize(
    "case",
    [
        "scan/i32/3x500/combine=sum,axis=1,in_place=values/offset=3",
        "sort/u32+u32/900/in_place=both",
        "select/i32+u8/500/offset=1,other_offset=5,out_offset=2,layout=reversed",
        "reduce/f32/77/combine=min/guard=page,state=twice",
    ],
)
@pytest.mark.parametrize("impl", ["reference", "opencl"])
def test_any_case_of_a_check_is_a_workload(case, impl, tmp_path):
    require_impl(impl)
    run = bench(tmp_path, "--impl", impl, "--workload", case)
    ((first, _),) = cases_of(run).values()
    assert first["real_time"] > 0
    assert first["calls"] == 1 or "in_place" not in case
    assert all(part in first["label"] for part in re.findall(r"\w*offset=\d|in_place", case))


def test_size_sets_the_extent_marked_with_an_at_sign(tmp_path):
    args = ("--workload", "rms_norm/f32/M=@, N=300", "--workload", "scan/i32/@x@", "--size=4")
    run = bench(tmp_path, *python_files(tmp_path), "--impl=reference", *args, "--size=2^3")
    cases = {key: entries[0] for key, entries in cases_of(run).items()}
    assert {(name, n) for name, _, n in cases} == {
        (name, n) for name in ("rms_norm:f32:M=@,N=300", "scan:i32:@x@") for n in (4, 8)
    }
    assert cases["scan:i32:@x@", "reference", 8]["label"] == "scan/i32/8x8/combine=sum/fill=small"
    mine = cases["rms_norm:f32:M=@,N=300", "mine", 8]
    assert mine["label"].startswith(NORM)
    assert mine["items_per_second"] * mine["real_time"] * 1e-9 == pytest.approx(2400)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["scan/i32/0"], "no elements"),
        (["scan/i32/@"], "give --size for the @"),
        (["scam/i32/@", "--size", "9"], "scam"),
        (["scan/i32/@x@", "--size", "9", "--size", "2^30"], "scan/i32/1073741824x1073741824"),
        (["scan/i32/9/layout=far"], "only for `seam check`"),
        (["scan/u8/9/fill=landmarks"], "huge suite"),
        (["scan/i33/9"], "i33"),
        (["scan/i32/9", "--size", "9"], "its own size"),
    ],
)
def test_what_cannot_be_timed_is_refused(args, cause):
    assert cause in seam("bench", "--impl", "reference", "--workload", *args, expect=2).stderr
