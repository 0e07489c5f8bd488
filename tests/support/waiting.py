"""Runs that wait, and their tickets."""

import contextlib
import os
import select
import subprocess
import time
from pathlib import Path

from support.jobs import HOLDER
from support.processes import wait_for
from support.tree import nvidia_uuid


class Waiter:
    """A run with --wait, which holds its devices from when it gets them until it is ended."""

    def __init__(self, accelctl, *flags):
        self.process = subprocess.Popen(
            accelctl.command("run", "--wait", "--verbose", "--quiet", *flags, "--", *HOLDER),
            env=accelctl.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            text=True)

    def in_queue(self):
        assert any("waiting for devices" in line for line in self.process.stderr)
        return self

    def has_started(self):
        return bool(select.select([self.process.stdout], [], [], 0)[0])

    def devices(self):
        """Waits for it to start, and gives the indexes of its NVIDIA GPUs."""
        wait_for(self.has_started)
        ids = self.process.stdout.readline().strip().split(",")
        return [index for index in range(8) if nvidia_uuid(index) in ids]

    def end(self):
        self.process.stdin.close()
        assert self.process.wait() == 0

    def sleeps(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("\nvoluntary_ctxt_switches:")[2].split()[0])

    def let_it_poll(self):
        """Returns once it has looked at the queue several times."""
        before = self.sleeps()
        wait_for(lambda: self.sleeps() > before + 10)


@contextlib.contextmanager
def waiters_of(accelctl):
    """Gives a function that starts one."""
    started = []

    def start(*flags):
        started.append(Waiter(accelctl, *flags))
        return started[-1]

    with contextlib.ExitStack() as stack:
        try:
            yield start
        finally:
            for waiter in started:
                waiter.process.kill()
                stack.enter_context(waiter.process)


def lease_directory(accelctl):
    return Path(accelctl.env["ACCELCTL_STATE_DIR"]) / "leases"


def tickets(accelctl):
    return sorted(lease_directory(accelctl).glob("ticket-*"))


def age(ticket):
    """Saves the wait until a stopped job's ticket is too old to count."""
    os.utime(ticket, (time.time() - 10,) * 2)
