"""CUDA starts in a worker, since a process that has started it cannot fork children that use it."""

import subprocess

import pytest

from support.product import BUILD
from support.tree import add_nvidia_server


@pytest.fixture
def cuda(tree, make_fake):
    add_nvidia_server(tree)
    return make_fake("cuda")


def loads_cuda_itself(command, env, cuda):
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as caller:
        assert caller.wait(60) == 0
    assert "cuInit" in cuda.functions()
    return caller.pid in {pid for pid, _, _ in cuda.calls()}


def test_a_program_with_the_default_isolation(tree, accelctl, cuda):
    env = {**accelctl.env, "ACCELCTL_MACHINE": str(tree.root), "SOURCES": "kernel,cuda"}
    assert not loads_cuda_itself([BUILD / "tests/show_usage", "pid", "1"], env, cuda)


@pytest.mark.parametrize("isolation", ["all", "libraries", "none"])
def test_the_command_unless_it_is_told_to_start_no_worker(accelctl, cuda, isolation):
    command = accelctl.command("list", "--sources", "kernel,cuda", "--isolation", isolation)
    assert loads_cuda_itself(command, accelctl.env, cuda) == (isolation == "none")
