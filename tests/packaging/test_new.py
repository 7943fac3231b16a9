"""`seam new` refuses what it cannot do well, and never overwrites."""

import resource

import pytest

from harness import BUILD, seam


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mine"], "--lang"),
        (["--lang", "c"], "name"),
        (["mine", "--lang", "fortran"], "fortran"),
        (["mine", "yours", "--lang", "c"], "yours"),
        (['a"b', "--lang", "c"], "cannot name"),
        (["mine\n", "--lang", "c"], "cannot name"),
        (["", "--lang", "c"], "cannot name"),
        (["x" * 61, "--lang", "c"], "cannot name"),
        (["absent/mine", "--lang", "c"], "No such file"),
    ],
)
def test_a_mistake_gets_one_line_and_makes_nothing(tmp_path, arguments, cause):
    done = seam("new", *arguments, expect=2, cwd=tmp_path)
    assert done.stderr.count("\n") == 1
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_an_existing_project_is_left_alone(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "plugin.c").write_text("my work")
    assert "already exists" in seam("new", tmp_path / "mine", "--lang", "c", expect=2).stderr
    assert [file.read_text() for file in (tmp_path / "mine").iterdir()] == ["my work"]


def test_a_failed_write_leaves_no_half_project(tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    seam("new", tmp_path / "mine", "--lang", "c", expect=2, preexec_fn=limit_files)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("language", ["c", "CUDA", "opencl", "python"])
def test_every_placeholder_is_filled(tmp_path, language):
    seam("new", "my-sum/", "--lang", language, cwd=tmp_path)
    files = {file.name: file.read_text() for file in (tmp_path / "my-sum").iterdir()}
    assert files["README.md"].startswith("# my-sum\n")
    assert not [name for name, text in files.items() if "@" in text]
    assert "my-sum.py" in files or f'HINTS "{BUILD}"' in files["CMakeLists.txt"]
