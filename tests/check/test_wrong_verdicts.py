"""Ordinary habits of kernels and definitions that could pass a wrong kernel or fail a right one."""

import json

import numpy as np
import pytest

from checking import build_scan, check_file, statuses
from defining import check, write
from harness import ROOT, compile_plugin, seam

DEFINITION = """
import numpy as np, seamtest
@seamtest.op("x: f32[N] -> y: f32[N]", {})
def twice(x): return {}
"""
SELECT = """
def select(values, flags):
    assert values.dtype == "int32"
    kept = values[flags != 0]
    return kept, len(kept)
"""
FEW_SELECTS = ["--suite", "quick", "--op", "select", "--match", "n<=8"]
ONLY_I32 = "def supports(call): return call.inputs[0].type == 'i32'"
SHORT = ["--match", "N<=8"]
HALVES = ["--match", "fill=halves"]


def check_twice(folder, kernel, *, expect, options="", reference="2 * x", more="", plan=SHORT):
    (folder / "ops.py").write_text(DEFINITION.format(options, reference) + more)
    (folder / "mine.py").write_text(f"import numpy as np\ndef twice(x): return {kernel}\n")
    plan = ["--define", "ops.py", "--suite", "quick", *plan, "--no-diagnosis"]
    return check_file(folder, "mine.py", plan=plan, expect=expect)


@pytest.mark.parametrize(
    ("statements", "status"),
    [
        ({"ON_LOAD": "fesetround(FE_TOWARDZERO)"}, 1),
        ({"BEFORE": "fesetround(FE_TOWARDZERO)"}, 1),
        ({"BEFORE": "fesetround(FE_TONEAREST)", "AFTER": "fesetround(FE_UPWARD)"}, 0),
        ({"BEFORE": "fedisableexcept(FE_ALL_EXCEPT)", "AFTER": "feenableexcept(FE_INVALID)"}, 0),
    ],
)
def test_a_plug_in_keeps_its_floating_point_mode_to_itself(statements, status, tmp_path):
    flags = [f"-D{name}={statement}" for name, statement in statements.items()]
    source = ROOT / "tests" / "check" / "host_gradient.c"
    impl = compile_plugin(source, tmp_path / "mine.so", "-D_GNU_SOURCE", "-frounding-math", *flags)
    plan = ["--suite", "quick", "--op", "gradient", "--match", "n<=64", "--no-diagnosis"]
    check_file(tmp_path, impl, plan=plan, expect=status)
    assert statuses(tmp_path)["pass"] > 30


@pytest.mark.parametrize(
    ("answer", "factor", "status", "words"),
    [
        ("(np.allclose(e, o), 'it differs')", 3, 1, "it differs"),
        ("(np.allclose(e, o), 'it differs')", 2, 0, "PASSED"),
        ("np.abs(e - o).max()", 3, 2, "give True, False or a reason"),
        ("list(np.flatnonzero(e != o))", 3, 2, "give True, False or a reason"),
        ("''", 2, 2, "give True, False or a reason"),
    ],
)
def test_only_a_plain_yes_from_accept_passes(answer, factor, status, words, tmp_path):
    options = f"accept=lambda inputs, e, o: {answer}"
    done = check_twice(tmp_path, f"{factor} * x", options=options, expect=status)
    assert words in done.stdout + done.stderr


def test_supports_may_decline_with_a_pair(tmp_path):
    supports = "def supports(call): return call.inputs[0].type == 'i32', 'i32 only'"
    (tmp_path / "mine.py").write_text(SELECT + supports)
    check_file(tmp_path, "mine.py", plan=FEW_SELECTS)
    assert "i32 only" in (tmp_path / "out.jsonl").read_text()


def test_a_status_beside_out_gets_advice(tmp_path):
    (tmp_path / "mine.py").write_text("def scan(values, out): return 0")
    done = check_file(tmp_path, "mine.py", plan=["--case=scan/i32/3", "--no-diagnosis"], expect=1)
    assert "a function that writes to out returns None" in done.stdout


@pytest.mark.parametrize("utils", ["utils", "__import__('utils')"], ids=["eager", "lazy"])
@pytest.mark.parametrize(("kernel_factor", "status"), [(3, 1), (2, 0)])
def test_kernel_and_reference_each_import_their_own_neighbour(
    utils, kernel_factor, status, tmp_path
):
    for folder, factor in (("reference", 2), ("kernel", kernel_factor)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "utils.py").write_text(f"FACTOR = {factor}")
    definition = "import utils" + DEFINITION.format("", "utils.FACTOR * x")
    (tmp_path / "reference" / "ops.py").write_text(definition)
    imports = "import utils\n" if utils == "utils" else ""
    (tmp_path / "kernel" / "mine.py").write_text(
        f"{imports}def twice(x): return {utils}.FACTOR * x"
    )
    plan = ["--define", "reference/ops.py", "--case", "twice/f32/N=9", "--no-diagnosis"]
    check_file(tmp_path, "kernel/mine.py", plan=plan, expect=status)


