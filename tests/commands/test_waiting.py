"""run --wait: who goes first, and what waiting costs."""

import fcntl
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import machines
from support.fake_processes import add_process, nvidia_nodes
from support.jobs import holding
from support.processes import status_of, wait_for
from support.tree import GIB, add_nvidia, add_nvidia_server, add_radeon, nvidia_address, nvidia_uuid
from support.waiting import age, lease_directory, tickets, waiters_of

KEPT = "kept for a job that is waiting"


@pytest.fixture
def server(tree, nvml):
    return add_nvidia_server(tree)


@pytest.fixture
def waiter(accelctl):
    with waiters_of(accelctl) as start:
        yield start


def refusal(accelctl, *flags):
    return accelctl.run("run", *flags, "true", status=125).stderr


def stop(waiter):
    waiter.process.send_signal(signal.SIGSTOP)
    wait_for(lambda: all(status_of(thread)[0] == b"T"
                         for thread in Path(f"/proc/{waiter.process.pid}/task").iterdir()))


def test_a_large_request_is_not_overtaken(accelctl, server, waiter):
    with holding(accelctl, "--devices", 3):
        large = waiter("--count", 8).in_queue()
        small = waiter().in_queue()
        assert f"0,1,2,4,5,6,7: {KEPT}" in refusal(accelctl)
    assert len(large.devices()) == 8
    small.let_it_poll()
    assert not small.has_started()
    large.end()
    assert len(small.devices()) == 1


def test_unequal_requests_start_in_order_of_arrival(accelctl, server, waiter):
    with holding(accelctl, "--count", 8):
        queue = [(waiter("--count", count).in_queue(), count) for count in (5, 8, 1, 8, 4, 6)]
    while queue:
        first, count = queue.pop(0)
        assert len(first.devices()) == count
        assert not any(later.has_started() for later, _ in queue)
        first.end()
    assert tickets(accelctl) == []


def test_a_request_for_other_devices_is_not_held_up(tree, accelctl, server, waiter):
    add_radeon(tree, files={"unique_id": "ab"})
    tree.kfd_node(1, "0000:03:00.0")
    with holding(accelctl, "--devices", 1):
        waiter("--devices", "1,2").in_queue()
        assert KEPT in refusal(accelctl, "--devices", 2)
        accelctl.run("run", "--wait", "--devices", "3,4", "true")
        waiter("--count", 8).in_queue()
        assert KEPT in refusal(accelctl, "--vendor", "nvidia")
        for flags in ([], ["--wait"], ["--wait", "--vendor", "amd"]):
            assert "Radeon" in accelctl.run("run", *flags, "true").stderr


def test_a_job_keeps_no_more_than_it_needs(accelctl, server, waiter):
    with holding(accelctl, "--devices", 3):
        waiter("--count", 2, "--include", 3).in_queue()
        assert KEPT in refusal(accelctl, "--count", 7)
        accelctl.run("run", "--count", 6, "true")
        for device in (0, 7):
            accelctl.run("run", "--devices", device, "true")


def test_partitions_do_not_starve_a_request_for_their_parent(tree, accelctl, waiter):
    machines.add_mi300x_server(tree, divided=[0])
    with holding(accelctl, "--devices", "0.3"):
        one_partition = waiter("--devices", "0.3").in_queue()
        accelctl.run("run", "--devices", "0.4", "true")
        whole = waiter("--devices", 0).in_queue()
        assert KEPT in refusal(accelctl, "--devices", "0.4")
    one_partition.end()
    whole.end()


@pytest.mark.parametrize("variable, value", [("ACCELCTL_LEASE_DEPTH", "1"), ("SLURM_JOB_ID", "7")])
def test_a_run_within_a_job_has_its_own_queue(accelctl, server, waiter, variable, value):
    with holding(accelctl, "--devices", 3):
        waiter("--count", 8).in_queue()
        accelctl.env[variable] = value
        accelctl.run("run", "--wait", "--devices", 2, "true")


def test_a_stopped_job_is_overtaken_and_then_has_its_place_again(accelctl, server, waiter):
    with holding(accelctl, "--count", 8):
        first, second, third = (waiter("--count", 8).in_queue() for _ in range(3))
        stop(first)
    assert len(second.devices()) == 8
    ticket = tickets(accelctl)[0]
    stopped_at = ticket.stat().st_mtime
    first.process.send_signal(signal.SIGCONT)
    first.let_it_poll()
    wait_for(lambda: ticket.stat().st_mtime > stopped_at)
    second.end()
    assert len(first.devices()) == 8 and not third.has_started()


