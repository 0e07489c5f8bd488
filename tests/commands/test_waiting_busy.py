"""run --wait, when the driver does not answer at its turn."""

import fcntl

import pytest

from support.jobs import holding
from support.machines import add_mig_capabilities
from support.tree import add_nvidia
from support.waiting import waiters_of


@pytest.fixture
def waiter(tree, accelctl, nvml):
    nvml.set(count=2)
    for index in range(2):
        add_nvidia(tree, index)
    with waiters_of(accelctl) as start:
        yield start


@pytest.mark.parametrize("flags", [("--count", 2), ("--devices", 0), ("--devices", "1.2")])
def test_a_busy_driver_does_not_end_the_wait(tree, accelctl, nvml, waiter, flags):
    held = "1.2" if "1.2" in flags else "0,1"
    if held == "1.2":
        add_mig_capabilities(tree, 3)
        nvml.set(1, instances="3,0,1")
    nvml.set(lock="machine")
    with open(accelctl.libraries / "nvml.lock", "w") as lock:
        with holding(accelctl, "--devices", held) as run:
            job = waiter(*flags, "--timeout", 1).in_queue()
            fcntl.flock(lock, fcntl.LOCK_EX)
            run.kill()
        for _ in range(2):
            assert any("the deadline has passed" in line for line in job.process.stderr)
    job.end()
