"""A job's clocks come back, whatever fails while they are set or restored."""

import contextlib
import fcntl
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support.clocks import journals, nvml_settings
from support.jobs import await_job_monitors, holding, job_monitors_of, processes_of
from support.processes import wait_for, workers_of
from support.product import BUILD
from support.tree import add_nvidia, write

TUNED = ("--count", 2, "--gpu-freq", "low", "--power-limit", 400)
CHANGED = {"0.graphics": "345 345", "0.limit": "400000",
           "1.graphics": "345 345", "1.limit": "400000"}
RESET = "nvmlDeviceResetGpuLockedClocks"


@pytest.fixture(autouse=True)
def gpus(tree, accelctl, nvml):
    nvml.set(count=2)
    yield [add_nvidia(tree, index) for index in range(2)]
    for monitor in job_monitors_of(accelctl):
        os.kill(monitor, signal.SIGKILL)


def state_of(accelctl):
    return Path(accelctl.env["ACCELCTL_STATE_DIR"])


def assert_all_is_back(accelctl):
    await_job_monitors(accelctl)
    assert (nvml_settings(accelctl), journals(accelctl)) == ({}, [])
    assert {path.name for path in state_of(accelctl).glob("owners*/*")} <= {"clocks"}


def is_leased(accelctl, device):
    done = accelctl.run("run", "--devices", device, "true", status=None)
    assert done.returncode == 0 or "leased" in done.stderr
    return done.returncode != 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT,
                                    signal.SIGUSR1, signal.SIGALRM])
def test_a_signal_to_every_process_ends_only_the_command(accelctl, nvml, tmp_path, number):
    script = f"trap 'exit 0' {number}; echo; while :; do read -r line; done"
    with holding(accelctl, *TUNED, command=["sh", "-c", script]) as run:
        assert nvml_settings(accelctl) == CHANGED
        for process in processes_of(accelctl):
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, number)
        assert run.wait() == 0
    assert nvml_settings(accelctl) == {} and nvml.functions().count("load") == 1
    assert_all_is_back(accelctl)


def test_a_signal_as_the_worker_and_the_monitor_start(accelctl, tmp_path):
    """Each is signalled before its program is loaded."""
    for name in ("accelctl-worker", "accelctl-jobmon"):
        (tmp_path / name).write_text(
            "#!/usr/bin/env python3\nimport os, sys\nos.kill(os.getpid(), 15)\n"
            f"os.execv({str(BUILD / 'libexec' / name)!r}, sys.argv)\n")
        (tmp_path / name).chmod(0o755)
    accelctl.env["ACCELCTL_WORKER"] = str(tmp_path / "accelctl-worker")
    with holding(accelctl, *TUNED) as run:
        assert nvml_settings(accelctl) == CHANGED
    assert run.returncode == 0
    assert_all_is_back(accelctl)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("words", [("run", *TUNED, "true"), ("clocks", "restore"),
                                   ("job", "end", 7)])
def test_a_signal_to_the_worker_as_it_restores(accelctl, nvml, words, number):
    if words[0] != "run":
        begin = ("clocks", "set") if words[0] == "clocks" else ("job", "begin", 7)
        accelctl.run(*begin, "--devices", "0,1", *TUNED[2:])
    nvml.set(0, **{RESET: "hang"})
    with subprocess.Popen(accelctl.command("--timeout", 60, *words), env=accelctl.env) as command:
        wait_for(lambda: RESET in nvml.functions())
        os.kill(next(pid for pid, _, name in nvml.calls() if name == RESET), number)
        nvml.set(0, **{RESET: None})
    assert (command.returncode, nvml_settings(accelctl)) == (0, {})
    assert_all_is_back(accelctl)


def test_the_monitor_restores_what_a_busy_driver_kept_run_from(accelctl, nvml):
    nvml.set(lock="machine")
    with holding(accelctl, *TUNED, "--timeout", 1) as run, nvml.busy():
        run.stdin.close()
        # Both reach their end, so the monitor has neither pipe.
        assert "the job monitor keeps trying" in run.stderr.read() and run.stdout.read() == ""
        assert run.wait() == 125 and nvml_settings(accelctl) == CHANGED
    assert_all_is_back(accelctl)