def test_elements_that_are_not_judged_draw_a_warning(tmp_path):
    words, reference = "those are not judged", "np.where(x > 0, x, -np.inf)"
    assert words in check_twice(tmp_path, "abs(x)", reference=reference, expect=0).stdout
    assert words not in check_twice(tmp_path, reference, reference=reference, expect=0).stdout
    check_twice(tmp_path, "abs(x)", reference=reference, options="exact='bits'", expect=1)


def test_a_defined_operation_without_its_function_is_named(tmp_path):
    more = DEFINITION.format("", "3 * x").replace("twice", "thrice")
    done = check_twice(tmp_path, "2 * x", more=more, expect=0)
    assert "mine thrice went unchecked" in done.stdout and "no function thrice" in done.stdout
    seam("report", "out.jsonl", "--out", "report.md", cwd=tmp_path)
    assert "thrice went unchecked" in (tmp_path / "report.md").read_text()


def test_an_operation_that_was_asked_for_and_declined_is_named(tmp_path):
    done = check_file(tmp_path, build_scan(tmp_path), "--op", "select", "--match", "n<=40")
    assert "mine select went unchecked" in done.stdout
    assert "scan went unchecked" not in done.stdout


def test_a_function_that_supports_forgot_is_named(tmp_path):
    supports = """
def gradient(values): pass
def supports(call):
    if call.op == "select": return call.inputs[0].type == "i32"
"""
    (tmp_path / "mine.py").write_text(SELECT + supports)
    done = check_file(tmp_path, "mine.py", plan=["--suite", "quick"])
    assert "mine gradient went unchecked" in done.stdout
    assert done.stdout.count("went unchecked") == 1


@pytest.mark.parametrize(
    ("mistake", "words"), [("none", "vector, and accepts this result"), ("any_data", "vector too")]
)
def test_a_wrong_vector_is_named_as_such(mistake, words, tmp_path):
    vector = tmp_path / "vector"
    vector.mkdir()
    (vector / "case.json").write_text(json.dumps({"op": "scan", "params": {"combine": "sum"}}))
    np.save(vector / "in0.npy", np.ones(3, np.int32))
    np.save(vector / "out0.npy", np.zeros(3, np.int32))
    impl = build_scan(tmp_path, mistake)
    done = check_file(tmp_path, impl, plan=["--vectors", vector], expect=1)
    assert f"the reference disagrees with the {words}" in done.stdout


@pytest.mark.parametrize(
    ("options", "kernel", "reference", "status"),
    [
        ("", "np.where(x >= 0, 1, -1).astype('f4')", "np.sign(x)", 1),
        ("exact='bits'", "np.floor(x + 0.5)", "np.rint(x) + 0", 1),
        ("exact='bits'", "np.rint(x)", "np.rint(x)", 0),
        ("", "x / np.sqrt((x * x).sum())", "x / np.linalg.norm(x)", 0),
    ],
)
def test_zeros_and_halves_are_met(options, kernel, reference, status, tmp_path):
    check_twice(tmp_path, kernel, options=options, reference=reference, expect=status, plan=HALVES)


def test_a_difference_that_only_a_step_excuses_draws_a_warning(tmp_path):
    for kernel, is_warned in (("np.floor(x + 0.5)", True), ("np.rint(x)", False)):
        done = check_twice(tmp_path, kernel, reference="np.rint(x)", expect=0, plan=HALVES)
        assert ("at a step of the function" in done.stdout) == is_warned


@pytest.mark.parametrize("terms", ["select f32 impl=mien", "scan f32"])
def test_a_requirement_that_meets_no_case_is_named(terms, tmp_path):
    (tmp_path / "known.txt").write_text(f"require select i32\nrequire {terms}")
    (tmp_path / "mine.py").write_text(SELECT + ONLY_I32)
    done = check_file(tmp_path, "mine.py", "--expect", "known.txt", plan=FEW_SELECTS)
    assert f"1 requirement of known.txt met no case of this run, such as `{terms}`" in done.stdout


def test_a_budget_does_not_excuse_a_requirement(tmp_path):
    (tmp_path / "known.txt").write_text("require select type!=i32")
    (tmp_path / "mine.py").write_text(SELECT + ONLY_I32)
    plan = ["--op", "select", "--budget", "1", "--expect", "known.txt"]
    assert "before any such case ran" in check_file(tmp_path, "mine.py", plan=plan, expect=2).stderr
    seam("report", "out.jsonl", "--out", "report.md", cwd=tmp_path, expect=None)
    assert "before any such case ran" in (tmp_path / "report.md").read_text()


def test_a_named_case_that_is_declined_is_counted(tmp_path):
    (tmp_path / "mine.py").write_text(SELECT + ONLY_I32)
    done = check_file(
        tmp_path, "mine.py", plan=["--case=select/i32+u8/3", "--case=select/f32+u8/3"]
    )
    assert "mine declined 1 of the cases" in done.stdout


