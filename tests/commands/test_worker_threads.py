"""A worker's threads: one for each slow device, none when idle, and few under a limit."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.processes import entries, wait_for, workers_of
from support.product import BUILD, require, states, values
from support.tree import add_nvidia_server

OPEN = "nvmlDeviceGetHandleByIndex_v2"
READ = "nvmlDeviceGetUtilizationRates"


@pytest.fixture(autouse=True)
def server(tree, nvml):
    add_nvidia_server(tree)


def threads_of(process):
    return len(entries(Path(f"/proc/{process}/task")))


def test_all_devices_are_opened_at_once_and_then_the_threads_end(accelctl, nvml):
    nvml.set(lock="none", **{OPEN: "hang"})
    with accelctl.watch("--timeout", 600, interval=600) as watch:
        wait_for(lambda: nvml.functions().count(OPEN) == 8)
        (worker,) = workers_of(accelctl, "nvml")
        busy = threads_of(worker)
        nvml.set(**{OPEN: None})
        wait_for(lambda: READ in nvml.functions() and threads_of(worker) == busy - 7)
        assert watch.process.poll() is None


def test_devices_that_find_no_thread_are_not_called_hung(accelctl, nvml):
    """Root is not held to the limit, but the worker keeps to it all the same."""
    require(os.geteuid() == 0, "root")
    accelctl.prefix = ["prlimit", "--nproc=12"]
    nvml.set(0, **{READ: "hang"})
    sample = accelctl.json("sample", "--timeout", 1)
    assert ["utilization_percent" in values(device) for device in sample["devices"]] == [
        False, *[True] * 7]

    nvml.set(1, **{READ: "hang"})
    sample = accelctl.json("sample", "--timeout", 1)
    assert states(sample) == ["unresponsive"] * 2 + ["ok"] * 6
    assert [problem["code"] for problem in sample["problems"]] == ["timeout"] * 2 + ["slow"] * 6
    assert "ulimit -u" in sample["problems"][-1]["message"]


@pytest.mark.slow_when_sanitized
@pytest.mark.parametrize("delay", [0, 3])
def test_a_job_has_room_under_a_low_limit(tree, accelctl, nvml, tmp_path, delay):
    """The limit counts all that a user runs, so this takes a user who has nothing else."""
    require(os.geteuid() == 0, "root")
    user = 20_000 + os.getpid() % 40_000
    shutil.copy(BUILD / "accelctl", tmp_path)
    shutil.copytree(BUILD / "libexec", tmp_path / "libexec", ignore=shutil.ignore_patterns("*.p"))
    nvml.set(delay=delay, lock="none", log=None)
    subprocess.run(["chown", "-hR", str(user), tmp_path], check=True)

    # Five processes at once, again and again while the job is sampled.
    command = "for i in 1 2 3 4 5 6 7 8; do sleep 0.2 | cat | cat | cat || exit; done; echo done"
    script = f"""
        mount --bind "$0" /mnt && cd /mnt && exec prlimit --nproc=12 \\
        setpriv --reuid {user} --regid {user} --clear-groups \\
        ./accelctl run --machine machine --sources kernel,nvml --count 8 -- sh -c '{command}'"""
    env = {**accelctl.env, "LD_LIBRARY_PATH": "/mnt/libraries", "FAKE_SCRIPTS": "/mnt/libraries",
           "ACCELCTL_STATE_DIR": "/mnt/state", "LD_PRELOAD": ""}
    done = subprocess.run(["unshare", "--mount", "sh", "-c", script, tmp_path], env=env,
                          capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, "done\n"), done.stderr
    assert done.stderr.count("NVIDIA H100") == 8
