"""Keeps fork servers running, so that a worker starts with its libraries imported."""

from __future__ import annotations

import atexit
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence

from seamtest.installation import prefix

# Libraries that open no device when they are imported, which would not survive a fork.
ALWAYS_IMPORTED = ("numpy", "ml_dtypes", "cloudpickle", "seamtest.kernel")
IMPORTED_IF_IN_USE = ("torch", "triton", "triton.runtime.interpreter", "cupy", "jax", "pytest")
MOST_SERVERS = 3


class ForkServer:
    def __init__(self, environment: Mapping[str, str], modules: Sequence[str]) -> None:
        self.owner = os.getpid()
        self.folder = tempfile.TemporaryDirectory(prefix="seam-", dir=socket_folder())
        self.address = f"{self.folder.name}/socket"
        script = prefix() / "lib/seam/python/seam_fork_server.py"
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(self.address)
            listener.listen()
            paths = json.dumps(import_paths())
            self.process = subprocess.Popen(
                [sys.executable, script, str(listener.fileno()), paths, *modules],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                env={"OMP_WAIT_POLICY": "passive", **environment},
            )
        atexit.register(self.stop)
        assert self.process.stdout
        self.process.stdout.read()  # the imports count against no budget

    def stop(self) -> None:
        if os.getpid() == self.owner:
            with self.process:
                self.process.kill()
            self.folder.cleanup()


def socket_folder() -> str | None:
    """A socket's path holds 107 bytes at most."""
    return "/tmp" if len(os.fsencode(tempfile.gettempdir())) > 70 else None


def import_paths() -> list[str]:
    return [os.path.abspath(path) for path in sys.path]


_servers: dict[object, ForkServer] = {}
_lock = threading.Lock()


def through_fork_server(environment: Mapping[str, str], needed: Sequence[str]) -> dict[str, str]:
    """The environment in which `seam` gets warm workers.

    Libraries read variables when they are imported, so each environment has its own server.
    """
    lasting = {k: v for k, v in environment.items() if k != "PYTEST_CURRENT_TEST"}
    in_use = {*sys.modules, *needed}
    modules = (*ALWAYS_IMPORTED, *(m for m in IMPORTED_IF_IN_USE if m.split(".")[0] in in_use))
    key = (os.getpid(), frozenset(lasting.items()), modules)
    with _lock:
        server = _servers.pop(key, None)
        if server is None or server.process.poll() is not None:
            server = ForkServer(lasting, modules)
        _servers[key] = server
        if len(_servers) > MOST_SERVERS:
            _servers.pop(next(iter(_servers))).stop()
    relay = str(prefix() / "lib/seam/seam-relay")
    return {**environment, "SEAM_PYTHON": relay, "SEAM_FORK_SERVER": server.address}
