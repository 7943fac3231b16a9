"""The worker process for `--impl MODULE.py`. The harness starts it; people do not.

Usage: python3 seam_worker.py MODULE.py libseam-worker.so
"""

import ctypes
import faulthandler
import signal
import sys
from pathlib import Path

from seam_bridge.abi import Plugin
from seam_bridge.imports import report_loaded_files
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
    slots = Slots(Path(module), worker.seam_worker_warn)
    serve = worker.seam_worker_main
    serve.argtypes = [ctypes.POINTER(Plugin)]
    return int(serve(slots.table))


if __name__ == "__main__":
    sys.exit(main())
