"""However a signal is sent to a run, its command gets it once."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.jobs import processes_of
from support.processes import read_or_empty, status_of, wait_for
from support.tree import add_nvidia

# Real-time signals are queued, so a second one cannot hide in the first.
COUNTED, LAST = signal.SIGRTMIN, signal.SIGRTMIN + 1

PRINTER = """
import os, signal, sys
wanted = {signal.SIGTERM, signal.SIGRTMIN, signal.SIGRTMIN + 1}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
if sys.argv[1:]:
    os.setpgid(0, 0)
print(os.getpid(), flush=True)
while (number := signal.sigwait(wanted)) != signal.SIGRTMIN + 1:
    print(int(number), flush=True)
"""


def await_handlers(run):
    wait_for(lambda: b"ShdPnd:\t" + b"0" * 16 in read_or_empty(Path(f"/proc/{run.pid}/status")))


def relays_of(accelctl):
    return [pid for pid in processes_of(accelctl)
            if read_or_empty(Path(f"/proc/{pid}/cmdline")).startswith(b"signal-relay")]


@pytest.fixture
def start(tree, accelctl, nvml):
    nvml.set(count=1)
    add_nvidia(tree, 0)

    def begin(*arguments):
        run = stack.enter_context(subprocess.Popen(
            accelctl.command("run", "--quiet", sys.executable, "-c", PRINTER, *arguments),
            env=accelctl.env, stdout=subprocess.PIPE, text=True, start_new_session=True))
        run.command = int(run.stdout.readline())
        stack.callback(lambda: run.poll() is None and os.kill(run.command, signal.SIGKILL))
        wait_for(lambda: relays_of(accelctl))
        return run

    with contextlib.ExitStack() as stack:
        yield begin


def rest_of(run):
    """Signals are passed on in order, so none comes after the last."""
    run.send_signal(LAST)
    numbers = list(map(int, run.stdout.read().split()))
    assert run.wait() == 0
    return numbers


@pytest.mark.parametrize("number", [signal.SIGTERM, COUNTED])
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_to_run_or_to_its_group(start, send, number):
    run = start()
    send(run.pid, number)
    assert int(run.stdout.readline()) == number and rest_of(run) == []


def test_to_every_process_in_turn(accelctl, start):
    run = start()
    processes = processes_of(accelctl)

    # On a loaded machine, this test could be too slow a sender.
    os.killpg(run.pid, signal.SIGSTOP)
    for pid in processes:
        os.kill(pid, COUNTED)
    os.killpg(run.pid, signal.SIGCONT)
    assert rest_of(run) == [COUNTED]


def test_to_run_and_then_to_the_others(accelctl, start):
    run = start()
    (relay,) = relays_of(accelctl)
    os.kill(relay, signal.SIGSTOP)
    os.kill(run.pid, COUNTED)
    await_handlers(run)
    for pid in set(processes_of(accelctl)) - {run.pid}:
        os.kill(pid, COUNTED)
    os.kill(relay, signal.SIGCONT)
    assert rest_of(run) == [COUNTED]


def test_one_for_run_is_not_taken_for_the_one_before(start):
    run = start()
    for send in (os.killpg, os.kill, os.kill, os.killpg, os.kill):
        send(run.pid, COUNTED)
        assert int(run.stdout.readline()) == COUNTED
    assert rest_of(run) == []


def test_nor_if_the_relay_learns_of_both_at_once(accelctl, start):
    run = start()
    (relay,) = relays_of(accelctl)
    os.kill(relay, signal.SIGSTOP)
    os.killpg(run.pid, COUNTED)
    os.kill(run.pid, COUNTED)
    await_handlers(run)
    os.kill(relay, signal.SIGCONT)
    assert rest_of(run) == [COUNTED] * 2


def test_a_command_that_has_left_the_group(start):
    run = start("leave")
    os.killpg(run.pid, COUNTED)
    assert rest_of(run) == [COUNTED]


@pytest.mark.parametrize("file", ["comm", "cmdline"])
def test_by_name_as_pkill_does(accelctl, start, file):
    run = start()
    for pid in processes_of(accelctl):
        if b"accelctl" in read_or_empty(Path(f"/proc/{pid}/{file}")):
            os.kill(pid, COUNTED)
    assert rest_of(run) == [COUNTED]


def test_without_the_relay_signals_still_arrive(accelctl, start):
    run = start()
    (relay,) = relays_of(accelctl)
    os.kill(relay, signal.SIGKILL)
    wait_for(lambda: status_of(Path(f"/proc/{relay}"))[0] == b"Z")
    run.send_signal(COUNTED)
    assert rest_of(run) == [COUNTED]


def test_a_stopped_group_goes_on_when_run_is_continued(start):
    run = start()
    os.killpg(run.pid, signal.SIGSTOP)
    wait_for(lambda: status_of(Path(f"/proc/{run.command}"))[0] == b"T")
    run.send_signal(signal.SIGCONT)
    assert rest_of(run) == []


def test_the_relay_ends_with_run(accelctl, start):
    run = start()
    run.kill()
    wait_for(lambda: not relays_of(accelctl))
    os.kill(run.command, LAST)
    wait_for(lambda: not processes_of(accelctl))