@pytest.mark.parametrize(("excess", "status"), [(0, 0), (1, 1)])
def test_a_count_may_have_any_integer_type(excess, status, tmp_path):
    kernel = SELECT.replace("len(kept)", f"np.int32(len(kept) + {excess})")
    (tmp_path / "mine.py").write_text(f"import numpy as np\n{kernel}")
    check_file(
        tmp_path, "mine.py", plan=["--case=select/i32+u8/9", "--no-diagnosis"], expect=status
    )


def test_a_decorator_that_hides_the_signature_gets_advice(tmp_path):
    hide = "def hide(f): return lambda *args, **keywords: f(*args, **keywords)\n@hide"
    (tmp_path / "mine.py").write_text(hide + SELECT)
    done = check_file(
        tmp_path, "mine.py", plan=["--case=select/i32+u8/9", "--no-diagnosis"], expect=1
    )
    assert "functools.wraps" in done.stdout


@pytest.mark.parametrize("values", [["a<b", "a>b"], ["<", ">"], ["n", "N"], [2**62, 2**62 + 1]])
@pytest.mark.parametrize(("kernel", "status"), [("x if how == FIRST else -x", 0), ("-x", 1)])
def test_values_that_would_be_spelt_alike_are_both_tried(values, kernel, status, tmp_path):
    head = f"FIRST = {values[0]!r}\n"
    signature = f'@seamtest.op("x: f32[N] -> y: f32[N]", params={{"how": {values}}})\n'
    function = "def signed(x, *, how): return "
    write(
        tmp_path,
        head + signature + function + "x if how == FIRST else -x",
        head + function + kernel,
    )
    check(tmp_path, *SHORT, "--no-diagnosis", expect=status)


@pytest.mark.parametrize(
    ("kernel", "status"), [("np.cumsum(x**3)[-1]", 0), ("(x**3).sum() + 1", 1)]
)
def test_a_sum_of_cubes_is_exact_only_while_an_f32_holds_it(kernel, status, tmp_path):
    signature = (
        '@seamtest.op("x: f32[N] -> y: f32[]", exact="integers", values={"x": "range(0,40)"})'
    )
    write(
        tmp_path,
        signature + "\ndef cubes(x): return (x**3).sum()",
        f"def cubes(x): return {kernel}",
    )
    check(tmp_path, "--match", "N>=1000", "--match", "N<=5000", "--no-diagnosis", expect=status)


def test_the_other_infinity_draws_a_warning(tmp_path):
    reference = "np.where(x > 0, x, -np.inf)"
    done = check_twice(tmp_path, reference.replace("-np", "np"), reference=reference, expect=0)
    assert "where the reference gives NaN or an infinity" in done.stdout


def test_a_rule_may_name_an_extent_in_another_letter_case(tmp_path):
    signature = '@seamtest.op("x: f32[Len] -> y: f32[]")\n'
    write(tmp_path, signature + "def total(x): return x.sum()", "def total(x): return x[:4].sum()")
    for rule, status in (("len>=5", 0), ("LEN>=6", 1)):
        (tmp_path / "known.txt").write_text(f"fail total {rule} # the tail\n")
        check(
            tmp_path, "--match", "Len<=8", "--expect", "known.txt", "--no-diagnosis", expect=status
        )


COMPILING = """
import ctypes, os, subprocess, tempfile
with tempfile.TemporaryDirectory() as folder:
    {}
    extra = ctypes.CDLL(folder + "/k.so").extra()
def select(values, flags):
    kept = values[flags != 0]
    return kept + extra, len(kept)
"""


@pytest.mark.parametrize(
    "command",
    [
        "subprocess.run(['cc', '-shared', 'kern.c', '-o', folder + '/k.so'])",
        "os.system(f'cc -shared kern.c -o {folder}/k.so')",
    ],
)
def test_a_source_that_the_module_compiles_is_part_of_the_build(command, tmp_path):
    (tmp_path / "mine.py").write_text(COMPILING.format(command) + ONLY_I32)
    for extra, status in ((0, 0), (1, 2)):
        (tmp_path / "kern.c").write_text(f"int extra(void) {{ return {extra}; }}")
        check_file(tmp_path, "mine.py", "--resume", plan=FEW_SELECTS, expect=status)


def test_a_budget_that_allows_few_cases_makes_a_thin_pass(tmp_path):
    kernel = "__import__('time').sleep(0.1) or 2 * x"
    done = check_twice(tmp_path, kernel, plan=["--budget", "0.2"], expect=0)
    assert "BUT THINLY" in done.stdout and "the time budget allowed only" in done.stdout
    seam("report", "out.jsonl", "--out", "report.md", cwd=tmp_path)
    assert "the time budget allowed only" in (tmp_path / "report.md").read_text()
