"""Imports the slow libraries once, then forks a worker for each seam-relay that connects.

Usage: python3 seam_fork_server.py SOCKET_FD SYS_PATH_AS_JSON MODULE...

It runs none of the user's code, so each worker starts clean. It ends when its input closes.
"""

import contextlib
import fcntl
import gc
import importlib
import json
import os
import resource
import select
import signal
import socket
import struct
import sys
import traceback
from pathlib import Path
from typing import NoReturn

import seam_worker

DESCRIPTORS = 6  # as in relay.c


def words_of(pid: int, name: str) -> list[str]:
    return os.fsdecode(Path(f"/proc/{pid}/{name}").read_bytes()).split("\0")[:-1]


def become_worker(relay: int, descriptors: list[int]) -> NoReturn:
    """Takes on the relay's descriptors, process group, folder, environment and arguments."""
    status = 2
    try:
        spare = [fcntl.fcntl(each, fcntl.F_DUPFD, 2 * DESCRIPTORS) for each in descriptors]
        for each in descriptors:
            os.close(each)
        for target, each in enumerate(spare):
            os.dup2(each, target)
            os.close(each)
        os.setpgid(0, relay)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.chdir(f"/proc/{relay}/cwd")
        os.environ.update(word.partition("=")[::2] for word in words_of(relay, "environ"))
        sys.argv = words_of(relay, "cmdline")[1:]
        status = seam_worker.main()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def serve(listener: socket.socket) -> None:
    relays: dict[int, socket.socket] = {}  # by their workers
    woken, waker = socket.socketpair()
    waker.setblocking(False)
    signal.set_wakeup_fd(waker.fileno())
    signal.signal(signal.SIGCHLD, lambda *_: None)
    watched = [0, listener.fileno(), woken.fileno()]
    while 0 not in (ready := select.select(watched, [], [])[0]):
        if woken.fileno() in ready:
            woken.recv(4096)
        for worker in list(relays):
            ended, status = os.waitpid(worker, os.WNOHANG)
            if ended:
                with relays.pop(worker) as relay, contextlib.suppress(OSError):
                    relay.send(struct.pack("i", status))
        if listener.fileno() not in ready:
            continue
        relay, _ = listener.accept()
        descriptors = socket.recv_fds(relay, 1, DESCRIPTORS)[1]
        if not descriptors:  # it was killed meanwhile
            relay.close()
            continue
        pid = struct.unpack("3i", relay.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
        if (worker := os.fork()) == 0:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for each in (listener, woken, waker, relay, *relays.values()):
                each.close()
            become_worker(pid, descriptors)
        relays[worker] = relay
        for descriptor in descriptors:
            os.close(descriptor)


def main() -> None:
    _, descriptor, paths, *modules = sys.argv
    os.setpgid(0, 0)  # out of Ctrl-C's reach
    # A worker needs the lowest descriptors, so no library may get one of them.
    given = int(descriptor)
    listener = socket.socket(fileno=fcntl.fcntl(given, fcntl.F_DUPFD_CLOEXEC, DESCRIPTORS))
    os.close(given)
    while os.open(os.devnull, os.O_RDONLY) < DESCRIPTORS - 1:
        pass
    sys.path[1:] = json.loads(paths)
    for module in modules:
        with contextlib.suppress(Exception):  # a worker that needs it will say what is wrong
            importlib.import_module(module)
    gc.freeze()
    os.close(1)  # which says that it is ready
    os.open(os.devnull, os.O_WRONLY)
    serve(listener)


if __name__ == "__main__":
    main()
