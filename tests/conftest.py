"""Gives every test the same environment, and shows a wholly skipped file as skipped in CTest."""

import os
import sys
from pathlib import Path

# seam runs users' Python with the python3 on PATH, and the system's may lack NumPy.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

SKIP_RETURN_CODE = 77
NOTHING_COLLECTED = 5  # as when a whole file is skipped


def pytest_sessionfinish(session, exitstatus):
    stats = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus in (0, NOTHING_COLLECTED) and stats.get("skipped") and not stats.get("passed"):
        session.exitstatus = SKIP_RETURN_CODE
