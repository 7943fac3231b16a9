"""The planted faults and the right implementations, as their own tables give them."""

import subprocess

from harness import BUILD, seam

FOLDER = BUILD / "faults"


def catalogue(*args):
    done = subprocess.run([FOLDER / "catalogue", *args], capture_output=True, text=True, check=True)
    return [row.split("\t") for row in done.stdout.splitlines()]


def planted(fault, tile=128, **options):
    rest = "".join(f",{name}={value}" for name, value in options.items())
    return f"{FOLDER / 'planted.so'}:fault={fault},tile={tile}{rest}"


def check(impl, *args, expect):
    return seam("check", "--impl", impl, "--no-diagnosis", "--jobs", 1, *args, expect=expect)
