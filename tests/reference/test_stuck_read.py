"""A sysfs read that never returns, made with FUSE, so that the kernel really holds the reader."""

import time

import pytest

from support.processes import wait_for, workers_of
from support.product import states, status, values
from support.stuck import stuck
from support.tree import add_radeon


@pytest.fixture
def gate(tree, accelctl, tmp_path):
    """The second of three Radeons has a stuck file for as long as this path exists."""
    file = [add_radeon(tree, f"0000:0{bus}:00.0") for bus in range(3)][1] / "gpu_busy_percent"
    with stuck(accelctl, file, tmp_path) as gate:
        yield gate


def test_the_answer_comes_although_the_kernel_holds_the_worker(accelctl, gate):
    # Like $(...), this returns only when the command has ended and nothing holds its output.
    sample = accelctl.json("sample", "--timeout", 0.3)
    assert states(sample) == ["ok", "unresponsive", "ok"]
    assert [status(d, "utilization_percent") for d in sample["devices"]] == [
        "fresh", "timeout", "fresh"]
    assert values(sample["devices"][2])["temperature_celsius"] == 56
    (problem,) = sample["problems"]
    assert problem["device"] == 1 and problem["operation"].endswith("gpu_busy_percent")
    assert len(workers_of(accelctl)) == 1
    gate.unlink()
    wait_for(lambda: not workers_of(accelctl))


@pytest.mark.parametrize("alone", [False, True])
def test_a_held_worker_is_not_joined_by_another(tree, accelctl, gate, alone):
    for bus in (0, 2) if alone else ():
        tree.unplug(tree.root / f"0000:0{bus}:00.0")
    with accelctl.watch("--timeout", 0.3, "--devices", "0000:01:00.0") as watch:
        seen, until = set(), time.monotonic() + 4
        while time.monotonic() < until:
            assert status(watch.next()["devices"][0], "utilization_percent") == "timeout"
            seen |= workers_of(accelctl)
        assert len(seen) == 1
        gate.unlink()
        well = watch.until(lambda s: values(s["devices"][0]).get("utilization_percent") == 42)
        assert (states(well), well["problems"]) == (["ok"], [])
