"""Which files are opened, as inotify tells it."""

import contextlib
import ctypes
import os
import struct
from pathlib import Path

IN_OPEN = 0x20
IN_ISDIR = 0x40000000


@contextlib.contextmanager
def files_opened(root):
    """Yields a set, which after the block holds each file under root that anyone opened."""
    libc = ctypes.CDLL(None)
    fd = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    assert fd >= 0
    watches = {libc.inotify_add_watch(fd, os.fsencode(directory), IN_OPEN): Path(directory)
               for directory, _, _ in list(os.walk(root))}
    opened = set()
    with open(fd, "rb", buffering=0) as events:
        yield opened
        data = events.read(2**20) or b""
    while data:
        watch, mask, _, length = struct.unpack_from("iIII", data)
        if not mask & IN_ISDIR:
            opened.add(watches[watch] / os.fsdecode(data[16:16 + length].rstrip(b"\0")))
        data = data[16 + length:]
