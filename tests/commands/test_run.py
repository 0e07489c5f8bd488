"""accelctl run: its command, its leases and its clocks."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import machines
from support.clocks import (act_as_drivers, add_tunable_radeon, changes, files_of, journals,
                            nvml_settings)
from support.fake_processes import add_process, nvidia_nodes
from support.jobs import HOLDER, await_job_monitors, holding, job_monitors_of
from support.kills import kill_at_every_step
from support.processes import is_running, wait_for
from support.product import BUILD, pick, require
from support.tree import MIB, add_nvidia_server, add_radeon, nvidia_address, nvidia_uuid, write


@pytest.fixture
def server(tree, nvml):
    return add_nvidia_server(tree)


def uuids(*indexes):
    return ",".join(map(nvidia_uuid, indexes))


def shell(accelctl, script, *flags, status=0):
    return accelctl.run("run", *flags, "--", "sh", "-c", script, status=status)


def test_the_command_gets_its_devices_and_its_streams_to_itself(accelctl, server):
    done = shell(accelctl, 'echo "$CUDA_VISIBLE_DEVICES"; echo mine >&2; ls /proc/$$/fd',
                 "--count", 2)
    assert done.stdout.split() == [uuids(0, 1), "0", "1", "2"]
    assert done.stderr.startswith("mine\naccelctl: ") and "1 NVIDIA H100" in done.stderr
    assert accelctl.run("run", "--quiet", "--devices", "5,3", "printenv", "CUDA_VISIBLE_DEVICES"
                        ).stdout == uuids(3, 5) + "\n"
    assert job_monitors_of(accelctl) == []


@pytest.mark.parametrize("words, status", [
    (["sh", "-c", "exit 7"], 7), (["sh", "-c", "kill -USR1 $$"], -signal.SIGUSR1),
    (["no-such-command"], 127), (["/dev/null"], 126), (["--count", "9", "true"], 125),
    (["--bogus", "true"], 125), ([], 125), (["--report", "/no/such/file", "true"], 125),
    (["--gpu-freq", "HIGH", "true"], 125), (["--user", "no-such-user", "true"], 125)])
def test_exit_status(accelctl, server, words, status):
    accelctl.run("run", *words, status=status)


def test_it_only_narrows_the_callers_devices(accelctl, server):
    accelctl.env["CUDA_VISIBLE_DEVICES"] = uuids(6, 2)
    assert shell(accelctl, "echo $CUDA_VISIBLE_DEVICES", "--count", 2).stdout.strip() == uuids(2, 6)
    assert "not visible" in shell(accelctl, "true", "--devices", 0, status=125).stderr


def test_it_only_narrows_the_callers_cpus(tree, accelctl):
    allowed = sorted(os.sched_getaffinity(0))
    require(len(allowed) > 1, "two CPUs")
    card = add_radeon(tree, files={"local_cpulist": f"{allowed[1]},4000", "unique_id": "ab"})
    tree.kfd_node(1, "0000:03:00.0")
    words = [sys.executable, "-c", "import os; print(sorted(os.sched_getaffinity(0)))"]
    assert accelctl.run("run", *words).stdout == f"{allowed[1:2]}\n"
    assert accelctl.run("run", "--no-bind", *words).stdout == f"{allowed}\n"
    write(card, {"local_cpulist": 4000})
    assert accelctl.run("run", *words).stdout == f"{allowed}\n"


def test_it_prefers_a_free_device_and_warns_when_it_must_share(tree, accelctl, nvml, server):
    for gpu in range(7):
        add_process(tree, 100 + gpu, holds=nvidia_nodes(gpu))
        nvml.set(gpu, compute=f"{100 + gpu}:512")
    done = shell(accelctl, "echo $ACCELCTL_DEVICES")
    assert done.stdout.strip() == uuids(7) and "sharing" not in done.stderr
    done = shell(accelctl, "echo $ACCELCTL_DEVICES", "--count", 2)
    assert uuids(7) in done.stdout and done.stderr.count("sharing device") == 1
    assert "in use by a process" in shell(accelctl, "true", "--idle", status=125).stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGUSR2])
def test_a_signal_is_passed_on(accelctl, server, number):
    script = f"trap 'exit 42' {number}; echo; while :; do sleep 0.02; done"
    with holding(accelctl, command=["sh", "-c", script]) as run:
        run.send_signal(number)
        assert run.wait() == 42


def test_what_was_ignored_or_closed_stays_so(accelctl, server):
    probe = "grep -E '^Sig(Ign|Blk)' /proc/self/status; ls /proc/$$/fd"
    accelctl.prefix = ["sh", "-c", 'trap "" HUP INT; exec "$@" <&-', "sh"]
    alone = subprocess.run([*accelctl.prefix, "sh", "-c", probe], capture_output=True, text=True)
    assert shell(accelctl, probe).stdout == alone.stdout


def test_a_pipe_closes_when_the_command_closes_it(accelctl, server):
    with holding(accelctl, command=["sh", "-c", "echo; exec >&-; read -r line"]) as run:
        assert run.stdout.read() == "" and run.poll() is None


def test_on_a_terminal_a_key_arrives_once_and_a_stop_is_shared(accelctl, server):
    script = ("import os, signal\n"
              "signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})\n"
              "print('tty', os.isatty(0), os.isatty(1), flush=True)\n"
              "signal.sigwait({signal.SIGINT}); print('int', flush=True)\n"
              "input(); print('int' if signal.sigpending() else 'end')")
    # A shell with job control, since the kernel does not stop a group that has none.
    pid, terminal = pty.fork()
    if not pid:
        os.execve("/bin/bash", ["bash", "-mc", '"$@"; echo "stopped $?"; fg; echo "status $?"', "-",
                                *accelctl.command("run", sys.executable, "-c", script)],
                  accelctl.env)
    seen = b""
    for awaited, key in ((b"tty True True", b"\x03"), (b"int\r", b"\x1a"),
                         (b"stopped 148", b"\n"), (b"status 0", b"")):
        while awaited not in seen:
            seen += os.read(terminal, 4096)
        os.write(terminal, key)
    assert os.waitpid(pid, 0)[1] == 0 and seen.count(b"int\r") == 1 and b"end\r" in seen
    os.close(terminal)


def test_under_sudo_the_command_and_its_report_are_the_callers(accelctl, server, tmp_path):
    require(os.geteuid() == 0, "root")
    accelctl.env["SUDO_UID"] = "65534"
    del accelctl.env["LD_PRELOAD"]
    assert shell(accelctl, "id -u; id -G; echo $USER").stdout.split() == [
        "65534", "65534", "nobody"]
    assert shell(accelctl, "id -u", "--user", "root").stdout == "0\n"
    assert "cannot write" in shell(accelctl, "true", "--report", tmp_path / "it", status=125).stderr


def test_leases(accelctl, server):
    with holding(accelctl, "--count", 5) as first, holding(accelctl, "--count", 3) as second:
        assert sorted(f"{first.said},{second.said}".split(",")) == uuids(*range(8)).split(",")
        assert "0,1,2,3,4,5,6,7: leased by another job" in shell(accelctl, "true",
                                                                 status=125).stderr
        assert "the machine has 8" in shell(accelctl, "true", "--wait", "--count", 9,
                                            status=125).stderr
        with subprocess.Popen(accelctl.command("run", "--wait", "--count", 2, "--verbose", *HOLDER),
                              env=accelctl.env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, text=True) as third:
            assert any("waiting for devices" in line for line in third.stderr)
            second.stdin.close()
            assert set(third.communicate()[0].strip().split(",")) < set(second.said.split(","))


def test_it_waits_for_other_jobs_and_not_for_a_fault_to_pass(accelctl, server):
    shell(accelctl, "true", "--devices", 0)
    lease = Path(accelctl.env["ACCELCTL_STATE_DIR"]) / "leases" / nvidia_address(0)
    lease.unlink()
    lease.symlink_to("nowhere")
    assert f"cannot lease {lease}" in shell(accelctl, "true", "--wait", "--devices", 0,
                                            status=125).stderr


def test_a_partition_and_its_parent_exclude_each_other(tree, accelctl):
    machines.add_mi300x_server(tree, divided=[0])
    with holding(accelctl, "--devices", "0.3"):
        shell(accelctl, "true", "--devices", "0.4")
        for taken in ("0.3", "0"):
            shell(accelctl, "true", "--devices", taken, status=125)
    with holding(accelctl, "--devices", "0"):
        shell(accelctl, "true", "--devices", "0.4", status=125)


def test_a_run_within_a_run_stays_on_its_devices(accelctl, server):
    inner = accelctl.command("run", "--quiet", "printenv", "CUDA_VISIBLE_DEVICES")
    assert accelctl.run("run", "--devices", "4,6", "--", *inner).stdout.strip() == uuids(4)


def test_twenty_runs_on_eight_devices_never_share_one(accelctl, server, tmp_path):
    script = f"""
        cd '{tmp_path}'; IFS=,
        for device in $CUDA_VISIBLE_DEVICES; do mkdir "$device" || exit 1; done
        sleep 0.1
        for device in $CUDA_VISIBLE_DEVICES; do rmdir "$device"; done"""
    runs = [subprocess.Popen(accelctl.command("run", "--wait", "--quiet", "--count", 1 + number % 3,
                                              "--timeout", 60, "sh", "-c", script),
                             env=accelctl.env)
            for number in range(20)]
    assert [run.wait() for run in runs] == [0] * 20


def test_leases_hold_among_users_and_otherwise_it_says_so(accelctl):
    require(os.geteuid() == 0, "root")
    script = f"""
        mount -t tmpfs none /mnt; cp -r '{BUILD}/accelctl' '{BUILD}/libexec' /mnt
        mount -t tmpfs -o mode=755 none /run; mount -t tmpfs none /tmp; cd /mnt
        mkdir -p machine/sys/bus/pci/devices/0000:01:00.0; cd machine/sys/bus/pci/devices/*
        echo 0x120000 >class; ln -s ../x driver; cd /mnt; chmod -R a+rX .
        run='./accelctl run --quiet --machine machine'
        other='env -u ACCELCTL_LEASE_DEPTH setpriv --reuid 65534 --regid 65534 --clear-groups'
        $other $run true
        umask 077; $run $other $run true"""
    done = subprocess.run(["unshare", "--mount", "sh", "-c", script], capture_output=True,
                          text=True,
                          env={"PATH": os.environ["PATH"], "ASAN_OPTIONS": "detect_leaks=0"})
    assert done.stderr.count("to your own jobs only") == 1, done.stderr
    assert "0: leased by another job" in done.stderr and done.returncode == 125


def test_the_report(accelctl, nvml, server, tmp_path):
    nvml.set(2, energy=1000000, power=0, utilization=80, used=900 * MIB, reasons=0x20)
    with holding(accelctl, "--devices", "2,3", "--report", tmp_path / "report"):
        before = nvml.functions().count("nvmlDeviceGetUtilizationRates")
        nvml.set(2, energy=1120400, xids=13)
        wait_for(lambda: nvml.functions().count("nvmlDeviceGetUtilizationRates") > before + 4)
        nvml.set(2, used=MIB)
    report = json.loads((tmp_path / "report").read_text())
    counted, still = report["devices"]
    assert pick(counted, "index", "energy_joules", "energy_method", "utilization_mean_percent",
                "memory_peak_bytes", "idle_seconds", "energy_gap_seconds") == (
        2, 120.4, "counter", 80, 900 * MIB, 0, 0)
    assert counted["throttled_seconds"] == report["wall_seconds"]
    assert still["throttled_seconds"] == 0
    assert [event["code"] for event in counted["events"]] == [13]
    assert still["energy_method"] == "integrated"
    assert still["energy_joules"] == pytest.approx(95.5 * report["wall_seconds"], rel=0.01)
    assert (report["exit_status"], report["energy_joules"]) == (
        0, pytest.approx(120.4 + still["energy_joules"]))


def test_partitions_have_their_parents_energy_once(accelctl, nvml, server):
    nvml.set(1, instances="1,1")
    report = json.loads(shell(accelctl, "sleep 0.1", "--devices", "1.0,1.1", "--force",
                              "--report", "-").stdout)
    assert [pick(part, "partition", "energy_scope", "energy_joules", "utilization_mean_percent")
            for part in report["devices"]] == [
        (number, "parent", report["energy_joules"], None) for number in (0, 1)]


def test_another_process_on_the_device_is_told_of(tree, accelctl, nvml, server, tmp_path):
    add_process(tree, 99, holds=nvidia_nodes(0))
    nvml.set(0, compute="99:512:10")
    with holding(accelctl, "--devices", "0,1", "--report", tmp_path / "report"):
        nvml.await_calls("nvmlDeviceGetUtilizationRates", 9)
    report = json.loads((tmp_path / "report").read_text())
    assert [device["shared"] for device in report["devices"]] == [True, False]


def test_a_capture_takes_only_a_dry_run(accelctl, tmp_path):
    demo = accelctl.elsewhere("demo:h100")
    assert "only --dry-run" in demo.run("run", "touch", tmp_path / "ran", status=125).stderr
    plan = demo.json("run", "--dry-run", "--count", 2, "--gpu-freq", "low")
    assert [device["index"] for device in plan["devices"]] == [5, 6] and len(plan["steps"]) == 2
    assert plan["environment"]["CUDA_VISIBLE_DEVICES"] == uuids(5, 6)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("ending", ["exit", "crash", signal.SIGTERM])
def test_clocks_come_back(accelctl, server, ending):
    command = [*HOLDER[:2], "echo; read -r line; kill -SEGV $$"] if ending == "crash" else HOLDER
    with holding(accelctl, "--devices", "1", "--gpu-freq", "low", "--power-limit", 300,
                 command=command) as run:
        assert sorted(nvml_settings(accelctl)) == ["1.graphics", "1.limit"]
        if ending == signal.SIGTERM:
            run.send_signal(ending)
            run.wait()
    assert (nvml_settings(accelctl), journals(accelctl)) == ({}, [])


def test_without_privilege_the_command_does_not_start(accelctl, nvml, server):
    nvml.set(unprivileged=1)
    done = shell(accelctl, "echo ran", "--gpu-freq", "high", status=125)
    assert done.stdout == "" and "root" in done.stderr and journals(accelctl) == []


def test_after_kill_9_the_job_monitor_holds_on_until_the_command_ends(accelctl, server):
    with holding(accelctl, "--devices", "1", "--gpu-freq", "low") as run:
        run.kill()
        run.wait()
        accelctl.run("clocks", "restore")
        assert "leased" in shell(accelctl, "true", "--devices", 1, status=125).stderr
        assert list(nvml_settings(accelctl)) == ["1.graphics"]
    await_job_monitors(accelctl)
    assert (nvml_settings(accelctl), journals(accelctl)) == ({}, [])
    shell(accelctl, "true", "--devices", 1)


def test_if_every_process_dies_the_next_run_restores(accelctl, server):
    with holding(accelctl, "--devices", "1", "--gpu-freq", "low") as run:
        (monitor,) = job_monitors_of(accelctl)
        os.kill(monitor, signal.SIGKILL)
        run.kill()
        wait_for(lambda: not is_running(Path(f"/proc/{monitor}")))
    assert list(nvml_settings(accelctl)) == ["1.graphics"]
    shell(accelctl, "true", "--devices", 5)
    assert (nvml_settings(accelctl), journals(accelctl)) == ({}, [])


@pytest.mark.slow_when_sanitized
def test_killed_at_any_step_the_earlier_state_returns_unasked(tree, accelctl, nvml):
    add_nvidia_server(tree)
    nvml.set(limit=650000)
    card = add_tunable_radeon(tree, files={"unique_id": "ab"})
    tree.kfd_node(1, "0000:03:00.0")
    act_as_drivers(accelctl)
    before, steps = files_of(card), 0
    for steps in kill_at_every_step(accelctl, "run", "--mixed", "--devices", "0,1", "--gpu-freq",
                                    "low", "--power-limit", 200, "--quiet", "true"):
        await_job_monitors(accelctl)
        assert (changes(before, card), nvml_settings(accelctl, 650000), journals(accelctl)) == (
            {}, {}, []), steps
    assert steps > 20
