"""The worker process for a Python module or a Python definition. The harness starts it.

Usage: python3 seam_worker.py PLUGIN libseam-worker.so
"""

import ctypes
import faulthandler
import os
import signal
import sys
from pathlib import Path

from seam_bridge import abi
from seam_bridge.definitions import Definitions
from seam_bridge.imports import report_loaded_files
from seam_bridge.operation import OPERATIONS
from seam_bridge.slots import Slots


def main() -> int:
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        return 2
    # Ctrl-C must end the worker, and not turn into the verdict of whichever case it interrupts.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout = sys.stderr
    _, module, library = sys.argv
    sys.argv = [module]  # for a module that parses its arguments when it is imported
    worker = ctypes.CDLL(library)
    # A crash prints the traceback, and so does a stray access that the worker survives.
    faulthandler.enable()
    faulthandler.register(worker.seam_worker_traceback_signal())
    report_loaded_files(worker.seam_worker_note_file)
    worker.seam_worker_describe.restype = ctypes.c_char_p
    OPERATIONS.describe = worker.seam_worker_describe
    worker.seam_worker_departures.restype = ctypes.c_char_p
    OPERATIONS.departures = worker.seam_worker_departures
    host = abi.Host(define=abi.DEFINE(Definitions().define))
    if not module.endswith(".py"):
        worker.seam_worker_set_host(ctypes.byref(host))
        return int(worker.seam_worker_main_file(os.fsencode(module)))
    slots = Slots(Path(module), worker.seam_worker_warn)
    host.claim = abi.CLAIM(slots.claim)
    worker.seam_worker_set_host(ctypes.byref(host))
    return int(worker.seam_worker_main(ctypes.byref(slots.table)))


if __name__ == "__main__":
    sys.exit(main())
