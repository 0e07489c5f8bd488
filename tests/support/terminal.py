"""A real terminal, in tmux, in which top runs."""

import os
import re
import shlex
import subprocess
import termios
from pathlib import Path

import pytest

from support.processes import is_running, read_or_empty, wait_for
from support.product import BUILD
from support.tree import write

FAST = ("--interval", "0.05")


class Terminal:
    """A shell that does not reset the terminal after a program, as bash and zsh would."""

    def __init__(self, accelctl, directory):
        self.accelctl, self.directory = accelctl, directory
        self.tmux("new-session", "-d", "-x", 80, "-y", 24, "env", "PS1=ready>", "sh", "-i")
        self.until("ready>")

        # The shell must outlive top after a hangup. As it ends, the kernel sends top SIGCONT, which
        # can cancel the SIGSTOP of LeakSanitizer's check at exit. That then spins for ever.
        self.press("trap : HUP", "Enter")
        self.until(r"HUP\nready>")
        self.modes_before = self.modes()

    def tmux(self, *words):
        # By a relative name, since a socket's path may be only 107 bytes long.
        return subprocess.check_output(
            ["tmux", "-S", "socket", "-f", os.devnull, *map(str, words)], cwd=self.directory,
            env={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8",
                 "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", "")}, encoding="utf-8")

    def start(self, *words, machine=None, under=(), redirect="", **env):
        product = self.accelctl.elsewhere(machine) if machine else self.accelctl
        env = {**product.env, "TERM": "screen-256color", "LC_ALL": "C.UTF-8", **env}
        command = ["env", "-i", *map("=".join, env.items()), *product.prefix, *under,
                   BUILD / "accelctl", "top", *product.flags, *words]
        write(self.directory, {"start": f"ulimit -c 0; echo $$ >pid; exec "
                                        f"{shlex.join(map(str, command))} {redirect}"})
        self.press("sh start", "Enter")

    def pid(self):
        return int((self.directory / "pid").read_text())

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def resize(self, columns, lines):
        self.tmux("resize-window", "-x", columns, "-y", lines)

    def text(self, *flags):
        return self.tmux("capture-pane", "-p", *flags)

    def until(self, *patterns, without=None):
        seen = []

        def shows():
            seen[:] = [self.text("-J")]
            return (all(re.search(pattern, seen[0], re.M) for pattern in patterns) and
                    not (without and re.search(without, seen[0], re.M)))

        try:
            wait_for(shows)
        except AssertionError:
            pytest.fail(f"{patterns} never came, without {without}:\n{seen[0]}")
        return seen[0]

    def modes(self):
        *flags, name = self.tmux("display", "-p", "#{alternate_on} #{cursor_flag} "
                                 "#{keypad_cursor_flag} #{pane_tty}").split()
        tty = os.open(name, os.O_RDONLY | os.O_NOCTTY)
        try:
            return flags, termios.tcgetattr(tty)
        finally:
            os.close(tty)

    def is_restored(self):
        return self.modes() == self.modes_before

    def status(self):
        """Of the program, once it has ended and left the terminal as it was."""
        wait_for(lambda: (self.directory / "pid").exists() and
                 read_or_empty(self.directory / "pid") and
                 not is_running(Path(f"/proc/{self.pid()}")))
        wait_for(self.is_restored)
        self.press("echo status=$?", "Enter")
        return int(re.search(r"status=(\d+)", self.until(r"status=\d+"))[1])

    def quit(self):
        self.press("q")
        assert self.status() == 0
