"""What a process may use and see, as a user, in a device cgroup and under hidepid."""

import pytest

from machine import AS_MEMBER, AS_USER, GPU0, GPU1
from support.product import pick


def in_device_cgroup(*nodes):
    allowed = "".join(f" -p DeviceAllow={node}" for node in nodes)
    return f"systemd-run --quiet --scope -p DevicePolicy=closed{allowed}"


def test_a_user_is_told_which_group_to_join(guest):
    findings = guest.findings(AS_USER)
    assert [finding["check"] for finding in findings] == ["node_forbidden"] * 4
    assert "usermod -aG render" in findings[0]["mend"]
    assert guest.findings(AS_MEMBER, status=0) == []


def test_a_job_that_was_given_one_card(guest):
    job = in_device_cgroup(guest.render_node(GPU1))
    listing = guest.json("list", job)
    assert [device["accessible"] for device in listing["devices"]] == [
        False, True, False, False, False]
    assert listing["problems"] == [] and guest.findings(job, status=0) == []
    assert guest.run(f"{job} accelctl pick --count 1") == "1"


def test_a_job_that_was_given_none(guest):
    findings = guest.findings(f"{in_device_cgroup()} {AS_MEMBER}")
    assert [finding["check"] for finding in findings] == ["node_forbidden"] * 4
    assert "device cgroup" in findings[0]["mend"] and "usermod" not in findings[0]["mend"]


@pytest.mark.parametrize("hidepid", ["off", "noaccess", "invisible"])
def test_a_user_sees_its_own_processes_and_that_there_may_be_more(guest, hidepid):
    with guest.client(GPU0), guest.client(GPU1, AS_MEMBER) as own:
        try:
            guest.run(f"mount -o remount,hidepid={hidepid} /proc")
            answer = guest.json("ps", AS_MEMBER)
        finally:
            guest.run("mount -o remount,hidepid=off /proc")
    assert [pick(process, "pid", "user") for process in answer["processes"]] == [(own, "user")]
    assert "needs root" in answer["partial_reason"] and answer["problems"] == []


def test_a_pid_namespace_makes_the_list_partial(guest):
    with guest.client(GPU0):
        answer = guest.json("ps", "unshare --pid --fork --mount-proc")
    assert answer["processes"] == [] and "PID namespace" in answer["partial_reason"]
