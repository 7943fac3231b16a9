"""A kernel and its reference run in one process, and must not be given each other's code."""

import subprocess

import pytest

from defining import check, write
from harness import ROOT, compile_plugin, seam

SHORT = ["--match", "N<=8", "--no-diagnosis"]
SIGNATURE = '@seamtest.op("x: f32[N] -> y: f32[N]", {})\n'

DEFINITION = """
#include <seam/op.h>
#include <stdio.h>
{factor}
static const char *scale(const seam_call *call) {{
    const double *x = (const double *)seam_data(&call->inputs[0]);
    double *y = (double *)seam_data(&call->outputs[0]);
    for (int64_t i = 0; i < seam_int(call, "N"); i++) y[i] = factor() * x[i];
    puts("the reference ran");
    return NULL;
}}
SEAM_DEFINE({{.name = "scale", .signature = "x: f32[N] -> y: f32[N]", .reference = scale}});
"""
PLUGIN = """
#include <seam/tensor.h>
{factor}
SEAM_OPERATIONS("scale");
static bool supports(void *state, const seam_call *call) {{ return true; }}
static seam_status run(void *state, const seam_call *call) {{
    const DLTensor *in = &call->inputs[0];
    const float *x = (const float *)seam_data(in);
    float *y = (float *)seam_data(&call->outputs[0]);
    for (int64_t i = 0; i < in->shape[0]; i++) y[i] = factor() * x[i * in->strides[0]];
    return SEAM_OK;
}}
const seam_plugin *seam_plugin_entry(void) {{
    static const seam_plugin plugin = {{SEAM_ABI_VERSION, "mine", supports, run}};
    return &plugin;
}}
"""


def with_a_library(folder, source, factor):
    """Links a libfactor.so of its own."""
    (folder / "factor.c").write_text(f"float factor(void) {{ return {factor}; }}")
    compile_plugin(folder / "factor.c", folder / "libfactor.so", "-Wl,-soname,libfactor.so")
    (folder / "it.c").write_text(source.format(factor="float factor(void);"))
    flags = ["-Wl,--no-as-needed", f"-L{folder}", "-lfactor", f"-Wl,-rpath,{folder}"]
    return compile_plugin(folder / "it.c", folder / "it.so", *flags)


def with_an_inline_static(folder, source, factor):
    inline = f"inline float factor() {{ static volatile float kept = {factor}; return kept; }}"
    (folder / "it.cpp").write_text(source.format(factor=inline))
    command = ["c++", "-std=c++20", "-O2", "-shared", "-fPIC", f"-I{ROOT / 'include'}"]
    subprocess.run([*command, folder / "it.cpp", "-o", folder / "it.so"], check=True)
    return folder / "it.so"


@pytest.mark.parametrize("build", [with_a_library, with_an_inline_static])
@pytest.mark.parametrize(("factor", "status"), [(2, 0), (3, 1)])
def test_compiled_code_of_one_name_stays_apart(build, factor, status, tmp_path):
    for name in ("release", "dev"):
        (tmp_path / name).mkdir()
    files = ["--define", build(tmp_path / "release", DEFINITION, 2)]
    files += ["--impl", build(tmp_path / "dev", PLUGIN, factor)]
    done = seam("check", *files, "--suite", "quick", *SHORT, expect=status, cwd=tmp_path)
    assert "the reference ran" in done.stderr


@pytest.mark.parametrize("addition", ["insert(0, '{}')", "append('{}')"])
@pytest.mark.parametrize(("factor", "status"), [(2, 0), (3, 1)])
def test_two_versions_of_a_package_stay_apart(addition, factor, status, tmp_path):
    for name, times in (("release", 2), ("dev", factor)):
        (tmp_path / name / "kern").mkdir(parents=True)
        (tmp_path / name / "kern" / "__init__.py").write_text("from kern.inner import times")
        (tmp_path / name / "kern" / "inner.py").write_text(f"def times(x): return {times} * x")
    head = f"import sys\nsys.path.{addition}\nimport kern\n"
    function = "def twice(x): return kern.times(x)"
    write(
        tmp_path,
        head.format("release") + SIGNATURE.format("") + function,
        head.format("dev") + function,
    )
    check(tmp_path, *SHORT, expect=status)


ENUM = "import enum\nSign = enum.Enum('Sign', 'PLUS MINUS')\n"
SIGNED = "def signed(x, *, sign):\n    {}\n    return x if sign is Sign.PLUS else -x"


@pytest.mark.parametrize(
    ("in_ops", "in_mine", "in_kernel"),
    [
        (ENUM, "from ops import Sign\n", "pass"),
        (ENUM, "", "from ops import Sign"),
        ("from common import Sign\n", "from common import Sign\n", "pass"),
    ],
)
def test_a_file_that_both_import_runs_once(in_ops, in_mine, in_kernel, tmp_path):
    (tmp_path / "common.py").write_text(ENUM)
    definition = in_ops + SIGNATURE.format('params={"sign": list(Sign)}') + SIGNED.format("pass")
    write(tmp_path, definition, in_mine + SIGNED.format(in_kernel))
    check(tmp_path, *SHORT)
