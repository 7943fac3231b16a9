"""A mistake in a definition gets a message that names it, and is never the kernel's fault."""

import pytest

from defining import RIGHT_SUM, ROW_SUM, check, run, write

F32 = 'types={"T": "f32"}'


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (f'"x: T[N] y: T[N]", {F32}', ["->", "column 9"]),
        (f'"x: T[N -> y: T[N]", {F32}', ["]", "column 8"]),
        (f'"x: U[N] -> y: T[N]", {F32}', ["U", "column 4"]),
        (f'"x: T[N], x: T[N] -> y: T[N]", {F32}', ["x", "column 10"]),
        (f'"x: T[A,B,C,D,E,F,G] -> y: T[A]", {F32}', ["6", "column 18"]),
        ('"x: T[N] -> y: T[N]", types={"T": "f24"}', ["f24"]),
        (f'"x: T[N] -> y: T[N]", {F32}, values={{"z": "flags"}}', ["no input z"]),
        (f'"x: T[N] -> y: T[N]", {F32}, values={{"x": "index(N)"}}', ["for integers"]),
        (f'"x: T[N] -> y: T[N]", {F32}, empty="Q"', ["Q"]),
        (f'"x: T[N] -> y: T[N]", {F32}, exact="always"', ["always"]),
        (f'"x: T[N] -> y: T[N]", {F32}, work="2*Q"', ["Q"]),
        (f'"x: T[N] -> y: T[N]", {F32}, slack=0', ["slack"]),
    ],
)
def test_a_bad_declaration_is_pointed_at(tmp_path, arguments, words):
    write(tmp_path, f"@seamtest.op({arguments})\ndef same(x): return x")
    said = run(tmp_path, "list", "ops", expect=2).stderr
    assert all(word in said for word in ["ops.py", *words]), said


def test_a_file_with_no_definition_is_refused(tmp_path):
    write(tmp_path, "")
    assert "ops.py" in run(tmp_path, "list", "ops", expect=2).stderr


@pytest.mark.parametrize("body", ["raise KeyError('lost')", "os.abort()", "return x"])
def test_a_broken_reference_is_blamed(tmp_path, body):
    write(tmp_path, ROW_SUM.replace("return x.sum(-1)", body), RIGHT_SUM)
    done = check(tmp_path, "--case", "row_sum/f32/M=2,N=3", expect=2)
    assert "reference" in done.stdout + done.stderr
    assert "FAIL " not in done.stdout and "no case matches" not in done.stdout


def test_parameters_may_have_the_names_of_settings(tmp_path):
    shift = "def shift(x, *, seed, fill, offset): return x + seed + fill * offset"
    params = '{"seed": [1, 20], "fill": [0.5, 2.5], "offset": [3, 4]}'
    write(tmp_path, f'@seamtest.op("x: T[N] -> y: T[N]", {F32}, params={params})\n{shift}', shift)
    case = "shift/f32/N=5/seed=20,fill=2.5,offset=4"
    check(tmp_path, "--case", case)
    (tmp_path / "mine.py").write_text("def shift(x, **params): return x + 30")
    check(tmp_path, "--case", case)
    check(tmp_path, "--case", case.replace("seed=20", "seed=1"), expect=1)


def test_a_definition_hides_the_built_in_operation_of_its_name(tmp_path):
    reverse = "def scan(x): return x[::-1]"
    write(tmp_path, f'@seamtest.op("x: T[N] -> y: T[N]", {F32}, exact="bits")\n{reverse}', reverse)
    check(tmp_path, "--case", "scan/f32/N=9")
