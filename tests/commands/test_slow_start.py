"""A library that is started again has the start timeout, and its devices stay sound meanwhile."""

import os
import signal

import pytest

from support.processes import workers_of
from support.product import values
from support.tree import add_nvidia, add_nvidia_server

FIELDS = ("--fields", "utilization_percent")


def has_readings(sample):
    """It also checks that nothing is taken for a hang."""
    assert "timeout" not in [problem["code"] for problem in sample["problems"]]
    for device in sample["devices"]:
        assert device["state"] == "ok" and device["health"] != "failed"
    return all(map(values, sample["devices"]))


@pytest.mark.slow_when_sanitized
def test_a_start_may_take_longer_than_a_reading(tree, accelctl, nvml):
    """--timeout would set both timeouts, so this takes real time."""
    add_nvidia_server(tree)
    with accelctl.watch(*FIELDS) as watch:
        watch.until(has_readings)
        nvml.set(delay_nvmlInit_v2=5500)
        os.kill(*workers_of(accelctl, "nvml"), signal.SIGKILL)
        watch.until(lambda sample: not has_readings(sample))
        watch.until(has_readings)
    assert nvml.functions().count("load") == 2


def test_a_worker_that_is_slow_to_end_is_not_stuck(tree, accelctl, nvml):
    add_nvidia(tree, 0)
    nvml.set(count=1, delay_nvmlShutdown=900)
    with accelctl.watch(*FIELDS) as watch:
        watch.until(has_readings)
        nvml.set(count=2)
        add_nvidia(tree, 1)
        watch.until(lambda sample: has_readings(sample) and nvml.functions().count("load") > 1)
        watch.until(lambda sample: has_readings(sample) and len(sample["devices"]) == 2)
