"""Leases hold while the state directory is made, emptied or removed."""

import os
import subprocess
from pathlib import Path

import pytest

from support.jobs import await_job_monitors, holding
from support.product import BUILD, require
from support.tree import add_nvidia_server

# One device, an empty /run and /tmp, and three users. "hold COMMAND" returns once that holds it.
MACHINE = f"""
    mount -t tmpfs none /mnt; cp -r '{BUILD}/accelctl' '{BUILD}/libexec' /mnt
    mount -t tmpfs -o mode=755 none /run; mount -t tmpfs none /tmp; cd /mnt
    mkdir -p machine/sys/bus/pci/devices/0000:01:00.0; cd machine/sys/bus/pci/devices/*
    echo 0x120000 >class; ln -s ../x driver; cd /mnt; chmod -R a+rX .
    run='./accelctl run --quiet --machine machine'
    root=env
    ann='setpriv --reuid 1001 --regid 1001 --clear-groups'
    bob='setpriv --reuid 1002 --regid 1002 --clear-groups'
    hold() {{
        mkfifo input output
        "$@" sh -c 'echo; read -r line' <input >output &
        exec 3>input; read -r line <output
    }}
    try() {{
        for user in "$@"; do $user $run true 2>&1 | grep -c 'leased by another job'; done
    }}
    release() {{ exec 3>&-; wait; }}
    """


def refusals(script):
    """For each try, 1 if the device was leased."""
    require(os.geteuid() == 0, "root")
    done = subprocess.run(["unshare", "--mount", "sh", "-c", MACHINE + script], capture_output=True,
                          text=True, timeout=120,
                          env={"PATH": os.environ["PATH"], "ASAN_OPTIONS": "detect_leaks=0"})
    return "".join(done.stdout.split())


def test_a_users_lease_holds_before_and_after_root_first_runs():
    assert refusals("""
        hold $ann $run
        try "$ann" "$bob" $root "$ann" "$bob"
        release; try "$ann" "$bob" $root""") == "11111" "000"


def test_roots_lease_holds_for_a_user_who_cannot_reach_the_state_directory():
    assert refusals("""
        hold $run; chmod 700 /run/accelctl
        try "$ann"; release; try "$ann" """) == "10"


def test_a_users_job_of_the_old_release_keeps_its_lease():
    assert refusals("""
        $ann $run true
        hold $ann flock /tmp/accelctl-1001/leases/0000:01:00.0
        try "$ann" $root "$ann"
        release; try "$ann" $root""") == "111" "00"


def remove(accelctl, pattern):
    state = Path(accelctl.env["ACCELCTL_STATE_DIR"])
    subprocess.run(["rm", "-r", *state.parent.glob(state.name + pattern)], check=True)


@pytest.mark.parametrize("pattern", ["/leases/*", "/*", ""])
def test_a_lease_outlasts_its_file(tree, accelctl, nvml, pattern):
    add_nvidia_server(tree)
    with holding(accelctl, "--devices", 1) as run:
        remove(accelctl, pattern)
        assert "1: leased" in accelctl.run("run", "--devices", 1, "true", status=125).stderr
        run.kill()
        run.wait()
        assert "1: leased" in accelctl.run("run", "--devices", 1, "true", status=125).stderr
    await_job_monitors(accelctl)
    accelctl.run("run", "--devices", 1, "true")


def test_a_scheduled_jobs_lease_outlasts_its_file(tree, accelctl, nvml):
    add_nvidia_server(tree)
    accelctl.run("job", "begin", 7, "--devices", 2)
    try:
        remove(accelctl, "/leases")
        assert "2: leased" in accelctl.run("run", "--devices", 2, "true", status=125).stderr
    finally:
        accelctl.run("job", "end", 7)
    await_job_monitors(accelctl)
    accelctl.run("run", "--devices", 2, "true")


def test_state_directories_side_by_side_are_apart(tree, accelctl, nvml):
    add_nvidia_server(tree)
    with holding(accelctl, "--devices", 1):
        accelctl.env["ACCELCTL_STATE_DIR"] += "/"
        accelctl.run("run", "--devices", 1, "true", status=125)
        accelctl.env["ACCELCTL_STATE_DIR"] = accelctl.env["ACCELCTL_STATE_DIR"][:-1] + "2"
        accelctl.run("run", "--devices", 1, "true")


def test_runs_that_do_not_wait_never_share_a_device(tree, accelctl, nvml):
    add_nvidia_server(tree)
    runs = [subprocess.Popen(accelctl.command("run", "--timeout", 60, "--quiet", "sh", "-c",
                                              'echo "$ACCELCTL_DEVICES"; cat'),
                             env=accelctl.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            for _ in range(10)]
    devices = [line for line in (run.stdout.readline() for run in runs) if line]
    for run in runs:
        run.communicate()
    assert len(devices) == len(set(devices)) == 8