@pytest.mark.parametrize("ending", ["exit", "run is killed", "the monitor is killed", "job end"])
def test_only_a_device_that_is_still_changed_stays_leased(accelctl, nvml, ending):
    nvml.set(1, **{RESET: 999})
    if ending == "job end":
        accelctl.run("job", "begin", 7, "--devices", "0,1", *TUNED[2:])
        for _ in range(2):
            assert "keeps trying" in accelctl.run("job", "end", 7, status=1).stderr
        wait_for(lambda: len(job_monitors_of(accelctl)) == 1)
    else:
        with holding(accelctl, *TUNED) as run:
            if ending != "exit":
                os.kill(run.pid if "run" in ending else job_monitors_of(accelctl)[0],
                        signal.SIGKILL)
        assert run.returncode == (-signal.SIGKILL if "run" in ending else 125)
    nvml.await_calls(RESET, 3)
    assert nvml_settings(accelctl) == {"1.graphics": "345 345"}
    assert (is_leased(accelctl, 0), is_leased(accelctl, 1)) == (False, True)
    nvml.set(1, **{RESET: None})
    assert_all_is_back(accelctl)
    assert not is_leased(accelctl, 1)


def test_the_commands_own_failure_is_the_exit_status(accelctl, nvml):
    nvml.set(1, **{RESET: 999})
    assert "keeps trying" in accelctl.run("run", *TUNED, "sh", "-c", "exit 3", status=3).stderr


def test_the_monitor_spares_what_is_set_after_another_has_restored(accelctl, nvml):
    nvml.set(1, **{RESET: 999})
    accelctl.run("run", *TUNED, "true", status=125)
    (monitor,) = job_monitors_of(accelctl)
    (owners,) = state_of(accelctl).glob("owners*")
    with open(owners / "clocks") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        os.kill(monitor, signal.SIGSTOP)
    nvml.set(1, **{RESET: None})
    accelctl.run("clocks", "set", "--devices", 1, "--gpu-freq", 900)
    os.kill(monitor, signal.SIGCONT)
    await_job_monitors(accelctl)
    assert nvml_settings(accelctl) == {"1.graphics": "900 900"}


def test_a_job_that_is_queued_again_keeps_its_new_clocks(accelctl, nvml):
    accelctl.run("job", "begin", 7, "--devices", "0,1", "--gpu-freq", "low")
    nvml.set(1, **{RESET: 999})
    accelctl.run("job", "end", 7, status=1)
    accelctl.run("job", "begin", 7, "--devices", 0, "--gpu-freq", 900)
    nvml.set(1, **{RESET: None})
    wait_for(lambda: not list(state_of(accelctl).glob("owners*/retry-*")))
    assert nvml_settings(accelctl) == {"0.graphics": "900 900"}
    accelctl.run("job", "end", 7)
    assert_all_is_back(accelctl)


def test_the_monitor_ends_when_the_device_is_gone(tree, accelctl, nvml):
    nvml.set(1, **{RESET: 999})
    accelctl.run("run", *TUNED, "true", status=125)
    assert job_monitors_of(accelctl)
    nvml.set(count=1)
    (tree.root / "sys/bus/pci/devices/0000:2a:00.0").unlink()
    await_job_monitors(accelctl)
    assert len(journals(accelctl)) == 1


def test_between_its_attempts_the_monitor_keeps_no_library_open(accelctl, nvml):
    nvml.set(1, **{RESET: 999})
    accelctl.run("run", *TUNED, "true", status=125)
    wait_for(lambda: not workers_of(accelctl))
    assert job_monitors_of(accelctl)


def test_a_change_that_timed_out_is_undone(accelctl, nvml):
    nvml.set(1, nvmlDeviceSetPowerManagementLimit="hang", **{RESET: "hang"})
    done = accelctl.run("run", *TUNED, "--timeout", 1, "echo", "ran", status=125)
    assert done.stdout == "" and "keeps trying" in done.stderr
    assert nvml_settings(accelctl) == {"1.graphics": "345 345"}
    nvml.set(1, nvmlDeviceSetPowerManagementLimit=None, **{RESET: None})
    assert_all_is_back(accelctl)


def test_nothing_counts_as_restored_while_an_earlier_write_may_land(accelctl, tmp_path):
    """The stand-in is for a killed worker that the driver holds."""
    accelctl.run("clocks", "set", "--devices", 0, "--power-limit", 400)
    (path,) = journals(accelctl)
    (tmp_path / "accelctl-worker").symlink_to(shutil.which("cat"))
    with subprocess.Popen([tmp_path / "accelctl-worker"], stdin=subprocess.PIPE) as worker:
        path.write_text(path.read_text().replace("standing 0", f"pending {worker.pid}"))
        assert f"(process {worker.pid})" in accelctl.run("clocks", "restore", status=1).stderr
        write(accelctl.libraries, {"nvml.0.limit": 300000})
    accelctl.run("clocks", "restore")
    assert_all_is_back(accelctl)


