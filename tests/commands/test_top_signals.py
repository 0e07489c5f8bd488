"""Sending a signal from top, to real processes."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.processes import read_or_empty, wait_for
from support.product import require
from support.ps import RENDER
from support.terminal import FAST
from support.tree import add_radeon

# It starts a child that holds the node and notes its signals, and then becomes the command.
WITH_HOLDER = """
import os, signal, sys
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
if os.fork():
    os.execv(sys.argv[2], sys.argv[2:])
awaited = {signal.SIGTERM, signal.SIGINT, signal.SIGUSR2}
signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
os.open(sys.argv[1], os.O_PATH)
with open("holder", "w", buffering=1) as log:
    print(os.getpid(), file=log)
    while (number := signal.sigwait(awaited)) != signal.SIGUSR2:
        print(number.name, file=log)
"""


class Holder:
    def __init__(self, terminal):
        self.log = terminal.directory / "holder"
        wait_for(lambda: read_or_empty(self.log))
        self.pid = int(self.log.read_text())

    def signals(self):
        return self.log.read_text().split()[1:]

    def end(self):
        os.kill(self.pid, signal.SIGUSR2)
        wait_for(lambda: not Path(f"/proc/{self.pid}").exists())


def await_a_later_list(terminal, row):
    """A process is refused until a list has been read a clock tick after its start."""
    for _ in range(2):
        terminal.until(without=re.escape(terminal.until(row).splitlines()[0]))


@pytest.fixture
def holder(tree, accelctl, terminal):
    add_radeon(tree)
    tree.node(RENDER)
    accelctl.go_live()
    accelctl.use_sources("kernel")
    terminal.start(*FAST, under=[sys.executable, "-c", WITH_HOLDER, RENDER], LD_PRELOAD="")
    holder = Holder(terminal)
    terminal.until("1 device")
    terminal.press("/", str(holder.pid), "Enter")
    await_a_later_list(terminal, rf"^▸ +0 +{holder.pid} ")
    return holder


def test_a_signal_is_sent_only_when_confirmed(terminal, holder):
    for answer in ("n", "Enter", "Escape"):
        terminal.press("k")
        terminal.until(f"Send SIGTERM to {holder.pid} ")
        terminal.press(answer)
        terminal.until("No signal was sent: cancelled")
    terminal.press("k", "Right")
    terminal.until(f"Send SIGINT to {holder.pid} ")
    terminal.press("y")
    terminal.until(f"Sent SIGINT to {holder.pid}")
    wait_for(holder.signals)
    assert holder.signals() == ["SIGINT"]
    holder.end()
    terminal.quit()


def test_a_process_that_ends_before_the_confirmation(terminal, holder):
    terminal.press("k")
    terminal.until(f"Send SIGTERM to {holder.pid} ")
    holder.end()
    terminal.press("y")
    terminal.until("No signal was sent: it has ended")


def test_a_process_that_has_ended_since_the_pause(terminal, holder):
    terminal.press("p")
    terminal.until("PAUSED")
    holder.end()
    terminal.press("k")
    terminal.until("No signal was sent: it has ended")


# The first process of a PID namespace. On request, it replaces a holder by one of the same PID.
REUSER = """
import os, subprocess, sys
def start():
    with open("/proc/sys/kernel/ns_last_pid", "w") as last:
        last.write("4999")
    with open(sys.argv[1]) as node:
        return subprocess.Popen(["sleep", "600"], stdin=node)
first = start()
top = subprocess.Popen(sys.argv[2:])
open("go").close()
first.kill()
first.wait()
second = start()
with open("reused", "w") as reused:
    print(first.pid, second.pid, file=reused)
sys.exit(top.wait() or second.poll() is not None)
"""


@pytest.mark.parametrize("before, after, refusal", [
    ("p", "k", "the process with that PID is newer than this list"), ("k", "y", "it has ended")])
def test_a_reused_pid_gets_no_signal(tree, accelctl, terminal, tmp_path, before, after, refusal):
    add_radeon(tree)
    tree.node(RENDER)
    accelctl.go_live()
    accelctl.use_sources("kernel")
    accelctl.prefix += ["unshare", "--pid", "--fork", "--mount-proc", "--kill-child"]
    trial = [*accelctl.prefix, "sh", "-c", "echo 4999 >/proc/sys/kernel/ns_last_pid"]
    require(subprocess.run(trial).returncode == 0, "PID namespaces")
    os.mkfifo(tmp_path / "go")
    terminal.start(*FAST, under=[sys.executable, "-c", REUSER, RENDER], LD_PRELOAD="")
    terminal.until("1 device")
    terminal.press("3")
    await_a_later_list(terminal, r"^▸ +0 +5000 .*sleep")
    terminal.press(before)
    terminal.until("PAUSED|Send SIGTERM to 5000 ")
    (tmp_path / "go").write_text("")
    wait_for(lambda: read_or_empty(tmp_path / "reused") == b"5000 5000\n")
    terminal.press(after)
    terminal.until(f"No signal was sent: {refusal}")
    terminal.quit()