def test_a_job_that_is_slow_to_pick_keeps_its_place_until_it_is_stopped(accelctl, nvml, server,
                                                                        waiter):
    call = "nvmlDeviceGetComputeRunningProcesses_v3"
    nvml.set(**{call: "hang"})
    picking = waiter("--count", 8, "--timeout", 600)
    wait_for(lambda: call in nvml.functions())
    (ticket,) = tickets(accelctl)
    age(ticket)
    aged = ticket.stat().st_mtime
    wait_for(lambda: ticket.stat().st_mtime > aged)
    stop(picking)
    age(ticket)
    nvml.set(**{call: None})
    accelctl.run("run", "--wait", "--count", 8, "true")
    picking.process.send_signal(signal.SIGCONT)
    assert len(picking.devices()) == 8


def test_a_process_that_is_stopped_while_it_tests_a_lease_blocks_nobody(accelctl, server):
    accelctl.run("run", "--devices", 0, "true")
    with open(lease_directory(accelctl) / nvidia_address(0)) as tested:
        fcntl.flock(tested, fcntl.LOCK_SH)
        with holding(accelctl, "--devices", 0) as job:
            assert job.said == nvidia_uuid(0)
            assert "leased" in refusal(accelctl, "--devices", 0)


def test_killed_jobs_leave_nothing(accelctl, server, waiter):
    with holding(accelctl, "--devices", 3):
        # The last first, since a waiting job removes dead tickets that are ahead of it.
        for killed in reversed([waiter("--count", 8).in_queue() for _ in range(3)]):
            killed.process.kill()
            killed.process.wait()
        assert len(tickets(accelctl)) == 3
        accelctl.run("run", "--count", 7, "true")
        assert tickets(accelctl) == []


def test_the_queue_outlasts_the_state_directory(accelctl, server, waiter):
    with holding(accelctl, "--devices", 3):
        large = waiter("--count", 8).in_queue()
        before = tickets(accelctl)
        stop(large)
        shutil.rmtree(accelctl.env["ACCELCTL_STATE_DIR"])
        large.process.send_signal(signal.SIGCONT)
        wait_for(lambda: tickets(accelctl) == before)
        large.let_it_poll()
        assert KEPT in refusal(accelctl) and not large.has_started()
    assert len(large.devices()) == 8


@pytest.mark.parametrize("text, keeps", [
    ("accelctl-ticket 1\nlater words\nneed 99999999999 nothing {0}\nend\n", True),
    ("accelctl-ticket 1\nneed 1 {0}\n", False), ("accelctl-ticket 2\nneed 1 {0}\nend\n", False),
    ("accelctl-ticket 1\nneed -1 {0}\nneed\nneed 1  {0}x " + "y" * 999 + "\nend\n", False),
    ("\0\n", False)], ids=["sound", "cut short", "newer", "damaged", "binary"])
def test_what_counts_in_a_ticket(accelctl, server, text, keeps):
    accelctl.run("run", "true")
    with open(lease_directory(accelctl) / "ticket-0-0", "w") as ticket:
        fcntl.flock(ticket, fcntl.LOCK_EX)
        print(text.format(nvidia_address(0)), end="", file=ticket, flush=True)
        with subprocess.Popen(accelctl.command("run", "--devices", 0, "true"),
                              env=accelctl.env) as run:
            wait_for(lambda: Path(ticket.name).touch() or run.poll() is not None)
        assert run.returncode == (125 if keeps else 0)


@pytest.mark.parametrize("flags", [["--idle"], ["--min-free-memory", "60G"]])
def test_a_job_that_waits_for_a_busy_device_keeps_no_idle_one(tree, accelctl, nvml, server, waiter,
                                                              flags):
    add_process(tree, 99, holds=nvidia_nodes(7))
    nvml.set(utilization=0)
    nvml.set(7, compute="99:512", used=70 * GIB)
    patient = waiter("--count", 8, *flags).in_queue()
    accelctl.run("run", "--count", 7, "true")

    # A test for idleness lists nothing and reads no links.
    before = len(nvml.calls())
    wait_for(lambda: nvml.functions()[before:].count("nvmlDeviceGetMemoryInfo_v2") >= 8)
    assert "nvmlDeviceGetComputeMode" not in nvml.functions()[before:]
    nvml.set(7, compute=None, used=None)
    assert len(patient.devices()) == 8


def test_a_job_that_waits_for_idleness_keeps_its_place(accelctl, nvml, server, waiter):
    nvml.set(utilization=0)
    nvml.set(3, utilization=90)
    with holding(accelctl, "--devices", 3):
        large = waiter("--count", 8, "--idle").in_queue()
        assert KEPT in refusal(accelctl)
        nvml.set(3, utilization=0)
    assert len(large.devices()) == 8


