"""The worker process for `--impl MODULE.py`. The harness starts it; people do not.

Usage: python3 seam_worker.py MODULE.py libseam-worker.so
"""

import ctypes
import signal
import sys
from pathlib import Path

from seam_bridge.abi import Plugin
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
    slots = Slots(Path(module))
    serve = ctypes.CDLL(library).seam_worker_main
    serve.argtypes = [ctypes.POINTER(Plugin)]
    return int(serve(slots.table))


if __name__ == "__main__":
    sys.exit(main())
