"""The worker and the job monitor, which are spawned before they are needed."""

import pytest

from support import machines
from support.jobs import job_monitors_of
from support.processes import wait_for, workers_of
from support.product import BUILD


@pytest.fixture
def starts(accelctl, tmp_path):
    """The names of our programs that have started so far."""
    log = tmp_path / "starts"
    log.touch()
    for name in ("worker", "jobmon"):
        wrapper = tmp_path / f"accelctl-{name}"
        wrapper.write_text(f'#!/bin/sh\necho {name} >>"{log}"\n'
                           f'exec "{BUILD}/libexec/accelctl-{name}" "$@"\n')
        wrapper.chmod(0o755)
    accelctl.env["ACCELCTL_WORKER"] = str(tmp_path / "accelctl-worker")
    return lambda: sorted(log.read_text().split())


def test_each_is_spawned_once(accelctl, tree, starts):
    machines.add_mi300x_server(tree)
    accelctl.run("run", "true")
    assert starts() == ["jobmon", "worker"]


def test_a_worker_that_has_no_device_ends(accelctl, tree, starts):
    tree.write({"sys/class/kfd/kfd/topology/nodes/0/properties": "simd_count 0"})
    with accelctl.watch() as watch:
        document = watch.next()
        assert document["devices"] == [] and document["problems"] == []
        wait_for(lambda: starts() == ["worker"])
        wait_for(lambda: not workers_of(accelctl))


def test_no_worker_is_spawned_without_a_sign_of_its_driver(accelctl, starts):
    accelctl.run("sample")
    assert starts() == []


def test_a_job_that_does_not_start_leaves_no_monitor(accelctl, tree):
    machines.add_mi300x_server(tree)
    accelctl.run("run", "--dry-run")
    accelctl.run("run", "--count", 9, "true", status=125)
    assert job_monitors_of(accelctl) == []
