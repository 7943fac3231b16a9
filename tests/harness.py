"""What the tests that drive the command have in common."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("SEAM_BUILD", ROOT / "build")).resolve()
SEAM = BUILD / "bin" / "seam"
SHARED = ROOT.parent / "shared"


def seam(*args, expect=0, **options):
    """Runs the command and asserts its exit status, unless `expect` is None."""
    done = subprocess.run(
        [SEAM, *map(str, args)], capture_output=True, text=True, check=False, **options
    )
    assert expect in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def records(path, kind=None):
    """The records of a results file: all, or those of one kind (header, case, cause, end)."""
    every = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
    return [record for record in every if kind in (None, record.get("record", "case"))]


def compile_plugin(source, output, *flags):
    """Builds a plug-in from one C file, as a vendor would."""
    command = ["cc", "-O2", "-shared", "-fPIC", f"-I{ROOT / 'include'}", *flags]
    subprocess.run([*command, source, "-o", output, "-lm"], check=True)
    return output


def require_impl(name):
    """Skips the test if the plug-in was left out of this build."""
    if not any((BUILD / "lib" / "seam" / f"{name}{end}").exists() for end in (".so", ".py")):
        pytest.skip(f"{name} is not in this build")


def require_shared(relative):
    """The path of a public test file. Skips the test if it is absent."""
    if not (SHARED / relative).exists():
        pytest.skip(f"../shared/{relative} is absent")
    return SHARED / relative
