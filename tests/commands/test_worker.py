"""A worker that is missing, is from another release, or sends invalid data."""

import pytest

from support.product import pick
from support.tree import add_nvidia_server


@pytest.mark.parametrize("script, words", [
    (None, "cannot start the worker"),
    ("exit 3", "exited with status 3"),
    ("echo 'hello from another release' >&3; exec sleep 60", "does not belong to this library"),
    ("exec cat /dev/zero >&3", "does not belong to this library"),
])
def test_there_is_no_silent_fallback(tree, accelctl, nvml, tmp_path, script, words):
    add_nvidia_server(tree)
    worker = tmp_path / "worker"
    if script:
        worker.write_text(f"#!/bin/sh\n{script}\n")
        worker.chmod(0o755)
    accelctl.env["ACCELCTL_WORKER"] = str(worker)
    listing = accelctl.json("list")
    (problem,) = listing["problems"]
    assert pick(problem, "source", "code") == ("nvml", "worker") and words in problem["message"]
    assert len(listing["devices"]) == 8 and nvml.calls() == []