def test_a_device_that_stays_busy_after_its_lease_is_given_up(accelctl, nvml, server, waiter):
    nvml.set(utilization=0)
    nvml.set(3, utilization=90)
    with holding(accelctl, "--devices", 3):
        large = waiter("--count", 8, "--idle").in_queue()
        small = waiter().in_queue()
    assert len(small.devices()) == 1 and not large.has_started()


def hold_files(accelctl, indexes):
    """Leases with no job, and so with no calls."""
    lease_directory(accelctl).mkdir(parents=True)
    files = [open(lease_directory(accelctl) / nvidia_address(index), "w") for index in indexes]
    for file in files:
        fcntl.flock(file, fcntl.LOCK_EX)
    return files


def test_only_a_job_that_can_use_a_freed_device_calls_the_driver(accelctl, nvml, server, waiter):
    leases = hold_files(accelctl, range(8))
    other = waiter("--devices", "0,1").in_queue()
    first, second = waiter().in_queue(), waiter().in_queue()
    large = waiter("--count", 4).in_queue()
    before = nvml.calls()
    assert [call[2] for call in before].count("nvmlInit_v2") == 2
    leases[0].close()
    for each in (other, first, second, large):
        each.let_it_poll()
    assert nvml.calls() == before
    leases[5].close()
    assert first.devices() == [5]
    for each in (other, second, large):
        each.let_it_poll()
    since = nvml.calls()[len(before):]
    assert len({pid for pid, _, _ in since}) == 1
    assert {device for _, device, _ in since} == {-1, 5}


def test_a_waiting_job_does_not_keep_a_laptops_gpu_awake(tree, accelctl, nvml, waiter):
    add_nvidia(tree, 0, {"power/control": "auto"})
    nvml.set(count=1)
    (lease,) = hold_files(accelctl, [0])
    job = waiter("--min-memory", "6G").in_queue()
    job.let_it_poll()
    assert nvml.functions().count("nvmlInit_v2") == nvml.functions().count("nvmlShutdown") == 1
    lease.close()
    assert job.devices() == [0]


def test_a_device_that_fails_during_the_wait_is_not_given_out(accelctl, nvml, server, waiter):
    leases = hold_files(accelctl, range(8))
    pair, single = waiter("--devices", "0,1").in_queue(), waiter().in_queue()
    nvml.set(1, every=15)
    leases[0].close(), leases[1].close()
    assert pair.process.wait() == 125
    assert single.devices() == [0]


def test_a_request_for_any_one_device_chooses_as_pick_does(accelctl, nvml, server):
    nvml.set(0, every=15)
    assert len({accelctl.run("run", *flags, "printenv", "ACCELCTL_DEVICES").stdout
                for flags in ([], ["--wait"])}) == 1
    accelctl.env["CUDA_VISIBLE_DEVICES"] = ""
    assert "not visible" in refusal(accelctl, "--wait")


def test_the_calls_of_a_job_that_had_to_wait(accelctl, nvml, server, waiter):
    leases = hold_files(accelctl, range(8))
    job = waiter().in_queue()
    assert nvml.calls() == []
    leases[2].close()
    job.end()
    functions = nvml.functions()

    # How often the account reads depends on how long the job took.
    assert functions.index("nvmlDeviceGetUtilizationRates") <= 60
    assert {device for _, device, _ in nvml.calls()} == {-1, 2}


def test_a_job_with_others_behind_it_opens_one_device(accelctl, nvml, server, waiter):
    leases = hold_files(accelctl, range(8))
    jobs = [waiter().in_queue() for _ in range(3)]
    for job in jobs:
        stop(job)
    for lease in leases:
        lease.close()
    jobs[0].process.send_signal(signal.SIGCONT)
    assert jobs[0].devices() == [0]
    assert {device for _, device, _ in nvml.calls()} == {-1, 0}


def test_such_a_job_still_prefers_an_unused_device(tree, accelctl, nvml, server, waiter):
    add_process(tree, 99, holds=nvidia_nodes(0))
    nvml.set(0, compute="99:512")
    leases = hold_files(accelctl, range(8))
    job = waiter().in_queue()
    waiter("--devices", 7).in_queue()
    stop(job)
    leases[0].close(), leases[1].close()
    job.process.send_signal(signal.SIGCONT)
    assert job.devices() == [1]


def test_a_job_takes_its_ticket_along_to_a_new_lease_directory(accelctl, server, waiter):
    """As a user's job does when root first runs."""
    with holding(accelctl, "--devices", 3):
        waiter("--devices", 3).in_queue()
        earlier = lease_directory(accelctl).rename(lease_directory(accelctl).with_name("earlier"))
        wait_for(lambda: tickets(accelctl))
        assert not list(earlier.glob("ticket-*"))
