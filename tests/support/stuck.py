"""A file whose reads never return, made with FUSE; see tests/reference/stuck_file.c."""

import contextlib
import os
import subprocess
from pathlib import Path

from support.processes import wait_for
from support.product import SOURCE, require


@contextlib.contextmanager
def stuck(accelctl, file, scratch):
    """Yields a gate. For the product, the file is stuck for as long as that path exists."""
    program, gate = scratch / "stuck_file", scratch / "gate"
    built = subprocess.run(["cc", "-D_FILE_OFFSET_BITS=64", SOURCE / "tests/reference/stuck_file.c",
                            "-lfuse3", "-o", program]).returncode == 0
    require(built and os.access("/dev/fuse", os.W_OK), "FUSE")
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", program, file, gate]) as server:
        try:
            wait_for(lambda: str(file) in Path(f"/proc/{server.pid}/mounts").read_text())
            accelctl.prefix = ["nsenter", "--user", "--mount", "--preserve-credentials",
                               f"--target={server.pid}"]
            gate.touch()
            yield gate
        finally:
            gate.unlink(missing_ok=True)
            server.kill()
