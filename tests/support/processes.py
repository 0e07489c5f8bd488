"""Watching a test's own processes."""

import time
from pathlib import Path


def wait_for(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never came")


def read_or_empty(path):
    try:
        return path.read_bytes()
    except OSError:
        return b""


def entries(directory):
    """Empty if it is gone, as a process's can be at any moment."""
    try:
        return list(directory.iterdir())
    except OSError:
        return []


def all_processes():
    return [path for path in entries(Path("/proc")) if path.name.isdigit()]


def status_of(process):
    """Its state, its parent's PID and so on; empty if it is gone."""
    return read_or_empty(process / "stat").rpartition(b") ")[2].split()


def is_running(process):
    """A killed process's main thread can be a zombie while the kernel holds another."""
    return any(read_or_empty(thread / "stat").rpartition(b") ")[2][:1] not in (b"", b"Z", b"X")
               for thread in entries(process / "task"))


def workers_of(accelctl, source=None):
    """The running workers that this test started, known by its environment."""
    mark = f"FAKE_SCRIPTS={accelctl.libraries}\0".encode()
    found = set()
    for process in all_processes():
        if read_or_empty(process / "comm") != b"accelctl-worker\n" or not is_running(process):
            continue
        for thread in entries(process / "task"):
            words = read_or_empty(thread / "cmdline").split(b"\0")
            if mark in read_or_empty(thread / "environ") and source in (None, words[1:2] and
                                                                        words[1].decode()):
                found.add(int(process.name))
    return found


def zombies_of(parent):
    return sum(status_of(process)[:2] == [b"Z", str(parent).encode()]
               for process in all_processes())
