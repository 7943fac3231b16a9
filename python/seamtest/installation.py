"""Where the `seam` command and its libraries lie."""

import functools
import os
import sys
from pathlib import Path


@functools.cache
def prefix() -> Path:
    """The folder that holds bin/seam."""
    package = Path(__file__).resolve().parent
    in_wheel, in_prefix, in_checkout = (
        package / "prefix",
        package / "../../../..",
        package / "../..",
    )
    for folder in (in_wheel, in_prefix, in_checkout / os.environ.get("SEAM_BUILD", "build")):
        if (folder / "lib/seam/seam-relay").is_file():
            return folder.resolve()
    raise FileNotFoundError(f"{package} has no seam beside it: install the wheel, or build seam")


def main() -> None:
    """The wheel's `seam` command, whose workers run this environment's Python."""
    os.environ.setdefault("SEAM_PYTHON", sys.executable)
    os.execv(prefix() / "bin/seam", ["seam", *sys.argv[1:]])
