"""A job that is stopped, dead or stuck while it changes clocks, and the jobs beside it."""

import contextlib
import os
import signal
import subprocess

import pytest

from support.clocks import journals, nvml_settings
from support.jobs import await_job_monitors, holding, job_monitors_of, processes_of
from support.processes import wait_for
from support.tree import add_nvidia
from support.waiting import waiters_of

LOW = ("--gpu-freq", "low")
SET, RESET = "nvmlDeviceSetGpuLockedClocks", "nvmlDeviceResetGpuLockedClocks"


@pytest.fixture(autouse=True)
def gpus(tree, accelctl, nvml):
    nvml.set(count=3, lock="none")
    yield [add_nvidia(tree, index) for index in range(3)]
    for process in processes_of(accelctl):
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)


@contextlib.contextmanager
def stopped_in(accelctl, nvml, function, *words):
    """The command is stopped while it waits for this call on device 0, and must then succeed."""
    nvml.set(0, **{function: "hang"})
    command = subprocess.Popen(accelctl.command("--timeout", 60, *words), env=accelctl.env)
    wait_for(lambda: (0, function) in [call[1:] for call in nvml.calls()])
    command.send_signal(signal.SIGSTOP)
    nvml.set(0, **{function: None})
    try:
        yield
    finally:
        command.send_signal(signal.SIGCONT)
    assert command.wait() == 0


@pytest.mark.parametrize("function", [SET, RESET])
def test_a_stopped_run_holds_up_no_other(accelctl, nvml, function):
    with holding(accelctl, "--devices", 1, *LOW) as other:
        with stopped_in(accelctl, nvml, function, "run", "--wait", "--devices", 0, *LOW, "true"):
            accelctl.run("run", "--wait", *LOW, "true")
            other.stdin.close()
            assert other.wait(60) == 0 and "1.graphics" not in nvml_settings(accelctl)
    assert (nvml_settings(accelctl), journals(accelctl)) == ({}, [])


def test_a_stopped_clocks_set_holds_up_only_new_changes(accelctl, nvml):
    with holding(accelctl, "--devices", 1, *LOW) as other:
        with stopped_in(accelctl, nvml, SET, "clocks", "set", "--devices", 0, *LOW):
            accelctl.run("run", "--devices", 2, "true")
            other.stdin.close()
            assert other.wait(60) == 0
    assert nvml_settings(accelctl) == {"0.graphics": "345 345"}


def test_a_runs_device_is_its_own_before_its_journal_says_so(accelctl, nvml):
    """The run reads the settings for its plan, and again for its journal."""
    function = "nvmlDeviceGetPowerManagementLimitConstraints"
    nvml.set(0, **{f"delay_{function}": 500})
    with subprocess.Popen(accelctl.command("run", "--devices", 0, "--power-limit", 400, "cat"),
                          env=accelctl.env, stdin=subprocess.PIPE) as run:
        wait_for(lambda: nvml.functions().count(function) == 2)
        run.send_signal(signal.SIGSTOP)
        try:
            done = accelctl.run("clocks", "set", "--devices", 0, "--power-limit", 300, status=1)
        finally:
            run.send_signal(signal.SIGCONT)
    assert "run" in done.stderr and (run.returncode, nvml_settings(accelctl)) == (0, {})


@pytest.mark.parametrize("flags", [(), LOW, ("--wait",)])
def test_a_run_leaves_another_device_to_the_monitor_that_tries_it(accelctl, nvml, flags):
    nvml.set(1, **{RESET: 999})
    accelctl.run("run", "--devices", 1, *LOW, "true", status=125)
    assert accelctl.run("run", "--quiet", "--devices", 0, *flags, "true").stderr == ""
    nvml.set(1, **{RESET: None})
    await_job_monitors(accelctl)
    assert nvml_settings(accelctl) == {}


def test_a_job_that_waited_restores_a_run_that_died_meanwhile(accelctl):
    with holding(accelctl, "--count", 3, *LOW) as run, waiters_of(accelctl) as start:
        waiter = start().in_queue()
        run.send_signal(signal.SIGSTOP)
        os.kill(*job_monitors_of(accelctl), signal.SIGKILL)
        await_job_monitors(accelctl)
        run.kill()
        assert waiter.devices() and nvml_settings(accelctl) == {}