def test_a_monitor_that_is_killed_is_replaced(accelctl):
    with holding(accelctl, *TUNED) as run:
        (first,) = job_monitors_of(accelctl)
        os.kill(first, signal.SIGKILL)
        wait_for(lambda: set(job_monitors_of(accelctl)) - {first})
        run.kill()
    assert_all_is_back(accelctl)


def test_job_end_restores_a_run_that_was_killed_with_its_monitor(accelctl):
    with holding(accelctl, *TUNED) as run:
        run.send_signal(signal.SIGSTOP)
        os.kill(*job_monitors_of(accelctl), signal.SIGKILL)
        run.kill()
    await_job_monitors(accelctl)
    accelctl.run("job", "end", 7)
    assert_all_is_back(accelctl)


def files_in(state, pattern="*/*"):
    return [path for path in state.glob(pattern) if path.is_file()]


def remove_all(state):
    """A monitor may be writing there, or may make it again."""
    aside = state.rename(state.with_name("removed"))
    while aside.exists():
        shutil.rmtree(aside, ignore_errors=True)


def replace_by_a_file(state):
    remove_all(state)
    state.touch()


EMPTYINGS = {
    "the directory": remove_all,
    "its files": lambda state: [path.unlink() for path in files_in(state)],
    "the journal": lambda state: [path.unlink() for path in files_in(state, "journals*/*")],
    "the journal's text": lambda state: [path.write_text("")
                                         for path in files_in(state, "journals*/*")],
    "for good": replace_by_a_file,
}


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("what", EMPTYINGS)
def test_emptying_the_state_directory_during_a_run(accelctl, what, killed):
    with holding(accelctl, *TUNED) as run:
        EMPTYINGS[what](state_of(accelctl))
        if killed:
            run.kill()
    assert killed or (run.returncode, nvml_settings(accelctl)) == (0, {})
    assert_all_is_back(accelctl)


def test_emptying_it_while_the_monitor_keeps_trying(accelctl, nvml):
    nvml.set(1, **{RESET: 999})
    accelctl.run("run", *TUNED, "true", status=125)
    remove_all(state_of(accelctl))
    assert (is_leased(accelctl, 0), is_leased(accelctl, 1)) == (False, True)
    nvml.set(1, **{RESET: None})
    await_job_monitors(accelctl)
    assert nvml_settings(accelctl) == {}


def test_a_change_after_it_is_emptied_stays_and_returns_to_the_first_state(accelctl):
    with holding(accelctl, *TUNED):
        remove_all(state_of(accelctl))
        accelctl.run("clocks", "set", "--devices", 0, "--power-limit", 300)
    assert nvml_settings(accelctl) == {"0.limit": "300000"}
    accelctl.run("clocks", "restore")
    assert_all_is_back(accelctl)


@pytest.mark.parametrize("what", ["the directory", "the journal"])
def test_emptying_it_during_a_scheduled_job(accelctl, what):
    accelctl.run("job", "begin", 7, "--devices", "0,1", *TUNED[2:])
    EMPTYINGS[what](state_of(accelctl))
    accelctl.run("job", "end", 7)
    await_job_monitors(accelctl)
    assert (nvml_settings(accelctl), journals(accelctl)) == ({}, [])


def test_a_program_that_outlives_its_job(tree, accelctl, nvml):
    env = {**accelctl.env, "ACCELCTL_MACHINE": tree,
           "ACCELCTL_WORKER": BUILD / "libexec/accelctl-worker"}
    nvml.set(**{RESET: 999})
    with subprocess.Popen([BUILD / "tests/job_caller"], env=env, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, bufsize=0) as program:
        assert program.stdout.readline() == b"started\n"
        accelctl.run("clocks", "restore")
        assert RESET not in nvml.functions()
        program.stdin.write(b"\n")
        assert program.stdout.readline() == b"closed\n"
        assert list(nvml_settings(accelctl)) == ["0.graphics"] and is_leased(accelctl, 0)
        nvml.set(**{RESET: None})
        assert_all_is_back(accelctl)
        assert not is_leased(accelctl, 0) and program.poll() is None
    assert program.returncode == 0
