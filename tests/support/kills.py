"""Killing the real command at each of its steps; see tests/fakes/kill.c."""

import itertools
import signal
import subprocess

from support.product import FAKES


def preload(accelctl, name):
    """The product's LD_PRELOAD with one of the fakes first. It goes by name, as the others do."""
    link = accelctl.libraries / f"lib{name}.so"
    if not link.is_symlink():
        link.symlink_to(FAKES / link.name)
    return f"{link.name} {accelctl.env['LD_PRELOAD']}"


def run_until_step(accelctl, step, *words):
    """Returns whether the command was killed. If it has fewer steps, it must succeed."""
    assert not accelctl.prefix, "the first process to start would be the victim"
    env = {**accelctl.env, "LD_PRELOAD": preload(accelctl, "kill"), "KILL_AT_STEP": str(step)}
    status = subprocess.run(accelctl.command(*words), env=env, stdout=subprocess.DEVNULL,
                            timeout=60).returncode
    assert status in (0, -signal.SIGKILL)
    return status != 0


def kill_at_every_step(accelctl, *words):
    """Yields the step after each kill, and ends once the command has run to its end."""
    for step in itertools.count(1):
        if not run_until_step(accelctl, step, *words):
            return
        yield step
